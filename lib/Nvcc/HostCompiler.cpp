// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Only flags that mean the same to gcc and clang are passed on. That leaves out
// those whose runtime differs, such as OpenMP, the sanitizers and coverage, and
// LTO, whose objects differ.

#include "Nvcc/HostCompiler.h"

#include "Nvcc/Run.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace nvptx_passes {

namespace {
enum class Reach {
  BothSides,
  HostOnly,
  /// It chooses the standard library, so the host compiler is asked with it.
  Library,
  Nothing,
};
} // namespace

// The first that matches holds.
static constexpr std::pair<StringLiteral, Reach> KnownFlags[] = {
    {"--sysroot=.*|-stdlib=.*|--gcc-(toolchain|install-dir)=.*|--target=.*|"
     "-nostdinc(\\+\\+)?",
     Reach::Library},
    {"-E|-pipe|-fpermissive|-f(message-length|max-errors|random-seed)=.*|"
     "-f(no-)?diagnostics-.*|-fno-(gnu-unique|merge-constants)|-Wl,.*|-[lL].+|"
     "-rdynamic|-shared|-(no-)?pie|-static(-lib.*)?|-fuse-ld=.*",
     Reach::Nothing},
    {"-O([0-3sgz]|fast)?|-g([0-3]|gdb[0-3]?|dwarf(-[2-5])?|z)?|-w|"
     "-pedantic(-errors)?|-W[^,]*|-mcmodel=.*|-m(no-)?omit-leaf-frame-pointer|"
     "-f(no-)?(pic|PIC|pie|PIE|plt|common|inline|semantic-interposition|"
     "visibility=.*|visibility-inlines-hidden|stack-protector(-strong|-all)?|"
     "stack-clash-protection|cf-protection(=.*)?|omit-frame-pointer|"
     "(function|data)-sections|(asynchronous-)?unwind-tables|"
     "strict-(aliasing|overflow)|wrapv|delete-null-pointer-checks|fast-math|"
     "math-errno|(trapping|rounding|unsafe)-math(-optimizations)?|"
     "finite-math-only|fp-contract=.*|unroll-loops|tree-vectorize|"
     "builtin(-.*)?|threadsafe-statics)",
     Reach::HostOnly},
    {"-std=.*|-pthread|-m(64|arch=.*|tune=.*|cpu=.*)|"
     "-m(no-)?(s?sse|avx|amx|fma|f16c|bmi|popcnt|lzcnt|aes|pclmul|cx16).*|"
     "-f(no-)?(exceptions|rtti|operator-names|char8_t|"
     "sized-deallocation)|-f(template|constexpr)-depth[-=].*|"
     "-f(file|macro|debug)-prefix-map=.*",
     Reach::BothSides},
};

static std::optional<Reach> reachOf(StringRef Flag) {
  static const std::vector<Regex> Patterns = [] {
    std::vector<Regex> All;
    for (StringRef Pattern : make_first_range(KnownFlags))
      All.emplace_back(("^(" + Pattern + ")$").str());
    return All;
  }();
  for (auto [Pattern, Known] : zip_equal(Patterns, KnownFlags))
    if (Pattern.match(Flag))
      return Known.second;
  return std::nullopt;
}

// Takes a flag with a value off Given, which may be one word or two.
static std::optional<std::pair<StringRef, StringRef>>
takeFlagWithValue(ArrayRef<std::string> &Given) {
  for (StringRef Name : {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter",
                         "-include", "-x"}) {
    StringRef Value = Given[0];
    if (!Value.consume_front(Name) || (Value.empty() && Given.size() < 2))
      continue;
    Given = Given.drop_front();
    if (Value.empty()) {
      Value = Given[0];
      Given = Given.drop_front();
    }
    return {{Name, Value}};
  }
  return std::nullopt;
}

static void addMacro(PassFlags &Flags, bool Defines, StringRef Macro) {
  auto [Name, Text] = Macro.split('=');
  // The others must come early. Without __CUDACC_RDC__, for example, CUDA's
  // headers make the device's cudaMalloc a function that only fails.
  if (Name.starts_with("__NVCC") ||
      is_contained({"__CUDACC__", "__CUDACC_EXTENDED_LAMBDA__", "CUDA_VERSION"},
                   Name)) {
    Flags.LateMacros += ("#undef " + Name + "\n").str();
    if (Defines)
      Flags.LateMacros +=
          ("#define " + Name + " " + (Name == Macro ? "1" : Text) + "\n").str();
    return;
  }
  // clang has its own idea of these.
  if (Name.starts_with("__CUDA_ARCH"))
    append_values(Flags.BothSides, "-U", Name.str());
  append_values(Flags.BothSides, Defines ? "-D" : "-U", Macro.str());
  if (Defines && Name == "CUDA_API_PER_THREAD_DEFAULT_STREAM")
    append_values(Flags.BothSides, "-Xclang",
                  "-fgpu-default-stream=per-thread");
}

Expected<PassFlags> translateHostFlags(ArrayRef<std::string> Given,
                                       StringRef Headers) {
  PassFlags Flags;
  while (!Given.empty()) {
    if (auto Flag = takeFlagWithValue(Given)) {
      auto [Name, Value] = *Flag;
      if (Name == "-D" || Name == "-U")
        addMacro(Flags, Name == "-D", Value);
      else if (Name == "-include")
        Flags.Includes.emplace_back(Value);
      else if (Name != "-x")
        append_values(Flags.BothSides,
                      Value == Headers ? "-isystem" : Name.str(), Value.str());
      continue;
    }
    std::optional<Reach> Where = reachOf(Given[0]);
    if (!Where)
      return createStringError("the host compiler's flag '" + Given[0] +
                               "' is not translated");
    if (Where == Reach::BothSides || Where == Reach::HostOnly)
      (Where == Reach::HostOnly ? Flags.HostOnly : Flags.BothSides)
          .push_back(Given[0]);
    Given = Given.drop_front();
  }
  return Flags;
}

// clang's own headers take the place of the compiler's, between those of C++
// and those of C. The compiler's come last, for omp.h and the like.
static void addSearchPath(Words &Flags, StringRef List) {
  SmallVector<StringRef> Folders;
  List.split(Folders, '\n', -1, /*KeepEmpty=*/false);
  std::string Own;
  Flags.emplace_back("-nostdlibinc");
  for (StringRef Folder : Folders) {
    Folder = Folder.drop_front();
    if (Own.empty() && sys::fs::exists(Folder + "/stdarg.h"))
      Own = Folder;
    else
      append_values(Flags, Own.empty() ? "-stdlib++-isystem" : "-idirafter",
                    Folder.str());
  }
  if (!Own.empty())
    append_values(Flags, "-idirafter", Own);
}

Expected<PassFlags> defaultsOf(StringRef Compiler,
                               ArrayRef<std::string> Given) {
  Words Command{Compiler.str(), "-E", "-v", "-dM", "-x", "c++", "/dev/null"};
  StringRef Level = "0";
  for (StringRef Flag : Given) {
    if (Flag.starts_with("-O"))
      Level = Flag.drop_front(2);
    if (Flag.starts_with("-O") || Flag.ends_with("fast-math") ||
        reachOf(Flag) == Reach::Library)
      Command.emplace_back(Flag);
  }
  // In any other language, gcc translates the lines that are read here. It
  // would list the folders of CPATH, which are not the system's, with its own.
  Command.insert(Command.begin(), {"/usr/bin/env", "-u", "CPATH", "LC_ALL=C"});
  Expected<std::string> Printed = runStep(Command);
  if (!Printed)
    return Printed.takeError();
  auto Between = [&](StringRef Start, StringRef End) {
    return StringRef(*Printed).split(Start).second.split(End).first;
  };
  StringRef Target = Between("\nTarget: ", "\n"),
            Folders = Between("<...> search starts here:\n", "End of search");
  if (Target.empty() || Folders.empty())
    return createStringError("'" + Compiler + "' is neither gcc nor clang");

  PassFlags Flags;
  Flags.BothSides = {("--target=" + Target).str()};
  addSearchPath(Flags.BothSides, Folders);
  auto Defines = [&](StringRef Macro) {
    return StringRef(*Printed).contains(("#define " + Macro).str());
  };
  // With nvcc, both sides see what the host's flags define.
  for (StringRef Macro : {"__OPTIMIZE__ ", "__FAST_MATH__ "})
    Flags.LateMacros += ("#undef " + Macro + "\n" +
                         (Defines(Macro) ? "#define " + Macro + "1\n" : ""))
                            .str();
  bool IsGcc = !Defines("__clang__ ");
  Flags.HasUniqueSymbols = IsGcc && !is_contained(Given, "-fno-gnu-unique");
  StringRef Fusing = !IsGcc                                     ? "on"
                     : is_contained({"0", "", "1", "g"}, Level) ? "off"
                                                                : "fast";
  Flags.HostOnly.push_back(("-ffp-contract=" + Fusing).str());
  static constexpr std::pair<StringLiteral, StringLiteral> Hardening[] = {
      {"__PIE__ ", "-fPIE"},
      {"__SSP_STRONG__ ", "-fstack-protector-strong"},
      {"__CET__ 3", "-fcf-protection"}};
  for (auto [Macro, Flag] : Hardening)
    if (Defines(Macro))
      Flags.HostOnly.emplace_back(Flag);
  if (StringRef Checks = Between("#define _FORTIFY_SOURCE ", "\n");
      !Checks.empty() && none_of(Given, [](StringRef Flag) {
        return Flag.contains("_FORTIFY_SOURCE");
      }))
    Flags.HostOnly.push_back(("-D_FORTIFY_SOURCE=" + Checks).str());
  return Flags;
}

} // namespace nvptx_passes
