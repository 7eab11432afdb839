// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// nvptx-passes.h lists the names.

#include "Compiler/Entry/Library/COptions.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace nvptx_passes {

static bool readChoice(StringRef Value, StringRef No, StringRef Yes,
                       bool &Out) {
  Out = Value == Yes;
  return Out || Value == No;
}

// False for a name or a value that is not known.
static bool readOption(StringRef Name, StringRef Value, COptions &Out) {
  if (Name == "opt-level")
    return !Value.getAsInteger(10, Out.OptLevel);
  if (Name == "fma")
    return readChoice(Value, "0", "1", Out.Contract.emplace());
  if (bool *Flag = StringSwitch<bool *>(Name)
                       .Case("optimize", &Out.Optimize)
                       .Case("ftz", &Out.FlushDenormals)
                       .Case("prec-div", &Out.PreciseDivision)
                       .Case("prec-sqrt", &Out.PreciseSquareRoots)
                       .Case("nvvm-ir", &Out.IsNvvmIR)
                       .Case("remarks", &Out.KeepRemarks)
                       .Case("keep-ir", &Out.KeepIR)
                       .Case("trusted", &Out.IsTrusted)
                       .Case("catch-fatal-errors", &Out.CatchFatalErrors)
                       .Default(nullptr))
    return readChoice(Value, "0", "1", *Flag);
  if (Name == "output")
    return readChoice(Value, "ptx", "cubin", Out.Assemble);
  if (Name == "unresolved")
    return readChoice(Value, "warn", "error", Out.MustResolve);
  std::string *Text = Name == "cpu"          ? &Out.CPU
                      : Name == "features"   ? &Out.Features
                      : Name == "passes"     ? &Out.Passes
                      : Name == "libdevice"  ? &Out.Libdevice
                      : Name == "ptxas"      ? &Out.Ptxas
                      : Name == "ptxas-flag" ? &Out.PtxasFlags.emplace_back()
                                             : nullptr;
  if (Text)
    *Text = Value;
  return Text;
}

Expected<COptions> parseOptions(ArrayRef<const char *> Texts) {
  COptions Options;
  Options.CPU.clear();
  for (const char *Given : Texts)
    if (StringRef Text = Given ? Given : "";
        !Text.contains('=') ||
        !readOption(Text.split('=').first, Text.split('=').second, Options))
      return createStringError("unknown option '" + Text + "'");
  if (Options.CPU.empty())
    return createStringError("an option such as 'cpu=sm_90' is needed");
  return Options;
}

} // namespace nvptx_passes
