// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads a build of library.cu and calls each of its files. Prints the results,
// and the seconds until the first call has returned and until all have.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

int main(int Argc, char **Argv) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
  auto Seconds = [&] {
    return std::chrono::duration<double>(Clock::now() - Start).count();
  };
  void *Library = Argc == 3 ? dlopen(Argv[1], RTLD_NOW) : nullptr;
  if (!Library) {
    std::fprintf(stderr, "%s\n",
                 Argc == 3 ? dlerror() : "usage: use-library LIBRARY ELEMENTS");
    return 1;
  }
  double First = 0;
  for (int Part = 0;
       void *Function = dlsym(Library, ("part" + std::to_string(Part)).c_str());
       ++Part) {
    std::printf("%.17g ", reinterpret_cast<double (*)(int)>(Function)(
                              std::stoi(Argv[2])));
    if (Part == 0)
      First = Seconds();
  }
  std::printf("\n%f %f\n", First, Seconds());
}
