// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the source line of a message, and hands it to the context.

#include "Compiler/IR/Diagnostics.h"

#include "Compiler/IR/HeldRemarks.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptx_passes {

static thread_local RemarkScope *InnermostScope = nullptr;

RemarkScope::RemarkScope() : Outer(std::exchange(InnermostScope, this)) {}
RemarkScope::~RemarkScope() { InnermostScope = Outer; }

static bool isCUDAHeader(StringRef Path) {
  StringRef File = sys::path::filename(Path),
            Folder = sys::path::filename(sys::path::parent_path(Path));
  return File.starts_with("__clang_cuda") || Folder == "crt" ||
         (Folder == "include" && File.ends_with(".hpp") &&
          (File.starts_with("cuda_") || File.starts_with("sm_") ||
           File.starts_with("device_")));
}

static DILocalVariable *debugVariableOf(const AllocaInst &Variable) {
  auto *Address = const_cast<AllocaInst *>(&Variable);
  SmallVector<DbgVariableRecord *> Records(
      at::getDVRAssignmentMarkers(Address));
  append_range(Records, findDVRDeclares(Address));
  return Records.empty() ? nullptr : Records[0]->getVariable();
}

// An alloca has no location, but its life begins where it is declared.
static const DILocation *declarationOf(const AllocaInst &Variable) {
  const DILocation *Found = nullptr;
  for (const User *U : Variable.users())
    if (const DILocation *Loc = cast<Instruction>(U)->getDebugLoc().get();
        Loc && Loc->getLine() && (!Found || Loc->getLine() < Found->getLine()))
      Found = Loc;
  return Found;
}

// A line inside CUDA's headers tells the user nothing: climb to the call.
DiagnosticLocation locate(Site At) {
  const DILocation *Loc = At.I ? At.I->getDebugLoc().get() : nullptr;
  if (auto *Variable = dyn_cast_or_null<AllocaInst>(At.I); Variable && !Loc)
    Loc = declarationOf(*Variable);
  while (Loc && Loc->getInlinedAt() && isCUDAHeader(Loc->getFilename()))
    Loc = Loc->getInlinedAt();
  if (Loc && Loc->getLine())
    return {DebugLoc(Loc)};
  return {At.F->getSubprogram()};
}

RemarkPart named(StringRef Key, StringRef Text) {
  RemarkPart Part(Text);
  Part.Key = Key;
  return Part;
}

RemarkPart named(StringRef Key, uint64_t Number) {
  return named(Key, std::to_string(Number));
}

RemarkPart named(StringRef Key, const Value &Symbol) {
  RemarkPart Part = named(Key, "");
  Part.Symbol = &Symbol;
  Part.IsQuoted = true;
  return Part;
}

RemarkPart variableName(const AllocaInst &Variable) {
  DILocalVariable *Declared = debugVariableOf(Variable);
  // The inliner and SROA add suffixes.
  RemarkPart Part =
      named("Variable", Declared ? Declared->getName()
                                 : Variable.getName().split('.').first);
  Part.IsQuoted = true;
  return Part;
}

template <class RemarkT>
static void emitRemark(const char *Pass, StringRef Name, Site At,
                       ArrayRef<RemarkPart> Message) {
  RemarkScope *Scope = InnermostScope;
  auto &M = const_cast<Module &>(*At.F->getParent());
  bool IsHeld = Scope && holdsRemarks(M);
  if (!IsHeld && !wantsRemarks(M.getContext(), Pass))
    return;
  DiagnosticLocation Loc = locate(At);
  RemarkT Remark(Pass, Name, Loc,
                 At.I ? At.I->getParent() : &At.F->getEntryBlock());
  std::string Identity;
  if (Loc.isValid())
    Identity = formatv("{0}:{1}:{2}", Loc.getRelativePath(), Loc.getLine(),
                       Loc.getColumn());
  for (const RemarkPart &Part : Message) {
    std::string Text =
        Part.Symbol ? demangle(Part.Symbol->getName()) : Part.Text;
    if (Text.empty() && !Part.Symbol)
      continue;
    if (Part.Key != "Function" || !Loc.isValid())
      Identity += Text;
    if (Part.IsQuoted)
      Remark << (Part.Symbol ? "'" : " '");
    Remark << DiagnosticInfoOptimizationBase::Argument(Part.Key, Text);
    if (Part.IsQuoted)
      Remark << "'";
  }
  if (Scope && !Scope->Given.insert(Identity).second)
    return;
  if (Scope && !Scope->Rewrite.empty())
    Remark << " ["
           << DiagnosticInfoOptimizationBase::Argument("Rewrite",
                                                       Scope->Rewrite)
           << "]";
  if (IsHeld)
    hold(M, Remark);
  else
    M.getContext().diagnose(Remark);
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

void remark(const char *Pass, StringRef Name, Site At,
            ArrayRef<RemarkPart> Message) {
  emitRemark<OptimizationRemark>(Pass, Name, At, Message);
}

void remarkMissed(const char *Pass, StringRef Name, Site At,
                  ArrayRef<RemarkPart> Message) {
  emitRemark<OptimizationRemarkMissed>(Pass, Name, At, Message);
}

void reportModuleWarning(LLVMContext &Ctx, const Twine &Message) {
  Ctx.diagnose(DiagnosticInfoGeneric(Message, DS_Warning));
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
