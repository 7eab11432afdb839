// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// nvcc-once: a launcher for nvcc that assembles and stores identical kernels
// once.

#include "Binary/Assembler/Nvcc.h"
#include "common/Ccache.h"

using namespace llvm;
using namespace nvptx_passes;

static const Launcher This({"nvcc-once"}, "NVCC_ONCE_EXPLAIN");
static constexpr const char *Help =
    R"(OVERVIEW: nvcc, but identical kernels are assembled and stored once

USAGE: nvcc-once [options] [ccache] nvcc ARGUMENTS

  The exit status and the messages are nvcc's. Any other command just runs.

  Examples:
    nvcc-once nvcc -arch=sm_90 -c app.cu
    cmake -DCMAKE_CUDA_COMPILER_LAUNCHER='nvcc-once;ccache' .

OPTIONS:
  --explain  Say how many kernels were restored, or why none was.
             NVCC_ONCE_EXPLAIN=1 in the environment does the same
  --help     Show this text
  --version  Show the version
)";

static Error redirect(MutableArrayRef<std::string> Command,
                      TempFolder &Folder) {
  std::optional<std::string> Nvcc;
  if (Error E = nvccUnlessCcache(Command[0]).moveInto(Nvcc))
    return E;
  // ccache repeats the messages that it has stored, so a compile that explains
  // itself needs a key of its own.
  if (!Nvcc)
    return goBehindCcache(std::vector(This.explains(), ownPath()));
  if (Error E = Folder.create())
    return E;
  return nvccWithStandIn(*Nvcc, Command.drop_front(), ownPath(), Folder)
      .moveInto(Command[0]);
}

int main(int Argc, char **Argv) {
  if (StringRef Name = sys::path::filename(Argv[0]); isToolOfNvcc(Name)) {
    Expected<int> Status =
        standInForTool(Name, std::vector<StringRef>(Argv + 1, Argv + Argc),
                       [](const Twine &How) { This.explain(How); });
    return Status ? *Status : This.exitCode(Status.takeError());
  }
  std::vector<std::string> Command(Argv + 1, Argv + Argc);
  if (std::optional<int> Status = This.takeOptions(Command, Help))
    return *Status;
  TempFolder Folder;
  if (Error E = redirect(Command, Folder))
    This.explain("the command runs unchanged: " + toString(std::move(E)));
  return This.become(Command);
}
