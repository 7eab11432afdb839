// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Asking ptxas takes as long as assembling. But with `.maxntid 1024`, which no
// launch can exceed, ptxas itself keeps every block launchable. Where it would
// have stayed below 64 registers anyway, it nearly always writes the same code.
//
// So the guarantee does not rest on the estimate. A wrong one costs speed.

#include "Compiler/Driver/SmallKernels.h"

#include "Arch/Registers.h"
#include "Compiler/Analysis/Calls/Reachability.h"
#include "Compiler/Analysis/Growth/RegisterPressure.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/IR/LaunchBounds.h"
#include "Compiler/IR/Markers.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptx_passes {

// Half of what the bound leaves, as ptxas keeps loads in flight and has
// routines of its own.
static constexpr unsigned SmallPressure = 32;

// Knowing the block, ptxas aims at 32 registers, so that two fit an SM. A long
// kernel that wants a few more then spills in many places.
static constexpr unsigned MostInstructions = 500;

static unsigned pressureOf(Function &F) {
  if (F.isDeclaration())
    return F.isIntrinsic() ? 0 : SmallPressure + 1;
  // Variables may still move to registers, and assembly may declare its own.
  bool HidesSome = any_of(instructions(F), [](const Instruction &I) {
    InlineAsm *Asm = inlineAsmOf(I);
    return isa<AllocaInst>(I) ||
           (Asm && StringRef(Asm->getAsmString()).contains(".reg"));
  });
  return HidesSome || F.getInstructionCount() > MostInstructions
             ? SmallPressure + 1
             : RegisterPressure(F).peak();
}

void boundSmallKernels(Plan &P, std::vector<Watched> &All, Module &M,
                       const Assembler &Ptxas) {
  // A bound would override the user's limit on registers.
  if (Ptxas.Program.empty() || !Ptxas.FlagsAreKnown ||
      any_of(Ptxas.Flags, [](StringRef Flag) {
        return Flag.contains("maxrreg") || Flag.contains("ntid") ||
               Flag.contains("nctapersm") || Flag.contains("optf") ||
               Flag.contains("options-file");
      }))
    return;
  if (!Ptxas.RunsLater && (Ptxas.isWholeProgram() || Ptxas.isRelocatable()))
    M.getOrInsertNamedMetadata(marker::MayBeCapped);
  if (!Ptxas.isWholeProgram())
    return;
  BoundObstacles Obstacles(M);
  DenseMap<Function *, unsigned> Known;
  erase_if(All, [&](const Watched &W) {
    Function *Kernel = M.getFunction(W.Name);
    auto Own = P.Kernels.find(W.Name);
    // Only where the bound leaves the usual 64 registers, and nothing else is
    // chosen.
    if (W.Role != Watched::Kernel || W.Stack != Watched::Small ||
        W.SafeRegisters < 2 * SmallPressure ||
        Obstacles.toBlockBound(*Kernel) ||
        LaunchBounds::of(*Kernel).BlocksPerSM ||
        (Own != P.Kernels.end() &&
         (Own->second.Registers || Own->second.MaxBlock ||
          (Own->second.On | Own->second.Off).any())))
      return false;
    unsigned Pressure = 0;
    for (Function *F : functionsReachedFrom(Kernel)) {
      auto [Entry, IsNew] = Known.try_emplace(F);
      Pressure += IsNew ? Entry->second = pressureOf(*F) : Entry->second;
    }
    if (Pressure <= SmallPressure)
      P.Kernels[W.Name].MaxBlock = MaxBlockThreads;
    return Pressure <= SmallPressure;
  });
}

} // namespace nvptx_passes
