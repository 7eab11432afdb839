// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From sm_70 on, bits 9 to 11 of an instruction say whether it has a constant
// operand, bits 54 to 58 name the bank, and the offset lies below them. The
// address of a variable is read directly, and that of a function in two steps:
//
//   LDC.64 R6, c[0x4][0x10]           MOV R0, 0x40
//                                     LDC.64 R6, c[0x4][R0]

#include "Binary/Folding/ConstantReads.h"

#include "Binary/Object/Bytes.h"
#include "llvm/ADT/STLExtras.h"
#include <array>
#include <bitset>

using namespace llvm;

namespace nvptx_passes {

namespace {
enum MachineOpcode : unsigned {
  MoveImmediate = 0x802,
  BlockBarrier = 0xb1d,
  LoadConstant = 0xb82,
  LoadUniform = 0xab9,
  LoadUniformIndexed = 0xabb,
  /// From sm_100 on, in place of the two above.
  LoadUniformWide = 0x7ac,
};
} // namespace

static constexpr unsigned NoRegister = 0xff;

// Before the parameters, bank 0 has what the driver tells a kernel. That
// includes the generic address of bank 3, which these words are not.
static bool isPlainWordOfDriver(uint32_t Offset, PTXTarget Target) {
  // The address of a cooperative grid's barrier.
  uint32_t Barrier = Target.SM >= 100 ? 0x254 : Target.SM >= 90 ? 0x44 : 0x8c;
  if (Offset - Barrier < sizeof(uint64_t))
    return true;
  // The window of local memory; then how memory is cached, block and grid.
  if (Target.SM >= 100)
    return Offset - 0x2f8 < sizeof(uint64_t) || Offset >= 0x358;
  // Block, grid, the windows of shared and local memory, and two sizes.
  constexpr uint32_t EndOfLaunch = 0x30;
  uint32_t Descriptor = Target.SM >= 90 ? 0x208 : 0x118,
           Parameters = Target.SM >= 90 ? 0x210 : 0x160;
  return Offset < EndOfLaunch || Offset >= Parameters ||
         (Target.SM >= 80 && Offset - Descriptor < sizeof(uint64_t));
}

ConstantReads ConstantReads::of(StringRef Code, PTXTarget Target) {
  if (!Target.hasWideInstructions() || !Target.hasVerifiedCubins())
    return {true, true};
  constexpr unsigned UserBank = 3, AddressBank = 4, SizeOf64Bits = 5;
  ConstantReads Reads;
  std::array<std::optional<SlotRead>, 256> LastMoveTo;
  for (size_t At = 0; At < Code.size(); At += 16) {
    auto Low = readAt<uint64_t>(Code, At);
    unsigned Opcode = Low & 0xfff, Form = Opcode >> 9, Bank = (Low >> 54) & 31;
    if (Opcode == MoveImmediate)
      LastMoveTo[uint8_t(Low >> 16)] = {At, 32, uint32_t(Low >> 32), true};
    if ((Form != 3 && Form != 5) || Opcode == BlockBarrier)
      continue;
    bool IsWide = Opcode == LoadUniformWide && Target.loadsAllConstants(),
         IsLoad = IsWide || Opcode == LoadConstant || Opcode == LoadUniform ||
                  Opcode == LoadUniformIndexed,
         IsRead = IsLoad || !Target.loadsAllConstants();
    unsigned Shift = IsWide ? 37 : 38;
    uint32_t Offset = (Low & ((uint64_t(1) << 54) - 1)) >> Shift;
    Reads.MayReadVariables |=
        Bank == UserBank ||
        (Bank == 0 && IsRead && !isPlainWordOfDriver(Offset, Target));
    if (Bank != AddressBank)
      continue;

    unsigned Index =
        IsLoad && Opcode != LoadUniform ? uint8_t(Low >> 24) : NoRegister;
    bool ReadsTwoSlots =
        IsLoad && ((readAt<uint64_t>(Code, At + 8) >> 9) & 7) > SizeOf64Bits;
    std::optional<SlotRead> Read;
    if (Index == NoRegister && Opcode != LoadUniformIndexed)
      Read = {At, Shift, Offset, false};
    else if (Opcode == LoadConstant && Offset == 0)
      Read = LastMoveTo[Index];
    if (Read && IsRead && !ReadsTwoSlots)
      Reads.Slots.push_back(*Read);
    else
      Reads.MayReadAnySlot = true;
  }
  return Reads;
}

bool leadsToDriverCall(StringRef Code, size_t At, PTXTarget Target) {
  if (!Target.hasWideInstructions() || !Target.hasVerifiedCubins())
    return false;
  // These opcodes are without the bits that give the form of the operands.
  constexpr unsigned AbsoluteCall = 0x143;
  // CALL.REL, BRA, BRX, EXIT and RET.
  static constexpr unsigned Branches[] = {0x144, 0x147, 0x149, 0x14d, 0x150};
  // ISETP, UISETP, ST, STG, and the atomics and reductions.
  static constexpr unsigned Uses[] = {0x00c, 0x08c, 0x185, 0x186, 0x18a, 0x18b,
                                      0x18c, 0x18d, 0x18e, 0x1a6, 0x1a8, 0x1a9};
  constexpr size_t Reach = 4096;
  // Any field that could name a register is taken to, of whichever kind.
  std::bitset<257> HoldsAddress;
  for (size_t Next = At; Next < std::min(Code.size(), At + Reach); Next += 16) {
    unsigned Opcode = readAt<uint16_t>(Code, Next) & 0x1ff;
    if (Opcode == AbsoluteCall || is_contained(Branches, Opcode))
      return Opcode == AbsoluteCall;
    if (Next != At && none_of(std::array{3, 4, 8}, [&](size_t Field) {
          return HoldsAddress[readAt<uint8_t>(Code, Next + Field)];
        }))
      continue;
    if (is_contained(Uses, Opcode))
      return false;
    auto Result = readAt<uint8_t>(Code, Next + 2);
    HoldsAddress.set(Result).set(Result + 1).reset(NoRegister);
  }
  return false;
}

} // namespace nvptx_passes
