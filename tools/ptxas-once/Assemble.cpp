// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Assemble.h"

#include "PTX/Splice.h"
#include "Share/CubinRestore.h"
#include "Share/Fold.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

// The kernel or function that a line of `-v` is about, if it names one. Any
// other word of the line could be a function's name too.
static StringRef subjectOf(StringRef Line) {
  StringRef Function = Line.split(": Function properties for ").second;
  return Function.empty() ? Line.split('\'').second.split('\'').first
                          : Function;
}

// Repeats for each cut entry what `-v` said of its twin.
static std::string completeLog(StringRef Log, ArrayRef<CutEntry> Cut) {
  DenseMap<StringRef, SmallVector<StringRef>> Reports;
  for (const CutEntry &Entry : Cut)
    Reports.try_emplace(Entry.Kept);
  StringRef Compiling;
  for (StringRef Line : split(Log.rtrim('\n'), '\n')) {
    StringRef Subject = subjectOf(Line);
    if (Line.contains(": Compiling entry function '"))
      Compiling = Subject;
    // Some lines about a kernel come before any is compiled.
    if (auto Report = Reports.find(Compiling.empty() ? Subject : Compiling);
        Report != Reports.end())
      Report->second.push_back(Line);
  }

  std::string Result = Log.str();
  for (const CutEntry &Entry : Cut)
    for (StringRef Line : Reports[Entry.Kept]) {
      std::vector<Replacement> Changes;
      if (StringRef Time = Line.split(": Compile time = ").second;
          !Time.empty())
        Changes.push_back({Time, "0.000 ms"});
      else if (StringRef Subject = subjectOf(Line); !Subject.empty())
        Changes.push_back({Subject, Entry.rename(Subject).str()});
      Result += splice(Line, std::move(Changes)) + '\n';
    }
  return Result;
}

static bool onlyInforms(StringRef Log) {
  return all_of(split(Log, '\n'), [](StringRef Line) {
    return Line.empty() || Line.starts_with("    ") ||
           (Line.split(':').first.contains(" info") && !Line.contains("line "));
  });
}

static Expected<ReducedPTX> reduce(const PTXModule &M, const Arguments &Args) {
  unsigned SM = 0;
  StringRef GPU = Args.GPU.empty() ? M.Target : Args.GPU;
  if (StringRef Digits = GPU; !Digits.consume_front("sm_") ||
                              Digits.consumeInteger(10, SM) ||
                              !isVerifiedSM(SM))
    return createStringError("the layout of " + GPU +
                             " cubins is not verified");
  if (M.HasDebugInfo)
    return createStringError("the PTX has line or debug info");
  ReducedPTX Reduced = cutTwins(M);
  if (Reduced.Cut.empty())
    return createStringError("no entry has a twin");
  return Reduced;
}

Expected<AssembledOnce> assembleOnce(StringRef Ptxas, const Arguments &Args,
                                     StringRef PTX) {
  Expected<PTXModule> M = PTXModule::read(PTX);
  if (!M)
    return M.takeError();
  Expected<ReducedPTX> Reduced = reduce(*M, Args);
  if (!Reduced)
    return Reduced.takeError();

  Expected<Assembled> Kept = runPtxas(Ptxas, Args.Flags, Reduced->Text);
  if (!Kept)
    return Kept.takeError();
  // A warning would have to be repeated for each twin, with that twin's lines.
  if (!onlyInforms(Kept->Log))
    return createStringError("ptxas has warnings");
  Expected<std::string> Cubin = restoreTwins(Kept->Cubin, Reduced->Cut);
  if (Cubin)
    Cubin = Folder(LayoutPolicy::VerifiedOnly).fold(*Cubin);
  if (!Cubin)
    return Cubin.takeError();
  return AssembledOnce{
      {std::move(*Cubin), completeLog(Kept->Log, Reduced->Cut)},
      Reduced->Cut.size()};
}

} // namespace nvptx_passes
