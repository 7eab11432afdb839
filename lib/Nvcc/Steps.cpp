// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads `nvcc --dryrun`, so that its defaults, its choice of a host compiler
// and the toolkit's layout need no copy here. Assumes the steps of CUDA 12 and
// 13; a step or a flag of cicc that is not known leaves the file to nvcc.
//
// nvcc prints its steps for a shell, and quotes them badly. So it is shown a
// placeholder for each name and macro of the user's, which is then replaced.

#include "Nvcc/Steps.h"

#include "Nvcc/Run.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace nvptx_passes {

// Those that are translated or mean nothing to clang. One that ends in a space
// takes the next word, and one that ends in = has its value attached.
static constexpr StringLiteral CiccFlags[] = {
    "-arch ", "-o ", "--c++03", "--c++11", "--c++14", "--c++17", "--c++20",
    "-ftz=", "-prec_div=", "-prec_sqrt=", "-fmad=", "-fast-math",
    "--gen_div_approx_ftz", "--gen_div_approx_no_ftz", "-generate-line-info",
    "--device-c", "--static-host-stub", "--host-stub-linkage-explicit",
    "--device-hidden-visibility", "--pending_instantiations=",
    // clang has these from the host compiler, the macros or ptxas.
    "-m64", "--gnu_version=", "--clang", "--clang_version=", "--unsigned_chars",
    "--unsigned_wchar_t", "--unicode_source_kind=", "--arm_cpu",
    "--allow_managed", "--extended-lambda", "--relaxed_constexpr",
    "--no_host_device_initializer_list", "--no_host_device_move_forward",
    "-maxreg ", "-split-compile ",
    // Hints.
    "-jump-table-density=", "-extra-device-vectorization", "-O3", "-tused",
    "--no-version-ident", "--frandom-seed ",
    // Messages.
    "-w", "--display_error_number", "--no_display_error_number",
    "--promote_warnings", "--brief_diagnostics",
    "--context_limit=", "--diag_suppress ", "--diag_suppress=", "--diag_warn ",
    "--diag_warn=", "--diag_warning ", "--diag_warning=", "--diag_error ",
    "--diag_error=",
    // Files for nvcc's other steps.
    "--orig_src_file_name ", "--orig_src_path_name ", "--include_file_name ",
    "--gen_module_id_file", "--module_id_file_name ", "--gen_c_file_name ",
    "--stub_file_name ", "--gen_device_file_name "};

namespace {

class DryRun {
public:
  DryRun(StringRef Source, StringRef Folder)
      : Folder(Folder), Input((Folder + "/source.cu").str()), Source(Source) {
    Steps.Output = (Folder + "/output").str();
  }

  Words arguments(const NvccCommand &Command);
  Expected<NvccSteps> read(StringRef Printed);

private:
  static constexpr StringLiteral Placeholder = "nvcc_clang_text_";

  Words split(StringRef Line) const;
  Expected<std::string> locate(StringRef Program) const;
  Error readStep(ArrayRef<std::string> Step);
  Error readPreprocessor(ArrayRef<std::string> Step);
  Error readCicc(ArrayRef<std::string> Arguments);
  Error readPtxas(ArrayRef<std::string> Arguments);
  Error readFatbinary(ArrayRef<std::string> Arguments);

  StringRef Folder;
  std::string Input;
  StringRef Source;
  Words Texts;
  StringMap<std::string> Variables;
  /// The flags of the step that writes each preprocessed file.
  StringMap<Words> Preprocessed;
  NvccSteps Steps;
};

} // namespace

Words DryRun::arguments(const NvccCommand &Command) {
  Words All{"--dryrun", "--keep", "--keep-dir", Folder.str(),
            Input,      "-o",     Steps.Output};
  if (!Command.lastPhase())
    All.emplace_back("-c");
  for (const NvccArgument &Argument : Command.Arguments) {
    auto Is = [&](NvccOption::HandlingT Handling) {
      return Argument.Option && Argument.Option->Handling == Handling;
    };
    if (Is(NvccOption::Text))
      for (const std::string &Item : Argument.items().value_or(Words())) {
        All.push_back(("--" + Argument.Option->Name + "=" + Placeholder +
                       Twine(Texts.size()))
                          .str());
        Texts.push_back(Item);
      }
    else if (Is(NvccOption::Own)
                 ? Command.lastPhase() &&
                       Argument.isOneOf({"compile", "device-c", "device-w",
                                         "ptx", "cubin", "fatbin", "link",
                                         "lib", "run"})
                 : !Argument.isInput() &&
                       !Argument.isOneOf({"objdir-as-tempdir"}))
      append_range(All, Argument.Spelling);
  }
  return All;
}

Words DryRun::split(StringRef Line) const {
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(Line, Strings, Tokens);
  Words All;
  for (StringRef Token : Tokens) {
    auto [Before, Number] = Token.split(Placeholder);
    size_t Index = 0;
    bool IsText = to_integer(Number, Index) && Index < Texts.size();
    All.push_back(IsText ? Before.str() + Texts[Index] : Token.str());
  }
  return All;
}

Expected<std::string> DryRun::locate(StringRef Program) const {
  std::string Path = Variables.lookup("PATH");
  ErrorOr<std::string> Found =
      sys::findProgramByName(Program, to_vector(llvm::split(Path, ':')));
  if (!Found)
    return createStringError("'" + Program + "' is not found");
  return *Found;
}

Error DryRun::readPreprocessor(ArrayRef<std::string> Step) {
  if (Step.size() < 5 || Step.end()[-3] != Input || Step.end()[-2] != "-o")
    return createStringError("nvcc preprocesses in a way that is not known");
  Words &Flags = Preprocessed[Step.back()];
  Flags = Step.drop_front().drop_back(3);
  unsigned Major = 0, Minor = 0;
  for (StringRef Flag : Flags)
    if (Flag.consume_front("-D__CUDACC_VER_MAJOR__="))
      to_integer(Flag, Major);
    else if (Flag.consume_front("-D__CUDACC_VER_MINOR__="))
      to_integer(Flag, Minor);
  Steps.Version = 10 * Major + Minor;
  return locate(Step[0]).moveInto(Steps.HostCompiler);
}

Error DryRun::readCicc(ArrayRef<std::string> Arguments) {
  DeviceStep &Device = Steps.Devices.emplace_back();
  for (size_t At = 0; At != Arguments.size(); ++At) {
    StringRef Word = Arguments[At];
    auto [Name, Value] = Word.split('=');
    if (Preprocessed.contains(Word))
      Device.PreprocessorFlags = Preprocessed[Word];
    else if (is_contained(CiccFlags, Word.str() + " ") &&
             At + 1 != Arguments.size())
      Steps.FrontEndFlags[Word] = Arguments[++At];
    else if (is_contained(CiccFlags, Word.take_front(Name.size() + 1)))
      Steps.FrontEndFlags[Name] = Value;
    else
      return createStringError("clang has nothing like cicc's '" + Word + "'");
  }
  Device.GPU =
      ("sm_" + StringRef(Steps.FrontEndFlags["-arch"]).split('_').second).str();
  Device.PTX = Steps.FrontEndFlags["-o"];
  return Error::success();
}

Error DryRun::readPtxas(ArrayRef<std::string> Arguments) {
  auto Device = find_if(Steps.Devices, [&](const DeviceStep &D) {
    return is_contained(Arguments, D.PTX);
  });
  if (Device == Steps.Devices.end())
    return createStringError("nvcc assembles a file that is not known");
  PtxasStep &Step = Device->Assemblies.emplace_back();
  Step.Arguments = Arguments;
  for (size_t At = 0; At != Arguments.size(); ++At)
    if (StringRef Word = Arguments[At]; Word.consume_front("-arch="))
      Step.GPU = Word.starts_with("sm_") ? Word : "";
    else if (Word == "-o" && At + 1 != Arguments.size())
      Step.Cubin = Arguments[++At];
    else if (Word != Device->PTX)
      Step.Flags.emplace_back(Word);
  return Error::success();
}

Error DryRun::readFatbinary(ArrayRef<std::string> Arguments) {
  if (Error E = locate("fatbinary").moveInto(Steps.Fatbinary.emplace_back()))
    return E;
  for (StringRef Word : Arguments) {
    if (Word.starts_with("--create="))
      Steps.Fatbin = Word.split('=').second;
    if (Word.starts_with("--ident="))
      Steps.Fatbinary.push_back(("--ident=" + Source).str());
    else if (!Word.starts_with("--embedded-fatbin="))
      Steps.Fatbinary.emplace_back(Word);
  }
  return Error::success();
}

Error DryRun::readStep(ArrayRef<std::string> Step) {
  StringRef Program = sys::path::filename(Step[0]);
  if (Program == "cicc")
    return readCicc(Step.drop_front());
  if (Program == "ptxas")
    return readPtxas(Step.drop_front());
  if (Program == "fatbinary")
    return readFatbinary(Step.drop_front());
  if (Program == "cudafe++")
    Steps.HostFlags = Preprocessed.lookup(Step.back());
  else if (is_contained(Step, "-E"))
    return readPreprocessor(Step);
  else if (Program != "rm" && Step.back() != Steps.Output)
    return createStringError("nvcc would run '" + Program + "'");
  return Error::success();
}

Expected<NvccSteps> DryRun::read(StringRef Printed) {
  for (StringRef Line : llvm::split(Printed, '\n')) {
    bool IsStep = Line.consume_front("#$ ");
    auto [Name, Value] = Line.split('=');
    if (Line.trim().empty())
      continue;
    if (!IsStep)
      Steps.Messages += Line.str() + '\n';
    else if (all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }))
      Variables[Name] = Value;
    else if (Error E = readStep(split(Line)))
      return E;
  }
  if (Steps.Devices.empty())
    return createStringError("nvcc would compile no device code");
  if (Words Includes = split(Variables["INCLUDES"]); !Includes.empty())
    Steps.Headers = StringRef(Includes[0]).substr(2);
  Steps.Libdevice = Variables["NVVMIR_LIBRARY_DIR"] + "/libdevice.10.bc";
  if (Error E = locate("ptxas").moveInto(Steps.Ptxas))
    return E;
  return std::move(Steps);
}

Expected<NvccSteps> NvccSteps::ask(StringRef Nvcc, const NvccCommand &Command,
                                   StringRef Source, StringRef Folder) {
  DryRun Run(Source, Folder);
  Words Line = nvccWithoutVariables(Nvcc);
  append_range(Line, Run.arguments(Command));
  Expected<std::string> Printed = runStep(Line);
  if (!Printed)
    return Printed.takeError();
  Expected<NvccSteps> Steps = Run.read(*Printed);
  // nvcc has options that it does not list, and so would not forward.
  for (const NvccArgument &Argument : Command.Arguments)
    if (Steps && !Argument.Option && !Argument.isInput() &&
        !is_contained(Steps->Devices[0].PreprocessorFlags, Argument.Value))
      return createStringError("'" + Argument.Value +
                               "' is not a known option");
  return Steps;
}

} // namespace nvptx_passes
