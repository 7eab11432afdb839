// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// kernel-report: shows what a build has made of each kernel.

#include "Support/Files.h"
#include "Table.h"
#include "Timings.h"
#include "common/Tool.h"

using namespace llvm;
using namespace nvptx_passes;

static const Tool This{"kernel-report"};
static constexpr const char *Overview =
    R"(shows what a build has made of each kernel, beside stock code

  A build writes its reports with nvcc-clang --report=FOLDER, with clang's
  -mllvm -ptx-report=FOLDER, or with nvptx_passes_enable(... REPORT FOLDER).

  Examples:
    kernel-report reports
    kernel-report reports --time=app.json --html=app.html
)";

static cl::OptionCategory Options("Options");
static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::cat(Options),
                                    cl::desc("<folders or reports>"));
static cl::list<std::string>
    TimeFiles("time", cl::cat(Options), cl::value_desc("file"),
              cl::desc("Add the times of this report of kernel-time"));
static cl::opt<std::string>
    BuildName("build", cl::cat(Options), cl::value_desc("name"),
              cl::desc("The build whose times to add. Default: the last"));
static cl::opt<std::string> JSONFile("json", cl::cat(Options),
                                     cl::value_desc("file"),
                                     cl::desc("Write one report of it all"));
static cl::opt<std::string>
    HTMLFile("html", cl::cat(Options), cl::value_desc("file"),
             cl::desc("Write a page that can be sorted and searched"));

asm(".pushsection .rodata\n"
    "KernelReportPage: .incbin \"" PAGE_FILE "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char KernelReportPage[];

// JSON has a `<` only in strings. Escaped, it cannot end the script element.
static std::string pageOf(const CodeReport &Report) {
  auto [Before, After] = StringRef(KernelReportPage).split("@REPORT@");
  std::string Page = Before.str();
  for (char C : Report.toJSON())
    Page += C == '<' ? StringRef("\\u003c") : StringRef(&C, 1);
  return Page.append(After);
}

static Error addTimes(CodeReport &Report, StringRef File) {
  Expected<TimeReport> Times = TimeReport::read(File);
  if (!Times)
    return Times.takeError();
  const BuildRecord *Build = BuildName.empty() && !Times->Builds.empty()
                                 ? &Times->Builds.back()
                                 : Times->find(BuildName);
  if (!Build)
    return createFileError(
        File, createStringError("it has no build '" + BuildName + "'"));
  if (!addTimings(Report, *Times, *Build))
    WithColor::warning(errs(), This.Name)
        << "no kernel of '" << File << "' is in the reports\n";
  return Error::success();
}

static Error show() {
  CodeReport Report;
  for (const std::string &Input : Inputs) {
    size_t Before = Report.Units.size();
    if (Error E = Report.read(Input))
      return E;
    if (Report.Units.size() == Before)
      return createFileError(Input, createStringError("there is no report"));
  }
  stable_sort(Report.Units, [](const CompiledUnit &A, const CompiledUnit &B) {
    return std::tie(A.Source, A.Object) < std::tie(B.Source, B.Object) ||
           (std::tie(A.Source, A.Object) == std::tie(B.Source, B.Object) &&
            StringRef(A.Architecture).compare_numeric(B.Architecture) < 0);
  });
  for (const std::string &File : TimeFiles)
    if (Error E = addTimes(Report, File))
      return E;
  if (JSONFile.empty() && HTMLFile.empty())
    return writeFileWhole("-", tableOf(Report));
  if (!JSONFile.empty())
    if (Error E = writeFileWhole(JSONFile, Report.toJSON()))
      return E;
  return HTMLFile.empty() ? Error::success()
                          : writeFileWhole(HTMLFile, pageOf(Report));
}

int main(int Argc, char **Argv) {
  if (!This.parseOptions(Argc, Argv, Options, Overview))
    return ExitUsage;
  return This.exitCode(show());
}
