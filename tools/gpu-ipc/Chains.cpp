// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the PTX of the timed kernel.

#include "Chains.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

std::string Chains::opcode() const {
  if (Type == "i32")
    return StringSwitch<const char *>(Op)
        .Case("add", "add.s32")
        .Case("mul", "mul.lo.s32")
        .Case("fma", "mad.lo.s32")
        .Case("add.sat", "add.sat.s32")
        .Case("fma.sat", "mad.hi.sat.s32")
        .Default("");
  auto [Base, Saturation] = Op.split('.');
  if (!Saturation.empty() && Type == "f64")
    return "";
  return (Base + (Saturation.empty() ? ".rn." : ".rn.sat.") + Type).str();
}

unsigned Chains::perRound() const { return Length / (2 * ILP) * (2 * ILP); }

std::string Chains::ptx() const {
  bool IsInteger = Type == "i32";
  unsigned Bits = Type == "f64" ? 64 : 32,
           Registers = IsInteger ? 2 * ILP : ILP;
  std::string Text;
  raw_string_ostream OS(Text);
  OS << ".version 6.3\n.target sm_53\n.address_size 64\n"
        ".visible .entry chains(.param .u64 times, .param .u32 rounds, .param "
        ".u64 a, .param .u64 b) {\n"
     << formatv(".reg .b{0} %x<{1}>, %a, %b;\n", Bits, Registers)
     << ".reg .b64 %out, %start, %stop, %wide;\n.reg .b32 %n, %tid32, %warp, "
        "%t;\n.reg .pred %more;\n"
     << formatv("ld.param.b{0} %a, [a];\nld.param.b{0} %b, [b];\n", Bits)
     << "ld.param.u32 %n, [rounds];\nmov.u32 %tid32, %tid.x;\n"
     // As plain parameters, ptxas might load the operands again in each round.
     << formatv("cvt.u{0}.u32 %x0, %tid32;\nxor.b{0} %a, %a, %x0;\nxor.b{0} "
                "%b, %b, %x0;\n",
                Bits);
  for (unsigned I = 0; I != Registers; ++I)
    OS << formatv("add.u32 %t, %tid32, {0};\ncvt.u{1}.u32 %x{0}, %t;\n", I,
                  Bits);
  OS << "bar.sync 0;\nmov.u64 %start, %clock64;\nloop:\n.pragma "
        "\"nounroll\";\n";
  for (unsigned I = 0; I != perRound(); ++I) {
    // ptxas would fold integer steps by a fixed operand, so each such chain has
    // two registers that take turns.
    unsigned Chain = I % ILP, Turn = IsInteger ? I / ILP % 2 : 0;
    std::string Operand =
        IsInteger ? "%x" + std::to_string(Chain + (1 - Turn) * ILP) : "%a";
    OS << formatv("{0} %x{1}, %x{1}, {2}{3};\n", opcode(), Chain + Turn * ILP,
                  Operand, Op.starts_with("fma") ? ", %b" : "");
  }
  OS << "sub.u32 %n, %n, 1;\nsetp.ne.u32 %more, %n, 0;\n@%more bra.uni "
        "loop;\nmov.u64 %stop, %clock64;\n";
  for (unsigned I = 1; I != Registers; ++I)
    OS << formatv("xor.b{0} %x0, %x0, %x{1};\n", Bits, I);
  OS << "mov.u32 %warp, %ctaid.x;\nmov.u32 %t, %ntid.x;\nmad.lo.u32 %warp, "
        "%warp, %t, %tid32;\nshr.u32 %warp, %warp, 5;\n"
        "ld.param.u64 %out, [times];\nmad.wide.u32 %out, %warp, 32, %out;\n"
        "mov.u32 %t, %smid;\ncvt.u64.u32 %wide, %t;\n"
        "st.u64 [%out], %wide;\nst.u64 [%out+8], %start;\nst.u64 [%out+16], "
        "%stop;\n"
     << formatv("st.b{0} [%out+24], %x0;\nret;\n", Bits) << "}\n";
  return Text;
}

std::optional<double> Chains::peak(unsigned SM) const {
  // Results per cycle and SM; an f16x2 instruction gives two.
  struct Row {
    unsigned SM, F32, F64, F16, I32;
  };
  static constexpr Row Rows[] = {{70, 64, 32, 128, 64}, {75, 64, 2, 128, 64},
                                 {80, 64, 32, 256, 64}, {86, 128, 2, 128, 64},
                                 {89, 128, 2, 128, 64}, {90, 128, 64, 256, 64}};
  const Row *Found = find_if(Rows, [&](const Row &R) { return R.SM == SM; });
  // ptxas makes several instructions of a saturating integer one.
  if (Found == std::end(Rows) || (Type == "i32" && Op.ends_with(".sat")))
    return std::nullopt;
  // It also does half of the additions as multiply-adds, in another pipe.
  if (Type == "i32" && Op == "add")
    return 2.0 * Found->I32 / 32;
  return (Type == "f32"     ? Found->F32
          : Type == "f64"   ? Found->F64
          : Type == "f16x2" ? Found->F16 / 2.0
                            : Found->I32) /
         32;
}

} // namespace nvptx_passes
