// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A program for the mock driver that does what its arguments say, in order. One
// is VERB, VERB:NUMBER, or VERB:MICROSECONDS:KERNEL[:TIMES]. Later launches get
// the grid of blocks:NUMBER and the arguments of args:HEX,HEX.

#include "Mock.h"
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace mock;

static uint32_t Blocks = 8;
static std::vector<std::string> Arguments;

static void setArguments(const std::string &List) {
  Arguments.clear();
  std::istringstream Items(List);
  for (std::string Hex; std::getline(Items, Hex, ',');) {
    std::string &Bytes = Arguments.emplace_back();
    for (size_t At = 0; At < Hex.size(); At += 2)
      Bytes += char(std::stoi(Hex.substr(At, 2), nullptr, 16));
  }
}

static void launch(const char *Runtime, const char *Driver, const Kernel &K) {
  call(Runtime, &K, [&] {
    return K.Threads > 1024 ? 9 : call(Driver, &K, [&] { return submit(K); });
  });
}

static void setCapturing(const char *Function, bool Capturing) {
  call(Function, nullptr, [&] {
    gpu().Capturing = Capturing;
    return 0;
  });
}

static void useGPU(const std::string &Verb, Kernel K, long Times) {
  static int Started = cuInit(0);
  if (Started != 0)
    exit(3);
  K.Threads = Verb == "refuse" ? 1024 : Verb == "invalid" ? 2048 : 128;
  K.StackBytes = Verb == "ex" ? 48 : 0;
  K.Blocks = Verb == "cooperative" ? 2 : Blocks;
  K.Arguments = Arguments;
  K.InBuffer = Verb == "buffer";
  K.Faults = Verb == "fault";
  auto Repeat = [&] {
    for (long I = 0; I != Times; ++I)
      if (Verb == "ex")
        launch("cudaLaunchKernelExC", "cuLaunchKernelEx", K);
      else if (Verb == "cooperative")
        launch("cudaLaunchCooperativeKernel", "cuLaunchCooperativeKernel_ptsz",
               K);
      else
        launch("__cudaLaunchKernel", "cuLaunchKernel", K);
  };
  if (Verb == "sync") {
    cuCtxSynchronize();
  } else if (Verb == "graph") {
    setCapturing("cuStreamBeginCapture_v2", true);
    launch("cudaLaunchKernel", "cuLaunchKernel", K);
    setCapturing("cuStreamEndCapture", false);
    for (long I = 0; I != Times; ++I)
      call("cuGraphLaunch", nullptr, [&] { return submit(K); });
  } else if (Verb == "threads") {
    std::thread Threads[] = {std::thread(Repeat), std::thread(Repeat),
                             std::thread(Repeat)};
    for (std::thread &Thread : Threads)
      Thread.join();
  } else {
    Repeat();
  }
}

int main(int Argc, char **Argv) {
  for (int I = 1; I != Argc; ++I) {
    std::istringstream Argument(Argv[I]);
    std::string Verb, First, Name, Times;
    for (std::string *Field : {&Verb, &First, &Name, &Times})
      std::getline(Argument, *Field, ':');
    int Number = int(strtol(First.c_str(), nullptr, 10));
    if (Verb == "exit")
      return Number;
    if (Verb == "_exit")
      _exit(Number);
    if (Verb == "raise")
      raise(Number);
    else if (Verb == "sleep")
      usleep(1000 * Number);
    else if (Verb == "blocks")
      Blocks = Number;
    else if (Verb == "args")
      setArguments(First);
    else if (Verb == "say")
      puts(First.c_str());
    else if (Verb != "fork")
      useGPU(Verb, {Name, Number},
             Times.empty() ? 1 : strtol(Times.c_str(), nullptr, 10));
    // The child does the next NUMBER arguments, and then the parent the rest.
    else if (fork() == 0)
      Argc = I + 1 + Number;
    else if (wait(nullptr) > 0)
      I += Number;
  }
}
