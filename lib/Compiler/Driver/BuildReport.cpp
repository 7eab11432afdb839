// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Both builds are shown to the ptxas, and with the flags, of the real one.

#include "Compiler/Driver/BuildReport.h"

#include "Compiler/Analysis/Memory/MissingPromises.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "Measure/Report/CodeFigures.h"
#include "Measure/Report/KernelName.h"
#include "Support/Files.h"
#include "Toolkit/Ptxas.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

static SourceLine sourceLineOf(Site At) {
  DiagnosticLocation Loc = locate(At);
  return Loc.isValid() ? SourceLine{Loc.getAbsolutePath(), Loc.getLine()}
                       : SourceLine();
}

static Advice adviceFor(const MissingPromise &Missing) {
  unsigned Number = Missing.Pointer->getArgNo() + 1;
  std::string Parameter =
      formatv("the {0}{1} parameter", Number, getOrdinalSuffix(Number));
  if (!Missing.Alignment)
    return {Advice::Restrict,
            "This load must wait for a store. If nothing writes what " +
                Parameter + " points to, declare it __restrict__.",
            sourceLineOf(*Missing.At)};
  return {
      Advice::Alignment,
      formatv("These accesses could be one. If {0} is aligned to {1} bytes, "
              "point it to a type that says so, such as a struct with "
              "alignas({1}).{2}",
              Parameter, Missing.Alignment,
              Missing.IsInterleaved ? " That also needs __restrict__." : ""),
      sourceLineOf(*Missing.At)};
}

std::vector<KernelCode> surveyKernels(Module &M) {
  std::vector<KernelCode> All;
  for (Function *F : kernelsOf(M)) {
    KernelCode &Kernel = All.emplace_back();
    Kernel.Symbol = F->getName();
    Kernel.Place = sourceLineOf(*F);
    for (const MissingPromise &Missing : missingPromisesOf(*F))
      Kernel.Advised.push_back(adviceFor(Missing));
  }
  return All;
}

static std::vector<std::string>
changesAmong(ArrayRef<StringRef> Rewrites,
             const std::set<std::string> &Changes) {
  std::vector<std::string> Names;
  for (StringRef Rewrite : Rewrites)
    if (Changes.count(Rewrite.str()))
      Names.emplace_back(Rewrite);
  return Names;
}

static bool wasHeldBack(const Watched &W, const KernelCode &Kernel) {
  return W.Role == Watched::Kernel && W.Wanted &&
         W.Wanted->Registers > std::max(W.SafeRegisters, Kernel.Ours.Registers);
}

Error completeKernels(std::vector<KernelCode> &Kernels, const Code &Ours,
                      const Code &Stock, ArrayRef<Watched> Checked,
                      const Assembler &Ptxas, PTXTarget Target) {
  if (Ptxas.Program.empty())
    return createStringError("ptx-report: no ptxas was found");
  StringMap<CodeFigures> OfOurs, OfStock;
  if (Error E = figuresOf(Ours.PTX, Ptxas).moveInto(OfOurs))
    return E;
  // ptxas refuses some stock code, which is then shown as 0.
  if (Error E = handleErrors(
          figuresOf(Stock.PTX, Ptxas).moveInto(OfStock),
          [](const StringError &) {}, [](const RefusedPTX &) {}))
    return E;
  SmallVector<StringRef> Tuning = namesOf(tuneRewrites()),
                         Repairs = namesOf(repairRewrites());
  Tuning.push_back(NarrowingName);
  StringMap<const Watched *> ByName;
  for (const Watched &W : Checked)
    ByName[W.Name] = &W;
  erase_if(Kernels, [&](const KernelCode &Kernel) {
    return !OfOurs.contains(Ours.Symbols.lookup(Kernel.Symbol));
  });
  for (KernelCode &Kernel : Kernels) {
    std::string InIR = Kernel.Symbol;
    Kernel.Symbol = Ours.Symbols.lookup(InIR);
    Kernel.Name = kernelName(Kernel.Symbol);
    Kernel.Ours = OfOurs.lookup(Kernel.Symbol);
    Kernel.Stock = OfStock.lookup(Stock.Symbols.lookup(InIR));
    std::set<std::string> Changes = Ours.Changes.lookup(InIR);
    Kernel.Rewrites = changesAmong(Tuning, Changes);
    Kernel.Repairs = changesAmong(Repairs, Changes);
    if (const Watched *W = ByName.lookup(InIR); W && wasHeldBack(*W, Kernel))
      Kernel.Advised.push_back(
          boundsAdvice(Kernel, W->Wanted->Registers, Target));
  }
  return Error::success();
}

Error storeUnit(CompiledUnit Unit, StringRef Folder) {
  std::string Key = Unit.Architecture;
  // A JIT's modules need not have names.
  if (!sys::fs::is_regular_file(Unit.Source))
    for (const KernelCode &Kernel : Unit.Kernels)
      Key += " " + Kernel.Symbol;
  else
    Unit.Source = absolutePath(Unit.Source);
  Unit.Object = absolutePath(Unit.Object);
  return CodeReport{{Unit}}.store(Folder, Unit.Source,
                                  Unit.Object + "\n" + Key);
}

} // namespace nvptx_passes
