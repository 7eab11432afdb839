// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes and reads reports. Fields may be added within a version.

#include "Profile/Report.h"

#include "Profile/KernelName.h"
#include "Support/Files.h"
#include "Support/JSONText.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral Format = "kernel-time";
static constexpr int64_t Version = 1;
static constexpr StringLiteral Endings[] = {"exited", "cut-short", "timed-out",
                                            "interrupted"};

bool RunRecord::anyRefused() const {
  return any_of(Kernels, [](const KernelRecord &K) { return K.Refused; });
}

bool RunRecord::anyUnfinished() const {
  return any_of(Kernels, [](const KernelRecord &K) { return K.Unfinished; });
}

std::string RunRecord::outcome() const {
  std::string Text = End == Ending::CutShort   ? "cut short"
                     : End == Ending::TimedOut ? "timed out"
                     : End == Ending::Interrupted
                         ? "interrupted"
                         : "exit status " + std::to_string(Status);
  if (Fault)
    Text += ", a kernel failed with CUDA error " + std::to_string(Fault);
  else if (anyUnfinished())
    Text += ", a kernel unfinished";
  return anyRefused() ? Text + ", launches refused" : Text;
}

const BuildRecord *TimeReport::find(StringRef BuildName) const {
  auto Found = find_if(
      Builds, [&](const BuildRecord &B) { return B.Name == BuildName; });
  return Found == Builds.end() ? nullptr : &*Found;
}

template <class Range>
static void numbersOnOneLine(json::OStream &J, StringRef Key,
                             const Range &Numbers) {
  J.attributeBegin(Key);
  J.rawValue([&](raw_ostream &OS) {
    OS << '[';
    interleaveComma(Numbers, OS);
    OS << ']';
  });
  J.attributeEnd();
}

template <class Range, class Writer>
static void objects(json::OStream &J, StringRef Key, const Range &Items,
                    Writer Write) {
  J.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      J.object([&] { Write(J, Item); });
  });
}

static void writeKernel(json::OStream &J, const KernelRecord &Kernel) {
  J.attribute("name", asUTF8(Kernel.Name));
  J.attribute("symbol", asUTF8(Kernel.Symbol));
  J.attribute("registers", Kernel.Registers);
  J.attribute("local_bytes", Kernel.LocalBytes);
  J.attribute("unfinished", Kernel.Unfinished);
  J.attribute("refused", Kernel.Refused);
  J.attribute("refused_with", Kernel.RefusedWith);
  objects(J, "shapes", Kernel.Shapes, [](json::OStream &J, const auto &Shape) {
    numbersOnOneLine(J, "grid", Shape.first.Grid);
    numbersOnOneLine(J, "block", Shape.first.Block);
    J.attribute("launches", Shape.second);
  });
  numbersOnOneLine(J, "times_ns", Kernel.Times);
}

static void writeRun(json::OStream &J, const RunRecord &Run) {
  J.attribute("ending", Endings[unsigned(Run.End)]);
  J.attribute("status", Run.Status);
  J.attribute("fault", Run.Fault);
  J.attribute("lost", Run.Lost);
  J.attribute("device", asUTF8(Run.Device));
  objects(J, "kernels", Run.Kernels, writeKernel);
}

static void writeBuild(json::OStream &J, const BuildRecord &Build) {
  J.attribute("name", asUTF8(Build.Name));
  J.attributeArray("command", [&] {
    for (const std::string &Argument : Build.Command)
      J.value(asUTF8(Argument));
  });
  objects(J, "runs", Build.Runs, writeRun);
}

std::string TimeReport::toJSON() const {
  return jsonText([&](json::OStream &J) {
    J.attribute("format", Format);
    J.attribute("version", Version);
    J.attribute("label", asUTF8(Label));
    objects(J, "builds", Builds, writeBuild);
  });
}

namespace {
/// A number that must fit in 32 bits.
struct Small {
  uint32_t Value = 0;
};
struct CountedShape {
  LaunchShape Shape;
  uint64_t Launches = 0;
};

bool reject(json::Path P, StringLiteral Why) {
  P.report(Why);
  return false;
}

bool fromJSON(const json::Value &V, Small &Out, json::Path P) {
  std::optional<uint64_t> Number = V.getAsUINT64();
  if (!Number || *Number > UINT32_MAX)
    return reject(P, "expected an unsigned 32-bit number");
  Out.Value = *Number;
  return true;
}

bool mapSmall(json::ObjectMapper &O, StringLiteral Key, uint32_t &Out) {
  Small Number;
  bool Read = O.map(Key, Number);
  Out = Number.Value;
  return Read;
}

bool fromJSON(const json::Value &V, CountedShape &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  std::vector<Small> Grid, Block;
  if (!O || !O.map("grid", Grid) || !O.map("block", Block))
    return false;
  if (Grid.size() != 3 || Block.size() != 3)
    return reject(P, "expected three dimensions");
  Out.Shape = {{Grid[0].Value, Grid[1].Value, Grid[2].Value},
               {Block[0].Value, Block[1].Value, Block[2].Value}};
  return O.map("launches", Out.Launches);
}
} // namespace

static bool fromJSON(const json::Value &V, KernelRecord &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  std::vector<CountedShape> Shapes;
  if (!O || !O.map("symbol", Out.Symbol) || !O.map("times_ns", Out.Times) ||
      !O.map("shapes", Shapes))
    return false;
  Out.Name = kernelName(Out.Symbol);
  for (const CountedShape &Counted : Shapes)
    Out.Shapes[Counted.Shape] += Counted.Launches;
  if (is_contained(Out.Times, 0U))
    return reject(P.field("times_ns"), "expected times above zero");
  return mapSmall(O, "registers", Out.Registers) &&
         mapSmall(O, "local_bytes", Out.LocalBytes) &&
         O.map("unfinished", Out.Unfinished) && O.map("refused", Out.Refused) &&
         mapSmall(O, "refused_with", Out.RefusedWith);
}

static bool fromJSON(const json::Value &V, RunRecord &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  std::string End;
  if (!O || !O.map("ending", End))
    return false;
  const StringLiteral *Known = find(Endings, End);
  if (Known == std::end(Endings))
    return reject(P.field("ending"), "unknown ending");
  Out.End = Ending(Known - Endings);
  return mapSmall(O, "status", Out.Status) && mapSmall(O, "fault", Out.Fault) &&
         O.map("lost", Out.Lost) && O.map("device", Out.Device) &&
         O.map("kernels", Out.Kernels);
}

static bool fromJSON(const json::Value &V, BuildRecord &Out, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("name", Out.Name) && O.map("command", Out.Command) &&
         O.map("runs", Out.Runs);
}

// LLVM's parser recurses without a limit.
static bool nestsTooDeeply(StringRef Text) {
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth < 100; ++At) {
    char C = Text[At];
    At += C == '\\';
    InString ^= C == '"';
    if (!InString)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth >= 100;
}

static Expected<TimeReport> parseReport(StringRef Text) {
  if (nestsTooDeeply(Text))
    return createStringError("not a report of kernel-time");
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return Parsed.takeError();
  const json::Object *Top = Parsed->getAsObject();
  if (!Top || Top->getString("format") != Format)
    return createStringError("not a report of kernel-time");
  if (Top->getInteger("version") != Version)
    return createStringError("this kernel-time reads only version " +
                             Twine(Version) + " of the format");
  json::Path::Root Root("report");
  json::ObjectMapper O(*Parsed, Root);
  TimeReport Report;
  if (!O.map("label", Report.Label) || !O.map("builds", Report.Builds))
    return Root.getError();
  if (Report.Builds.empty())
    return createStringError("the report has no builds");
  return Report;
}

Expected<TimeReport> TimeReport::read(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<TimeReport> Report =
      parseReport(withoutByteOrderMark((*File)->getBuffer()));
  if (!Report)
    return createFileError(Path, Report.takeError());
  return Report;
}

} // namespace nvptx_passes
