// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// clang is told all that it would otherwise look for, so that it uses the very
// toolkit and standard library that nvcc would.

#include "Nvcc/ClangCommands.h"

#include "Arch/PTXTarget.h"
#include "Nvcc/HostCompiler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptx_passes {

static void addForFrontEnd(Words &Flags, ArrayRef<std::string> More) {
  for (const std::string &Word : More)
    append_values(Flags, "-Xclang", Word);
}

// Code that is only ever built with nvcc comes to rely on what nvcc does not
// assume. It has no alias analysis by type, keeps an endless loop, and lets a
// function return nothing or take an argument that was never set.
static void addLeniency(Words &Flags) {
  append_values(Flags, "-fno-strict-aliasing", "-fno-finite-loops",
                "-fno-strict-return");
  addForFrontEnd(Flags, {"-no-enable-noundef-analysis"});
}

static void addArithmetic(Words &Flags, const NvccSteps &Steps) {
  auto IsOn = [&](StringRef Name) {
    return Steps.FrontEndFlags.lookup(Name) == "1";
  };
  bool IsFast = Steps.has("-fast-math");
  if (IsOn("-ftz"))
    Flags.emplace_back("-fgpu-flush-denormals-to-zero");
  Flags.emplace_back(IsOn("-fmad") ? "-ffp-contract=fast"
                                   : "-ffp-contract=off");
  if (IsFast)
    append_values(Flags, "-fapprox-func", "-fgpu-approx-transcendentals");
  if (IsOn("-prec_div") == IsFast)
    append_values(Flags, "-mllvm",
                  IsFast ? "-nvptx-prec-divf32=2" : "-nvptx-prec-divf32=1");
}

// One source may be compiled twice for a program, but not by one command.
static std::string idOf(const NvccCommand &Command, StringRef RealSource) {
  std::string All = RealSource.str();
  for (const NvccArgument &Argument : Command.Arguments)
    All += '\0' + join(Argument.Spelling, " ");
  return utohexstr(xxh3_64bits(All), /*LowerCase=*/true);
}

static PluginJob jobOf(const NvccCommand &Command, const NvccSteps &Steps,
                       StringRef RealSource) {
  PluginJob Job;
  Job.Source = RealSource;
  Job.Id = idOf(Command, RealSource);
  Job.Libdevice = Steps.Libdevice;
  Job.DeviceSymbolsFile = Steps.Output + ".symbols";
  Job.Ptxas = Steps.Ptxas;
  if (const std::vector<PtxasStep> &All = Steps.Devices[0].Assemblies;
      !All.empty())
    Job.PtxasFlags = All[0].Flags;
  Job.MakesCubin = any_of(Steps.Devices, [](const DeviceStep &Device) {
    return any_of(Device.Assemblies,
                  [](const PtxasStep &Step) { return !Step.GPU.empty(); });
  });
  Job.HasHostHalf = !Steps.HostFlags.empty();
  Job.IsRelocatable = Steps.isRelocatable();
  if (Job.IsRelocatable && Job.PtxasFlags.empty())
    Job.PtxasFlags = {"--compile-only"};
  Job.HasStaticStubs = Steps.has("--static-host-stub");
  Job.HidesDeviceEntities = Steps.has("--device-hidden-visibility");
  return Job;
}

static Words commonFlags(const ClangSetup &Setup, const NvccSteps &Steps,
                         const PluginJob &Job) {
  Words Flags{Setup.Clang, "--driver-mode=g++", "--no-default-config",
              "-fno-crash-diagnostics", "-Qunused-arguments",
              "--no-offload-new-driver",
              // A toolkit that clang found by itself would only be checked.
              "--cuda-path=/dev/null", "-nocudainc", "-nocudalib",
              "-I" + Setup.Dialect + "/dialect/wrappers",
              "-DCUDA_VERSION=" +
                  utostr(Steps.Version / 10 * 1000 + Steps.Version % 10 * 10),
              "-cuid=" + Job.Id, "-fpass-plugin=" + Setup.Plugin, "-mllvm",
              "-ptx-passes=" + Setup.Pipeline,
              // Later versions add constraints to the names of templates.
              "-fclang-abi-compat=17"};
  for (StringRef Year : {"11", "14", "17", "20"})
    if (Steps.has(("--c++" + Year).str()))
      Flags.push_back(("-std=gnu++" + Year).str());
  if (Steps.has("--pending_instantiations"))
    Flags.push_back("-ftemplate-depth=" +
                    Steps.FrontEndFlags.lookup("--pending_instantiations"));
  if (Job.IsRelocatable)
    Flags.emplace_back("-fgpu-rdc");
  addForFrontEnd(Flags, {formatv("-target-sdk-version={0}.{1}",
                                 Steps.Version / 10, Steps.Version % 10),
                         "-include", "__clang_cuda_runtime_wrapper.h",
                         "-include", Setup.Dialect + "/nvcc-dialect.h",
                         "-include", Setup.Dialect + "/dialect/AsNvcc.h"});
  return Flags;
}

// Only the plugin warns.
static void silence(Words &Flags) {
  append_values(Flags, "-Wno-everything", "-Wbackend-plugin",
                "-Wno-error=backend-plugin", "-Wfatal-errors");
}

static void addDeviceFlags(Words &Flags, const NvccSteps &Steps,
                           const DeviceStep &Device) {
  append_values(Flags, "--cuda-device-only", "--offload-arch=" + Device.GPU,
                "--cuda-feature=+ptx" + utostr(newestPTXOfCUDA(Steps.Version)),
                "-O3", "-S", "-o", Device.PTX);
  silence(Flags);
  addForFrontEnd(Flags, {"-mlink-builtin-bitcode", Steps.Libdevice});
  // Classes then have the host's layout. No arithmetic on it compiles.
  addForFrontEnd(Flags, {"-mlong-double-128"});
  addLeniency(Flags);
  addArithmetic(Flags, Steps);
  if (Steps.has("-generate-line-info"))
    Flags.emplace_back("-gline-directives-only");
}

// clang's warnings are not those that the project has been made clean of, and
// it gives them for device code too, which the host compiler never sees.
static void addHostFlags(Words &Flags, const NvccSteps &Steps, bool Warns) {
  append_values(Flags, "--cuda-host-only",
                "--offload-arch=" + Steps.Devices.back().GPU, "-c", "-o",
                Steps.Output);
  addForFrontEnd(Flags, {"-fcuda-include-gpubinary", Steps.Fatbin});
  if (!Warns)
    return silence(Flags);
  // Most of these are errors to clang, and nothing to nvcc.
  append_values(Flags, "-Wno-unknown-warning-option", "-Wno-unknown-pragmas",
                "-Wno-c++11-narrowing", "-Wno-register",
                "-Wno-missing-template-arg-list-after-template-kw",
                "-Wno-reserved-user-defined-literal");
}

Expected<ClangCommands> ClangCommands::translate(const ClangSetup &Setup,
                                                 const NvccCommand &Command,
                                                 const NvccSteps &Steps,
                                                 StringRef Source) {
  if (Steps.Version < 120)
    return createStringError("CUDA is older than 12.0");
  if (Steps.has("-fast-math") &&
      Steps.FrontEndFlags.lookup("-prec_sqrt") == "1")
    return createStringError("clang has no fast math with exact square roots");
  if (Steps.has("--c++03"))
    return createStringError("the dialect needs C++11");
  // nvcc could not read it again if it were a pipe.
  SmallString<128> Real;
  if (sys::fs::real_path(Source, Real) || !sys::fs::is_regular_file(Real))
    return createStringError("it is not a regular file");
  Expected<PassFlags> Defaults =
      defaultsOf(Steps.HostCompiler, Steps.Devices[0].PreprocessorFlags);
  if (!Defaults)
    return Defaults.takeError();

  ClangCommands All;
  All.Job = jobOf(Command, Steps, Real);
  All.HasUniqueSymbols = Defaults->HasUniqueSymbols;
  Words Common = commonFlags(Setup, Steps, All.Job);
  append_range(Common, Defaults->BothSides);
  auto Begin = [&](const Words &Given, bool IsHost, Words &Line) -> Error {
    Expected<PassFlags> Own = translateHostFlags(Given, Steps.Headers);
    if (!Own)
      return Own.takeError();
    // Only clang's headers need the version.
    All.Job.LateMacros =
        "#undef CUDA_VERSION\n" + Defaults->LateMacros + Own->LateMacros;
    Line = Common;
    append_range(Line, Own->BothSides);
    for (const std::string &Header : Own->Includes)
      addForFrontEnd(Line, {"-include", Header});
    if (IsHost) {
      Line.emplace_back("-fno-strict-return");
      append_range(Line,
                   concat<std::string>(Defaults->HostOnly, Own->HostOnly));
    }
    // A name that begins with @ would be a file of flags.
    append_values(Line, "-x", "cuda",
                  (Source.starts_with("@") ? "./" : "") + Source.str());
    return Error::success();
  };
  for (const DeviceStep &Device : Steps.Devices) {
    Words &Line = All.Devices.emplace_back();
    if (Error E = Begin(Device.PreprocessorFlags, /*IsHost=*/false, Line))
      return E;
    addDeviceFlags(Line, Steps, Device);
  }
  if (Steps.HostFlags.empty())
    return All;
  if (Error E = Begin(Steps.HostFlags, /*IsHost=*/true, All.Host))
    return E;
  addHostFlags(All.Host, Steps, Setup.Warns);
  return All;
}

} // namespace nvptx_passes
