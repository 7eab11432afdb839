// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells the back end the spaces that it cannot infer: those of a callee's
// parameters, of a call's result, of a pointer that may be null, and of one
// that is loaded from memory. The last is global if the kernel never stores
// any other kind, since no other kind outlives a launch.
//
//   %row = load ptr, %rows   ->   %row = cast (cast %loaded to global)

#include "Analysis/AddressSpaces.h"
#include "Analysis/AddressUses.h"
#include "Analysis/Reach.h"
#include "IR/Compat.h"
#include "IR/DeviceModule.h"
#include "IR/Diagnostics.h"
#include "Transforms/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
using namespace llvm;

namespace nvptx_passes {

static bool isOtherThanGlobal(const Value &V) {
  return V.getType()->isPtrOrPtrVectorTy() &&
         !is_contained({GenericSpace, GlobalSpace},
                       V.getType()->getPointerAddressSpace());
}

static bool leaksOtherSpace(Value *V, SmallPtrSetImpl<Value *> &Seen) {
  if (!isa<Constant>(V) || isa<ConstantData>(V) || !Seen.insert(V).second)
    return false;
  // The operand of a cast may be null, which has no list of uses.
  auto *Cast = dyn_cast<AddrSpaceCastOperator>(V);
  if ((isOtherThanGlobal(*V) ||
       (Cast && isOtherThanGlobal(*Cast->getPointerOperand()))) &&
      usesOfAddress(*V).Escapes)
    return true;
  return !isa<Function>(V) &&
         any_of(cast<User>(V)->operands(),
                [&](Value *Part) { return leaksOtherSpace(Part, Seen); });
}

static bool mayLeakOtherSpace(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (Call && Call->isInlineAsm()) {
    StringRef Text = cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
    if (Text.contains("cvta") || Text.contains("mapa") || Text.contains("call"))
      return true;
  } else if (Call && (callsUnknownCode(*Call) || isa<VAStartInst>(Call))) {
    return true;
  }
  bool MakesAddress =
      isa<AllocaInst>(I) ||
      (isa<AddrSpaceCastInst>(I) && isOtherThanGlobal(*I.getOperand(0))) ||
      (isa<IntrinsicInst>(I) && I.getType()->isPtrOrPtrVectorTy());
  return MakesAddress && usesOfAddress(I).Escapes;
}

static bool loadsOnlyGlobalPointers(Function &F, RewriteContext &Context) {
  Module &M = *F.getParent();
  SetVector<Function *> Callers = functionsReaching(&F);
  if (compat::tripleOf(M).getOS() != Triple::CUDA ||
      any_of(Callers, [&](Function *Caller) {
        return Caller->getCallingConv() != CallingConv::PTX_Kernel &&
               (!Caller->hasLocalLinkage() || Caller->hasAddressTaken() ||
                Context.NamedInAssembly().mayName(*Caller));
      }))
    return false;
  // An earlier launch may have stored the address of a constant.
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == ConstSpace &&
        usesOfAddress(Variable).Escapes)
      return false;
  SmallPtrSet<Value *, 16> Seen;
  for (Function *Reached : functionsReachedFrom(Callers.getArrayRef())) {
    // The linker may put another body in its place.
    if (Reached->isInterposable())
      return false;
    for (Argument &Param : Reached->args())
      if (Param.hasByValAttr() && usesOfAddress(Param).Escapes)
        return false;
    for (Instruction &I : instructions(*Reached))
      if (mayLeakOtherSpace(I) || any_of(I.operands(), [&](Value *V) {
            return leaksOtherSpace(V, Seen);
          }))
        return false;
  }
  return true;
}

// The operands through which I may access memory.
static SmallVector<Use *, 2> genericAddressesOf(Instruction &I) {
  SmallVector<Use *, 2> Addresses;
  auto *Call = dyn_cast<CallBase>(&I);
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    Addresses.push_back(&I.getOperandUse(isa<StoreInst>(I)));
  else if (Call && (Call->isInlineAsm() || isa<IntrinsicInst>(Call)) &&
           Call->mayReadOrWriteMemory())
    append_range(Addresses, make_pointer_range(Call->args()));
  erase_if(Addresses, [&](Use *U) {
    return U->get()->getType() != PointerType::get(I.getContext(), 0);
  });
  return Addresses;
}

// The back end fails on a store to constant memory, and on some atomics there
// or on the stack, even in a branch that is never taken.
static bool canBeNamed(Value &Source, unsigned Space) {
  if (Space == GlobalSpace || Space == SharedSpace)
    return true;
  AddressUses Uses = usesOfAddress(Source);
  auto IsOrdinary = [](Use *U) {
    auto *I = cast<Instruction>(U->getUser());
    return !I->isAtomic() && !I->isVolatile();
  };
  return all_of(Uses.Reads, IsOrdinary) && all_of(Uses.Writes, IsOrdinary) &&
         (Space == LocalSpace || (Space == ConstSpace && Uses.Writes.empty()));
}

static void castThereAndBack(Value &Source, unsigned Space, Function &F) {
  auto *I = dyn_cast<Instruction>(&Source);
  IRBuilder<> B(I ? I->getNextNode()
                  : &*F.front().getFirstNonPHIOrDbgOrAlloca());
  Value *There = B.CreateAddrSpaceCast(&Source, B.getPtrTy(Space));
  Source.replaceUsesWithIf(B.CreateAddrSpaceCast(There, Source.getType()),
                           [&](Use &U) { return U.getUser() != There; });
}

bool exposeAddressSpaces(Function &F, RewriteContext &Context) {
  std::optional<bool> LoadedAreGlobal;
  auto SpaceOf = [&](const Value *Source) -> unsigned {
    unsigned Space = provenSpaceOf(Source, Context.IsKernel);
    if (Space != GenericSpace || !isa<LoadInst>(Source))
      return Space;
    if (!LoadedAreGlobal)
      LoadedAreGlobal = loadsOnlyGlobalPointers(F, Context);
    return *LoadedAreGlobal ? GlobalSpace : GenericSpace;
  };
  auto IsNews = [&](const Value *Source) {
    if (Source->getType()->getPointerAddressSpace() != GenericSpace)
      return false;
    if (isa<LoadInst, Argument>(Source) && Context.IsKernel)
      return provenSpaceOf(Source, /*InKernel=*/true) == GenericSpace;
    return isa<LoadInst, Argument, CallInst>(Source);
  };

  MapVector<const Value *, unsigned> Sources;
  SmallVector<std::pair<Use *, unsigned>> MayBeNull;
  for (Instruction &I : instructions(F))
    for (Use *Address : genericAddressesOf(I)) {
      SmallVector<const Value *> From = sourcesOf(*Address);
      size_t WithNull = From.size();
      // An access cannot be through null.
      if (!isa<CallBase>(I) && !NullPointerIsDefined(&F))
        erase_if(From, IsaPred<ConstantPointerNull>);
      SmallVector<unsigned> Spaces(map_range(From, SpaceOf));
      if (From.empty() || !all_equal(Spaces) || Spaces[0] == GenericSpace)
        continue;
      if (From.size() == WithNull) {
        for (const Value *Source : make_filter_range(From, IsNews))
          Sources[Source] = Spaces[0];
      } else if (Spaces[0] == GlobalSpace || Spaces[0] == SharedSpace) {
        MayBeNull.emplace_back(Address, Spaces[0]);
      }
    }
  Sources.remove_if([](auto &Entry) {
    return !canBeNamed(*const_cast<Value *>(Entry.first), Entry.second);
  });
  for (auto [Address, Space] : MayBeNull) {
    IRBuilder<> B(cast<Instruction>(Address->getUser()));
    Address->set(B.CreateAddrSpaceCast(*Address, B.getPtrTy(Space)));
  }
  for (auto [Source, Space] : Sources)
    castThereAndBack(*const_cast<Value *>(Source), Space, F);
  if (Sources.empty() && MayBeNull.empty())
    return false;
  remark(TunePassName, "KnownSpace", F,
         {"generic accesses in ", named("Function", F),
          " now name their memory space"});
  return true;
}

} // namespace nvptx_passes
