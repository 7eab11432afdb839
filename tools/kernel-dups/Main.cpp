// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// kernel-dups: finds identical kernels, and makes them share their code.

#include "Binary/Folding/CodeFolder.h"
#include "IRInputs.h"
#include "Support/Files.h"
#include "common/Tool.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace nvptx_passes;

static constexpr Tool This{"kernel-dups"};
static constexpr const char *Overview =
    R"(find identical GPU kernels, and make them share their code

  Reads LLVM IR, PTX, cubins, fatbins, objects, archives, executables,
  shared libraries, Python wheels and folders. "-" is standard input or output.

  Examples:
    kernel-dups libmine.so other.o
    kernel-dups mine-1.0-cp312-linux_x86_64.whl
    kernel-dups --fold kernels.o -o smaller.o
    kernel-dups --fold --in-place libmine.a other.o
)";

static cl::OptionCategory Options("Options");
static cl::list<std::string> Files(cl::Positional, cl::desc("FILE..."),
                                   cl::cat(Options));
static cl::opt<bool> JSON("json", cl::desc("Report every group, as JSON"),
                          cl::cat(Options));
static cl::opt<unsigned> Top(
    "top", cl::init(20), cl::value_desc("N"),
    cl::desc("List the N costliest groups (default 20); 0 lists all, in full"),
    cl::cat(Options));
static cl::opt<bool>
    Fold("fold",
         cl::desc("Write a cubin, fatbin, object or archive with "
                  "the twins in each image stored once"),
         cl::cat(Options));
static cl::opt<bool>
    InPlace("in-place",
            cl::desc("With --fold: replace each file, and take no -o"),
            cl::cat(Options));
static cl::opt<bool>
    NoRemedies("no-remedies",
               cl::desc("Do not estimate what each remedy would save"),
               cl::cat(Options));
static cl::opt<bool> AnyLayout(
    "any-layout",
    cl::desc("With --fold: also in cubins whose layout is not verified"),
    cl::cat(Options));
static cl::opt<std::string> Output("o", cl::value_desc("FILE"),
                                   cl::desc("Where the result goes"),
                                   cl::cat(Options));

namespace {

class FileScanner : public ImageVisitor {
public:
  FileScanner(StringRef Path, MemoryBuffer &File, Report &Out, IRInputs &IR)
      : Path(Path), File(File), Out(Out), IR(IR) {}

  Error onImage(const DeviceImage &Image) override {
    Expected<ScannedImage> Scanned = scanImage(Image);
    if (Scanned)
      Out.add(Path, *Scanned);
    return Scanned.takeError();
  }
  void onSkipped(SkippedImage Kind) override { Out.addSkipped(Kind); }

  Error onOther(StringRef Bytes, StringRef Member) override {
    bool IsBitcode = identify_magic(Bytes) == file_magic::bitcode;
    bool IsIRText = !Bytes.contains('\0') &&
                    (Bytes.contains("define") || Bytes.contains("triple"));
    if (IsBitcode || (IsIRText && Member.empty()))
      return IR.add(Bytes, Path, Member, [&](StringRef Embedded) -> Error {
        if (InHostIR)
          return createStringError("host IR is embedded in host IR");
        SaveAndRestore Inside(InHostIR, true);
        return walkImages({Embedded, ""}, *this, Member);
      });
    // Archives hold other things too, such as the metadata of a Rust library.
    if (!Member.empty())
      return Error::success();
    return createStringError(
        Bytes.empty()
            ? "the file is empty"
            : "not LLVM IR, PTX, a cubin, a fatbin, an ELF file or an archive");
  }

  void onProgress(const char *Position) override {
    constexpr size_t KeptInMemory = 4 << 20;
    if (Position < File.getBufferStart() || Position > File.getBufferEnd())
      return;
    size_t Done = Position - File.getBufferStart();
    Line.update(Path, Done, File.getBufferSize());
    if (Done - Released > KeptInMemory) {
      File.dontNeedIfMmap();
      Released = Done;
    }
  }

private:
  StringRef Path;
  MemoryBuffer &File;
  Report &Out;
  IRInputs &IR;
  Progress Line;
  size_t Released = 0;
  bool InHostIR = false;
};

struct Folded {
  std::string Bytes;
  size_t OldSize = 0;
  bool IsSame = false;
  std::set<std::string> Declined;
};

} // namespace

static Error report() {
  Report Out;
  IRInputs IR;
  std::vector<InputFile> Read;
  auto Scan = [&](InputFile File) -> Error {
    FileScanner Scanner(File.Name, *File.Bytes, Out, IR);
    if (Error E = walkImages(*File.Bytes, Scanner))
      return createFileError(File.Name, std::move(E));
    if (!NoRemedies)
      Read.push_back(std::move(File));
    return Error::success();
  };
  for (const std::string &Path : Files)
    if (Error E = forEachInputFile(Path, Scan))
      return E;
  IR.addTo(Out);
  if (!NoRemedies && Out.hasWaste())
    Out.Savings = Remedies::estimate(Read);
  return writeFileWhole(Output.empty() ? "-" : Output.getValue(),
                        JSON ? Out.json() : Out.text(Top));
}

static Expected<Folded> fold(const std::string &Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  StringRef Old = (*File)->getBuffer();
  Progress Line;
  CodeFolder Work(AnyLayout ? LayoutPolicy::Any : LayoutPolicy::VerifiedOnly);
  Work.OnProgress = [&](const char *Position) {
    // The members of a thin archive lie elsewhere.
    if (Position >= Old.begin() && Position <= Old.end())
      Line.update(Path, Position - Old.begin(), Old.size());
  };
  Expected<std::string> New = Work.fold(Old, (*File)->getBufferIdentifier());
  if (!New)
    return createFileError(Path, New.takeError());
  bool IsSame = *New == Old;
  return Folded{std::move(*New), Old.size(), IsSame, std::move(Work.Declined)};
}

// One bad file leaves them all as they were.
static Error foldAll() {
  std::vector<Folded> Results(Files.size());
  for (auto [Path, Result] : zip_equal(Files, Results))
    if (Error E = fold(Path).moveInto(Result))
      return E;
  for (auto [Path, Result] : zip_equal(Files, Results)) {
    if (!InPlace || !Result.IsSame)
      if (Error E =
              writeFileWhole(InPlace ? Path : Output.getValue(), Result.Bytes))
        return E;
    for (const std::string &Why : Result.Declined)
      WithColor::note(errs(), This.Name) << Why << '\n';
    errs() << Path << ": " << Result.OldSize << " -> " << Result.Bytes.size()
           << " bytes\n";
  }
  return Error::success();
}

int main(int Argc, char **Argv) {
  if (!This.parseOptions(Argc, Argv, Options, Overview))
    return ExitUsage;
  if (Files.empty())
    return This.misuse("no input file");
  if (InPlace && (!Fold || !Output.empty() || JSON || is_contained(Files, "-")))
    return This.misuse(
        "--in-place goes with --fold and files, and no -o or --json");
  if (Fold && !InPlace && (Files.size() != 1 || Output.empty() || JSON))
    return This.misuse(
        "--fold takes one input file and -o, or --in-place; and no --json");
  if (AnyLayout && !Fold)
    return This.misuse("--any-layout goes with --fold");
  if (any_of(Files, [](const std::string &Path) {
        return sys::fs::equivalent(Path, Output);
      }))
    return This.misuse(
        "'" + Output +
        "' is an input, and inputs are never changed without --in-place");
  return This.exitCode(Fold ? foldAll() : report());
}
