// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end copies and fills by 8 bytes, and from 128 bytes on by single
// ones, whatever the alignment. Here the accesses are as wide as it allows.
//
//   memcpy(align 16 %to, align 16 %from, 32)   ->   2 loads of <4 x i32>,
//                                                   2 stores
//
// A few loads come before their stores, as ptxas cannot tell that it may move
// them there. That is right also if source and destination are the same.

#include "Compiler/Analysis/Memory/AddressSpaces.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/Diagnostics.h"
#include "Compiler/Rewrite/Rewrites.h"
#include "Compiler/Tune/Memory/Alignment.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
using namespace llvm;

namespace nvptx_passes {

static constexpr uint64_t WidestAccess = 16;
// In bytes and in accesses: what is loaded ahead, and what needs no loop.
static constexpr uint64_t BatchBytes = 64, BatchAccesses = 16;
static constexpr uint64_t StraightBytes = 256, StraightAccesses = 64;
// A memmove below this length is read whole, as the back end would.
static constexpr uint64_t SmallestLoopedMove = 128;

static Align multipleOf(const Value *Integer, const DataLayout &DL) {
  return Align(uint64_t(1) << std::min(
                   computeKnownBits(Integer, DL).countMinTrailingZeros(), 4U));
}

// Known bits end at an addrspacecast, though it keeps the low ones.
static Align alignmentOf(const Value *Pointer, const DataLayout &DL) {
  Align Known = multipleOf(Pointer, DL), Steps(WidestAccess);
  while (isa<GEPOperator, AddrSpaceCastOperator>(Pointer)) {
    if (auto *GEP = dyn_cast<GEPOperator>(Pointer))
      Steps = std::min(Steps, GEP->getMaxPreservedAlignment(DL));
    Pointer = cast<User>(Pointer)->getOperand(0);
  }
  return std::max(Known, std::min(Steps, multipleOf(Pointer, DL)));
}

static void setLoopOption(Instruction &Latch, StringRef Option) {
  LLVMContext &Ctx = Latch.getContext();
  Latch.setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(
          Ctx, nullptr, {}, MDNode::get(Ctx, MDString::get(Ctx, Option))));
}

namespace {

class WideCopy {
public:
  explicit WideCopy(MemIntrinsic &Call)
      : Call(Call), Copy(dyn_cast<MemTransferInst>(&Call)), B(&Call),
        Length(Call.getLength()) {
    const DataLayout &DL = Call.getDataLayout();
    ToAlign = std::max(Call.getDestAlign().valueOrOne(),
                       alignmentOf(Call.getRawDest(), DL));
    FromAlign = Copy ? std::max(Copy->getSourceAlign().valueOrOne(),
                                alignmentOf(Copy->getRawSource(), DL))
                     : ToAlign;
    Width = std::min({ToAlign.value(), FromAlign.value(), WidestAccess});
  }

  uint64_t width() const { return Width; }

  void emitWhole(uint64_t Bytes) { emitBatch(constant(0), 0, Bytes); }

  void emitUpwards() {
    narrowLength();
    uint64_t Batch = std::min(BatchBytes, BatchAccesses * Width);
    if (auto *Fixed = dyn_cast<ConstantInt>(Length)) {
      uint64_t Bytes = Fixed->getZExtValue(), Done = 0;
      if (Bytes > std::min(StraightBytes, StraightAccesses * Width)) {
        Done = alignDown(Bytes, Batch);
        emitLoop(constant(0), constant(Done), Batch);
      }
      for (; Done < Bytes; Done += Batch)
        emitBatch(constant(0), Done, std::min(Batch, Bytes - Done));
      return;
    }
    Value *Batched = roundedLength(4 * Width), *Wide = roundedLength(Width);
    emitLoop(constant(0), Batched, 4 * Width);
    emitLoop(Batched, Wide, Width);
    if (hasOddBytes())
      emitLoop(Wide, Length, 1);
  }

  void emitInSafeDirection() {
    narrowLength();
    Instruction *Up = nullptr, *Down = nullptr;
    SplitBlockAndInsertIfThenElse(
        B.CreateICmpULE(
            B.CreateAddrSpaceCast(Call.getRawDest(), B.getPtrTy()),
            B.CreateAddrSpaceCast(Copy->getRawSource(), B.getPtrTy())),
        Call.getIterator(), &Up, &Down);
    B.SetInsertPoint(Up);
    emitUpwards();
    B.SetInsertPoint(Down);
    Value *Wide = roundedLength(Width);
    if (hasOddBytes())
      emitLoop(Length, Wide, 1, /*Downwards=*/true);
    emitLoop(Wide, constant(0), Width, /*Downwards=*/true);
  }

private:
  void narrowLength() {
    if (computeKnownBits(Length, Call.getDataLayout()).countMaxActiveBits() <
        32)
      Length = B.CreateTrunc(Length, B.getInt32Ty());
  }
  Value *constant(uint64_t N) { return ConstantInt::get(Length->getType(), N); }
  Value *roundedLength(uint64_t Unit) {
    return B.CreateAnd(Length, B.CreateNot(constant(Unit - 1)));
  }
  bool hasOddBytes() const {
    return multipleOf(Length, Call.getDataLayout()) < Width;
  }

  // Lanes of 32 bits, so that the undefined lane of a vector spoils no other.
  Type *typeOf(uint64_t Bytes) {
    if (Bytes <= 4)
      return B.getIntNTy(Bytes * 8);
    return FixedVectorType::get(B.getInt32Ty(), Bytes / 4);
  }

  Value *pattern(Type *Ty) {
    Type *Lane = Ty->getScalarType();
    Value *Word = B.CreateMul(
        B.CreateZExt(cast<MemSetInst>(Call).getValue(), Lane),
        B.getInt(APInt::getSplat(Lane->getIntegerBitWidth(), APInt(8, 1))));
    auto *Vector = dyn_cast<FixedVectorType>(Ty);
    return Vector ? B.CreateVectorSplat(Vector->getNumElements(), Word) : Word;
  }

  Value *advance(Value *Pointer, Value *Offset) {
    if (auto *Fixed = dyn_cast<ConstantInt>(Offset); Fixed && Fixed->isZero())
      return Pointer;
    return B.CreateInBoundsPtrAdd(Pointer,
                                  B.CreateZExt(Offset, B.getInt64Ty()));
  }

  void keepScopes(Instruction *Access) {
    Access->copyMetadata(
        Call, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  }

  // Start is a multiple of the widest access that fits in Bytes.
  void emitBatch(Value *Start, uint64_t Offset, uint64_t Bytes) {
    uint64_t Unit = isa<Constant>(Start) ? WidestAccess : bit_floor(Bytes);
    auto AlignAt = [&](Align Base, uint64_t At) {
      return commonAlignment(std::min(Base, Align(Unit)), At);
    };
    Value *From = Copy ? advance(Copy->getRawSource(), Start) : nullptr;
    SmallVector<std::pair<uint64_t, Value *>> Pieces;
    for (uint64_t At = Offset, End = Offset + Bytes; At != End;) {
      uint64_t Size = std::min(Width, bit_floor(End - At));
      Value *Piece =
          Copy ? B.CreateAlignedLoad(typeOf(Size), advance(From, constant(At)),
                                     AlignAt(FromAlign, At))
               : pattern(typeOf(Size));
      if (Copy)
        keepScopes(cast<Instruction>(Piece));
      Pieces.emplace_back(At, Piece);
      At += Size;
    }
    Value *To = advance(Call.getRawDest(), Start);
    for (auto [At, Piece] : Pieces)
      keepScopes(B.CreateAlignedStore(Piece, advance(To, constant(At)),
                                      AlignAt(ToAlign, At)));
  }

  void emitLoop(Value *Begin, Value *End, uint64_t Step,
                bool Downwards = false) {
    Instruction *After = &*B.GetInsertPoint();
    Instruction *Back = SplitBlockAndInsertIfThen(B.CreateICmpNE(Begin, End),
                                                  After->getIterator(), false);
    BasicBlock *Body = Back->getParent();
    B.SetInsertPoint(Back);
    PHINode *At = B.CreatePHI(Length->getType(), 2);
    At->addIncoming(Begin, Body->getSinglePredecessor());
    Value *Next = Downwards ? B.CreateNUWSub(At, constant(Step))
                            : B.CreateNUWAdd(At, constant(Step));
    At->addIncoming(Next, Body);
    emitBatch(Downwards ? Next : At, 0, Step);
    Instruction *Latch =
        B.CreateCondBr(B.CreateICmpNE(Next, End), Body, After->getParent());
    // ptxas would unroll it up to 16 times, and most copies are short. One of
    // fixed length is left to ptxas, but not to a second run of our rewrites.
    setLoopOption(*Latch, isa<Constant>(Length)
                              ? "llvm.loop.unroll.runtime.disable"
                              : "llvm.loop.unroll.disable");
    Back->eraseFromParent();
    B.SetInsertPoint(After);
  }

  MemIntrinsic &Call;
  MemTransferInst *Copy;
  IRBuilder<> B;
  Value *Length;
  Align ToAlign, FromAlign;
  uint64_t Width;
};

} // namespace

static bool expand(MemIntrinsic &Call, bool InKernel) {
  auto *Fixed = dyn_cast<ConstantInt>(Call.getLength());
  // A path that is never taken can have a length of -1.
  if (Fixed && !Fixed->getValue().isIntN(32))
    return false;
  WideCopy Wide(Call);
  if (!Fixed && Wide.width() == 1) {
    remarkMissed(TunePassName, "BytewiseCopy", Call,
                 {"a copy or fill in ", named("Function", *Call.getFunction()),
                  " goes byte by byte: its alignment is not known"});
    return false;
  }
  auto *Move = dyn_cast<MemMoveInst>(&Call);
  if (!Move) {
    Wide.emitUpwards();
  } else if (Fixed && Fixed->getZExtValue() < SmallestLoopedMove) {
    Wide.emitWhole(Fixed->getZExtValue());
  } else {
    // Only addresses of one space are sure to stay comparable.
    unsigned Space = provenSpaceOf(Move->getRawDest(), InKernel);
    if (Space == GenericSpace ||
        Space != provenSpaceOf(Move->getRawSource(), InKernel))
      return false;
    Wide.emitInSafeDirection();
  }
  remark(TunePassName, "WideCopy", Call,
         {"a copy or fill in ", named("Function", *Call.getFunction()),
          " goes by ", named("Bytes", Wide.width()), " bytes"});
  Call.eraseFromParent();
  return true;
}

bool widenCopies(Function &F, RewriteContext &Context) {
  SmallVector<MemIntrinsic *> Calls;
  for (Instruction &I : instructions(F))
    if (isa<MemTransferInst, MemSetInst>(I) && !I.isVolatile() &&
        I.getOperand(2)->getType()->getIntegerBitWidth() >= 32 &&
        I.getOperand(2)->getType()->getIntegerBitWidth() <= 64)
      Calls.push_back(cast<MemIntrinsic>(&I));
  bool Changed = false;
  for (MemIntrinsic *Call : Calls)
    Changed |= expand(*Call, Context.IsKernel);
  if (!Changed)
    return false;
  stateAssumedAlignments(F);
  // A variable that was only copied in and out now fits in registers.
  Context.FAM.invalidate(F, PreservedAnalyses::none());
  SROAPass(SROAOptions::PreserveCFG).run(F, Context.FAM);
  return true;
}

} // namespace nvptx_passes
