#include "Assemble.h"

#include "Binary/CubinRestore.h"
#include "Binary/Fold.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

// Repeats for each cut entry what `-v` said of its twin.
static std::string completeLog(StringRef Log, ArrayRef<CutEntry> Cut) {
  constexpr StringLiteral Heading = "Compiling entry function '";
  DenseMap<StringRef, std::string> Reports;
  StringRef Kernel;
  for (StringRef Line : split(Log.rtrim('\n'), '\n')) {
    if (Line.contains(Heading))
      Kernel = Line.split(Heading).second.split('\'').first;
    size_t Time = Line.find("Compile time = ");
    Reports[Kernel] +=
        Time == StringRef::npos
            ? (Line + "\n").str()
            : (Line.take_front(Time) + "Compile time = 0.000 ms\n").str();
  }
  std::string Result = Log.str();
  for (const CutEntry &Entry : Cut)
    Result += renameTokens(Reports.lookup(Entry.Kept), [&](StringRef Token) {
      return Entry.rename(Token).str();
    });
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
