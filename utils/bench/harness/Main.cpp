// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// time-kernels BUILD=CUBIN...: checks and times each case in every build that
// has it, and prints one JSON object a line.

#include "Cases.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <random>
#include <string>
#include <string_view>

static void check(CUresult Result) {
  if (Result == CUDA_SUCCESS)
    return;
  const char *Text = "no GPU or driver";
  cuGetErrorString(Result, &Text);
  std::fprintf(stderr, "time-kernels: error: %s\n", Text);
  std::exit(1);
}

namespace {

template <class T> struct RandomInput {
  template <class Distribution>
  RandomInput(unsigned Seed, Distribution Draw) : Host(BufferWords) {
    std::mt19937 Engine(Seed);
    for (T &Value : Host)
      Value = Draw(Engine);
    check(cuMemAlloc(&Device, 4 * BufferWords));
    check(cuMemcpyHtoD(Device, Host.data(), 4 * BufferWords));
  }
  std::vector<T> Host;
  CUdeviceptr Device = 0;
};

struct Contender {
  std::string Build;
  CUfunction Function;
  bool IsRight = true;
  size_t Digest = 0;
  std::string Times = "";
};

class Bench {
public:
  Bench() { check(cuMemAlloc(&Out, 4 * BufferWords)); }

  void load(const std::string &Build, const char *Path) {
    CUmodule Module = nullptr;
    check(cuModuleLoad(&Module, Path));
    CUdeviceptr Weights = 0;
    if (size_t Size = 0;
        cuModuleGetGlobal(&Weights, &Size, Module, "Weights") == CUDA_SUCCESS)
      check(cuMemcpyHtoD(Weights, FloatB.Host.data(), Size));
    Modules.emplace_back(Build, Module);
  }

  void run(const Case &C);

private:
  void launch(const Case &C, CUfunction Function) {
    size_t N = C.N;
    void *Args[] = {C.Near ? &FloatA.Device : &WordA.Device,
                    C.Near ? &FloatB.Device : &WordB.Device, &Out, &N};
    check(cuLaunchKernel(Function, C.Grid[0], C.Grid[1], C.Grid[2], C.Block[0],
                         C.Block[1], C.Block[2], C.DynamicShared, nullptr, Args,
                         nullptr));
  }
  void verify(const Case &C, Contender &Who);
  float microseconds(const Case &C, CUfunction Function);

  using Uniform = std::uniform_real_distribution<float>;
  RandomInput<float> FloatA{1, Uniform(-1, 1)}, FloatB{2, Uniform(-1, 1)};
  RandomInput<unsigned> WordA{3, std::uniform_int_distribution<unsigned>()},
      WordB{4, std::uniform_int_distribution<unsigned>()};
  CUdeviceptr Out = 0;
  std::vector<std::pair<std::string, CUmodule>> Modules;
};

} // namespace

// A sample is compared with the CPU; the digest lets whole outputs be compared.
void Bench::verify(const Case &C, Contender &Who) {
  constexpr unsigned NotANumber = 0xffffffff, Samples = 256;
  check(cuMemsetD32(Out, NotANumber, BufferWords));
  launch(C, Who.Function);
  std::vector<unsigned> Got(C.OutputWords);
  check(cuMemcpyDtoH(Got.data(), Out, 4 * Got.size()));
  Who.Digest = std::hash<std::string_view>()(
      {reinterpret_cast<const char *>(Got.data()), 4 * Got.size()});
  std::mt19937 Engine;
  for (unsigned Sample = 0; Sample != Samples; ++Sample) {
    size_t I = Sample == 0 ? Got.size() - 1 : Engine() % Got.size();
    float Real = 0;
    std::memcpy(&Real, &Got[I], 4);
    Who.IsRight &=
        C.Near
            ? std::abs(Real -
                       C.Near({FloatA.Host.data(), FloatB.Host.data(), C.N},
                              I)) <= C.Tolerance
            : Got[I] == C.Exact({WordA.Host.data(), WordB.Host.data(), C.N}, I);
  }
}

float Bench::microseconds(const Case &C, CUfunction Function) {
  constexpr int Launches = 5;
  CUevent Start = nullptr, Stop = nullptr;
  check(cuEventCreate(&Start, 0));
  check(cuEventCreate(&Stop, 0));
  launch(C, Function);
  check(cuEventRecord(Start, nullptr));
  for (int I = 0; I != Launches; ++I)
    launch(C, Function);
  check(cuEventRecord(Stop, nullptr));
  check(cuEventSynchronize(Stop));
  float Milliseconds = 0;
  check(cuEventElapsedTime(&Milliseconds, Start, Stop));
  check(cuEventDestroy(Start));
  check(cuEventDestroy(Stop));
  return 1000 * Milliseconds / Launches;
}

void Bench::run(const Case &C) {
  constexpr size_t Rounds = 15;
  std::vector<Contender> All;
  for (const auto &[Build, Module] : Modules)
    if (CUfunction Function = nullptr;
        cuModuleGetFunction(&Function, Module, C.Kernel) == CUDA_SUCCESS)
      verify(C, All.emplace_back(Contender{Build, Function}));
  // The builds take turns, each round starting with another.
  for (size_t Round = 0; Round != Rounds; ++Round)
    for (size_t I = 0; I != All.size(); ++I) {
      Contender &Who = All[(I + Round) % All.size()];
      Who.Times +=
          (Round ? ", " : "") + std::to_string(microseconds(C, Who.Function));
    }
  for (const Contender &Who : All)
    std::printf(
        R"({"kernel": "%s", "build": "%s", "right": %s, "digest": "%zx", "times": [%s]})"
        "\n",
        C.Kernel, Who.Build.c_str(), Who.IsRight ? "true" : "false", Who.Digest,
        Who.Times.c_str());
}

int main(int Argc, char **Argv) {
  CUcontext Context = nullptr;
  char Name[128];
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&Context, 0));
  check(cuCtxSetCurrent(Context));
  check(cuDeviceGetName(Name, sizeof(Name), 0));
  std::printf("{\"device\": \"%s\"}\n", Name);

  Bench All;
  for (int I = 1; I != Argc; ++I) {
    const char *Equals = std::strchr(Argv[I], '=');
    if (!Equals)
      return 2;
    All.load({static_cast<const char *>(Argv[I]), Equals}, Equals + 1);
  }
  for (const Case &C : allCases())
    All.run(C);
}
