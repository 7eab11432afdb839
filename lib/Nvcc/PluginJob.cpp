// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The value is a list of words, quoted as for a shell. Both ends are of one
// release, so it has no version.

#include "Nvcc/PluginJob.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr const char *JobVariable = "NVCC_CLANG_JOB";
static constexpr std::pair<StringLiteral, std::string PluginJob::*> JobTexts[] =
    {{"source", &PluginJob::Source},
     {"id", &PluginJob::Id},
     {"macros", &PluginJob::LateMacros},
     {"libdevice", &PluginJob::Libdevice},
     {"symbols", &PluginJob::DeviceSymbolsFile},
     {"ptxas", &PluginJob::Ptxas}};
static constexpr std::pair<StringLiteral, bool PluginJob::*> JobSwitches[] = {
    {"host", &PluginJob::HasHostHalf},
    {"cubin", &PluginJob::MakesCubin},
    {"relocatable", &PluginJob::IsRelocatable},
    {"static-stubs", &PluginJob::HasStaticStubs},
    {"hidden", &PluginJob::HidesDeviceEntities}};

void PluginJob::publish() const {
  std::string Value;
  raw_string_ostream OS(Value);
  auto Add = [&](const Twine &Word) {
    sys::printArg(OS << ' ', Word.str(), /*Quote=*/true);
  };
  for (auto [Key, Text] : JobTexts)
    Add(Key + "=" + this->*Text);
  for (auto [Key, Switch] : JobSwitches)
    if (this->*Switch)
      Add(Key);
  for (const std::string &Flag : PtxasFlags)
    Add("ptxas-flag=" + Flag);
  setenv(JobVariable, Value.c_str(), /*overwrite=*/1);
}

void PluginJob::withdraw() { unsetenv(JobVariable); }

static std::optional<PluginJob> readJob(StringRef Value) {
  if (Value.empty())
    return std::nullopt;
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Value, Strings, Words);
  PluginJob Job;
  for (StringRef Word : Words) {
    auto [Name, Rest] = Word.split('=');
    for (auto [Key, Text] : JobTexts)
      if (Name == Key)
        Job.*Text = Rest;
    for (auto [Key, Switch] : JobSwitches)
      Job.*Switch |= Name == Key;
    if (Name == "ptxas-flag")
      Job.PtxasFlags.emplace_back(Rest);
  }
  return Job;
}

const std::optional<PluginJob> &PluginJob::ofThisProcess() {
  static const std::optional<PluginJob> Known = readJob(getenv(JobVariable));
  return Known;
}

} // namespace nvptx_passes
