// A GPU hides the time of a load behind the loads that follow it, so a short loop
// runs faster with more iterations in flight than LLVM's unroller gives it. LLVM
// does not unroll at all where a loop has inline assembly, which clang marks as
// convergent: cuda_fp16.h does every operation that way.

#include "Support/Diagnostics.h"
#include "Support/PTXTokens.h"
#include "Tune/Rewrites.h"
#include "Tune/Rounding.h"
#include "Tune/Unrolling.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr unsigned MaxUnrolledInstructions = 200, MaxLoadsInFlight = 16, MaxFactor = 8;

// Assembly that only computes in one thread's registers.
static bool isPlainArithmetic(const CallBase &Call) {
  static constexpr StringLiteral Opcodes[] = {"abs", "add", "cvt", "fma", "max", "min", "mov", "mul", "neg", "prmt", "sub"};
  auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Asm || Asm->hasSideEffects() || !Call.doesNotAccessMemory())
    return false;
  bool StartsStatement = true;
  for (PTXTokens Tokens(Asm->getAsmString()); !Tokens.done();) {
    StringRef Token = Tokens.next();
    if (StartsStatement && (Token == "{" || Token == "}"))
      continue;
    if (Token.starts_with("%") || Token.contains(".cc") ||
        (StartsStatement && !Token.starts_with(".reg") && !is_contained(Opcodes, Token.split('.').first)))
      return false;
    StartsStatement = Token == ";";
  }
  return true;
}

static unsigned unrollFactor(Loop &L, ScalarEvolution &SE) {
  if (L.getNumBlocks() != 1 || wasUnrolledHere(L))
    return 1;
  unsigned Loads = 0;
  for (Instruction &I : *L.getHeader()) {
    auto *Call = dyn_cast<CallBase>(&I);
    bool IsPure = !Call || isPlainArithmetic(*Call) || (isa<IntrinsicInst>(Call) && !Call->isConvergent() && Call->doesNotAccessMemory());
    if (!IsPure || I.isAtomic() || I.isVolatile())
      return 1;
    Loads += isa<LoadInst>(I);
  }
  if (Loads == 0 || userForbadeUnrolling(L, SE))
    return 1;
  // Dividing by a stride that is not constant costs more than unrolling gains.
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Count) || SCEVExprContains(Count, [](const SCEV *Part) {
        return isa<SCEVUDivExpr>(Part) && !isa<SCEVConstant>(cast<SCEVUDivExpr>(Part)->getRHS());
      }))
    return 1;
  unsigned Factor = std::min({MaxFactor, MaxLoadsInFlight / Loads, MaxUnrolledInstructions / unsigned(L.getHeader()->size())});
  // Half the longest run, so that the loop stays a loop and usually runs once.
  if (unsigned Longest = SE.getSmallConstantMaxTripCount(&L))
    Factor = std::min(Factor, Longest / 2);
  return std::max(1U, bit_floor(Factor));
}

bool overlapLoads(Function &F, FunctionAnalysisManager &FAM) {
  if (F.hasOptSize() || FAM.getResult<LoopAnalysis>(F).empty() || allowsReassociation(F))
    return false;
  bool Changed = false;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    unsigned Factor = unrollFactor(*L, FAM.getResult<ScalarEvolutionAnalysis>(F));
    if (Factor == 1)
      continue;
    for (Instruction &I : *L->getHeader())
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
        Call->setNotConvergent();
    requestUnrolling(*L, Factor);
    remark(TunePassName, "Unrolled", *L->getHeader()->getTerminator(),
           "unrolled a loop in " + quotedName(F) + " " + Twine(Factor) + " times, to overlap its loads");
    Changed = true;
  }
  if (Changed)
    FAM.invalidate(F, LoopUnrollPass(LoopUnrollOptions(/*OptLevel=*/2, /*OnlyWhenForced=*/true).setPeeling(false)).run(F, FAM));
  return Changed;
}

} // namespace nvptx_passes
