// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Diagnostics.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptx_passes {

// A line inside clang's CUDA wrappers tells the user nothing: climb to the
// call.
static DiagnosticLocation locate(Site At) {
  const DILocation *Loc = At.I ? At.I->getDebugLoc().get() : nullptr;
  while (Loc && Loc->getInlinedAt() &&
         sys::path::filename(Loc->getFilename()).starts_with("__clang_cuda"))
    Loc = Loc->getInlinedAt();
  if (Loc)
    return {DebugLoc(Loc)};
  return {At.F->getSubprogram()};
}

template <class RemarkT>
static void emitRemark(const char *Pass, StringRef Name, Site At,
                       const Twine &Message) {
  if (!wantsRemarks(At.F->getContext(), Pass))
    return;
  RemarkT Remark(Pass, Name, locate(At),
                 At.I ? At.I->getParent() : &At.F->getEntryBlock());
  Remark << Message.str();
  At.F->getContext().diagnose(Remark);
}

const Function *anyDefinition(const Module &M) {
  auto It = find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  return It == M.end() ? nullptr : &*It;
}

std::string quotedName(const Value &V) {
  return "'" + demangle(V.getName()) + "'";
}

bool wantsRemarks(const LLVMContext &Ctx, const char *Pass) {
  return Ctx.getLLVMRemarkStreamer() ||
         Ctx.getDiagHandlerPtr()->isAnyRemarkEnabled(Pass);
}

void remark(const char *Pass, StringRef Name, Site At, const Twine &Message) {
  emitRemark<OptimizationRemark>(Pass, Name, At, Message);
}

void remarkMissed(const char *Pass, StringRef Name, Site At,
                  const Twine &Message) {
  emitRemark<OptimizationRemarkMissed>(Pass, Name, At, Message);
}

void reportWarning(Site At, const Twine &Message) {
  At.F->getContext().diagnose(
      DiagnosticInfoUnsupported(*At.F, Message, locate(At), DS_Warning));
}

void reportError(Site At, const Twine &Message) {
  At.F->getContext().diagnose(
      DiagnosticInfoUnsupported(*At.F, Message, locate(At), DS_Error));
}

} // namespace nvptx_passes
