// Runs kernels of the form (ptr out, i64 zero) on 64 threads, by the driver
// API.
//
//   run-module expect WORDS MODULE...             what kernel `k` must store
//   run-module compare LEVEL NAMES PLAIN STOCK OTHER...
//
// Every OTHER must equal STOCK. PLAIN, stock code without optimisation, decides
// who is wrong where they differ.

#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

using Words = std::vector<unsigned>;
static std::string Doing;

static void check(CUresult Result) {
  if (Result == CUDA_SUCCESS)
    return;
  const char *Name = "unknown error";
  cuGetErrorName(Result, &Name);
  std::printf("%s: %s\n", Doing.c_str(), Name);
  std::exit(1);
}

static CUmodule load(const char *Path, size_t Level) {
  Doing = Path;
  std::ifstream File(Path, std::ios::binary);
  std::string Image(std::istreambuf_iterator<char>(File), {});
  CUjit_option Option = CU_JIT_OPTIMIZATION_LEVEL;
  void *Value = reinterpret_cast<void *>(Level);
  CUmodule Module = nullptr;
  check(cuModuleLoadDataEx(&Module, Image.c_str(), 1, &Option, &Value));
  return Module;
}

// All kernels run before one copy back, as the GPU may be shared with others.
static std::vector<Words> launch(const char *Path, size_t Level,
                                 const std::vector<std::string> &Names) {
  constexpr size_t Threads = 64, Count = Threads * 32, Bytes = 4 * Count;
  CUmodule Module = load(Path, Level);
  CUdeviceptr All = 0;
  check(cuMemAlloc(&All, Bytes * Names.size()));
  check(cuMemsetD32(All, 0xdeadbeef, Count * Names.size()));
  for (size_t I = 0; I != Names.size(); ++I) {
    CUfunction Kernel = nullptr;
    CUdeviceptr Out = All + I * Bytes;
    long long Zero = 0;
    void *Args[] = {&Out, &Zero};
    check(cuModuleGetFunction(&Kernel, Module, Names[I].c_str()));
    check(cuLaunchKernel(Kernel, 1, 1, 1, Threads, 1, 1, 0, nullptr, Args,
                         nullptr));
  }
  Words Flat(Count * Names.size());
  check(cuMemcpyDtoH(Flat.data(), All, Bytes * Names.size()));
  check(cuMemFree(All));
  check(cuModuleUnload(Module));
  std::vector<Words> Results;
  for (size_t I = 0; I != Names.size(); ++I)
    Results.emplace_back(Flat.data() + I * Count,
                         Flat.data() + (I + 1) * Count);
  return Results;
}

static int expect(int Argc, char **Argv) {
  int Wrong = 0;
  for (int Module = 1; Module != Argc; ++Module) {
    Words Got = launch(Argv[Module], 4, {"k"})[0];
    char *Rest = Argv[0];
    for (int I = 0; *Rest; ++I)
      if (auto Expected = static_cast<unsigned>(std::strtoll(Rest, &Rest, 0));
          Got.at(I) != Expected)
        Wrong = std::printf("%s: word %d is %#x, not %#x\n", Argv[Module], I,
                            Got[I], Expected);
  }
  return Wrong != 0;
}

static int compare(int Argc, char **Argv) {
  size_t Level = std::strtoul(Argv[0], nullptr, 10), Equal = 0, Wrong = 0;
  std::ifstream List(Argv[1]);
  std::vector<std::string> Names(std::istream_iterator<std::string>(List), {});
  std::vector<Words> Stock = launch(Argv[3], Level, Names), Plain;
  for (int Other = 4; Other != Argc; ++Other) {
    std::vector<Words> Got = launch(Argv[Other], Level, Names);
    for (size_t I = 0; I != Names.size(); ++I) {
      if (Got[I] == Stock[I] && Got[I] != Words(Got[I].size(), 0xdeadbeef)) {
        ++Equal;
        continue;
      }
      if (Plain.empty())
        Plain = launch(Argv[2], 0, Names);
      bool StockIsWrong = Got[I] == Plain[I] && Got[I] != Stock[I];
      Wrong += !StockIsWrong;
      std::printf("%s: %s %s\n", Argv[Other], Names[I].c_str(),
                  StockIsWrong
                      ? "equals stock -O0, and optimised stock code does not"
                      : "differs from stock");
    }
  }
  std::printf("equal %zu\n", Equal);
  return Wrong != 0;
}

int main(int Argc, char **Argv) {
  std::string Mode = Argc > 1 ? Argv[1] : "";
  if (!(Mode == "expect" && Argc > 3) && !(Mode == "compare" && Argc > 6))
    return 2;
  Doing = "starting CUDA";
  CUcontext Context = nullptr;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&Context, 0));
  check(cuCtxSetCurrent(Context));
  return (Mode == "expect" ? expect : compare)(Argc - 2, Argv + 2);
}
