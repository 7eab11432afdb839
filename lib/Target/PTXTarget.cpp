// Reads the SM and PTX version from a target machine or a function.

#include "Target/PTXTarget.h"

#include "Support/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"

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
static unsigned ptxOf(StringRef Features) {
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

static constexpr StringRef DefaultCPU = "sm_30";

// A PTX version of 0 stands for the one that llc picks.
static PTXTarget named(StringRef CPU, unsigned PTX) {
  return {smOf(CPU),
          PTX ? PTX : std::max(firstPTX(CPU), compat::OldestDefaultPTX),
          suffixOf(CPU)};
}

PTXTarget PTXTarget::of(const TargetMachine &TM) {
  return named(smOf(TM.getTargetCPU()) ? TM.getTargetCPU() : DefaultCPU,
               ptxOf(TM.getTargetFeatureString()));
}

PTXTarget PTXTarget::of(const Function &F, const TargetMachine *TM,
                        PTXTarget Override) {
  auto Attribute = [&](StringRef Name) {
    return F.getFnAttribute(Name).getValueAsString();
  };
  if (TM && !TM->getTargetTriple().isNVPTX())
    TM = nullptr;

  std::string CPU = DefaultCPU.str();
  if (Override.SM)
    CPU = "sm_" + utostr(Override.SM);
  else if (TM && smOf(TM->getTargetCPU()))
    CPU = TM->getTargetCPU();
  else if (smOf(Attribute("target-cpu")))
    CPU = Attribute("target-cpu");

  unsigned PTX = Override.PTX;
  if (!PTX && TM)
    PTX = ptxOf(TM->getTargetFeatureString());
  if (!PTX)
    PTX = ptxOf(Attribute("target-features"));
  return named(CPU, PTX);
}

bool PTXTarget::isNamed(const Function &F, const TargetMachine *TM) {
  return (TM && smOf(TM->getTargetCPU())) ||
         smOf(F.getFnAttribute("target-cpu").getValueAsString());
}

bool PTXTarget::isPossible(StringRef CPU, StringRef Features) {
  return ptxOf(Features) == 0 || ptxOf(Features) >= firstPTX(CPU);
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

} // namespace nvptx_passes
