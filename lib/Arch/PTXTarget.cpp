// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the SM and PTX version from their names.

#include "Arch/PTXTarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

static unsigned smOf(StringRef CPU) {
  unsigned SM = 0;
  if (!CPU.consume_front("sm_") || CPU.consumeInteger(10, SM))
    return 0;
  return SM;
}

static char suffixOf(StringRef CPU) {
  return CPU.ends_with("a") || CPU.ends_with("f") ? CPU.back() : 0;
}

// sm_101 is the old name of sm_110, and no relative of sm_100.
static unsigned familyOf(unsigned SM) { return SM == 101 ? 11 : SM / 10; }

// As in the back end, the highest enabled version wins.
unsigned PTXTarget::ptxIn(StringRef Features) {
  unsigned Highest = 0;
  for (StringRef Feature : split(Features, ',')) {
    unsigned Version = 0;
    Feature.consume_front("+");
    if (Feature.consume_front("ptx") && !Feature.getAsInteger(10, Version))
      Highest = std::max(Highest, Version);
  }
  return Highest;
}

static unsigned firstPTX(StringRef CPU) {
  static constexpr PTXTarget FirstVersions[] = {
      {32, 40}, {35, 32},  {37, 41},  {50, 40},  {52, 41},  {53, 42}, {60, 50},
      {70, 60}, {72, 61},  {75, 63},  {80, 70},  {86, 71},  {87, 74}, {88, 90},
      {89, 78}, {100, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};
  unsigned Version = 32;
  for (PTXTarget First : FirstVersions)
    if (First.SM <= smOf(CPU))
      Version = First.PTX;
  unsigned ForSuffix = CPU.ends_with("f") ? 88 : CPU.ends_with("a") ? 80 : 0;
  return std::max(Version, ForSuffix);
}

PTXTarget PTXTarget::named(StringRef CPU, unsigned PTX) {
  return {smOf(CPU), PTX ? PTX : firstPTX(CPU), suffixOf(CPU)};
}

unsigned newestPTXOfCUDA(unsigned Version) {
  assert(Version >= 120 && "older toolkits count otherwise");
  // CUDA 12.6 brought no new version.
  return Version >= 130 ? 90 : Version - 40 - (Version >= 126);
}

bool PTXTarget::isPossible(StringRef CPU, StringRef Features) {
  return ptxIn(Features) == 0 || ptxIn(Features) >= firstPTX(CPU);
}

bool PTXTarget::meets(PTXTarget Minimum) const {
  if (SM < Minimum.SM || PTX < Minimum.PTX)
    return false;
  if (Minimum.Suffix == 'a')
    return Suffix == 'a' && SM == Minimum.SM;
  return !Minimum.Suffix || (Suffix && familyOf(SM) == familyOf(Minimum.SM));
}

std::string PTXTarget::str() const {
  return formatv("sm_{0}{1} with PTX {2}.{3}", SM,
                 StringRef(&Suffix, Suffix ? 1 : 0), PTX / 10, PTX % 10);
}

std::string withSuffix(StringRef CPU, StringRef Suffix) {
  return Suffix.empty() ? CPU.str() : (CPU.rtrim("af") + Suffix).str();
}

} // namespace nvptx_passes
