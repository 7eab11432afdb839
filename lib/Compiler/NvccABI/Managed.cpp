// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// clang takes a __managed__ variable for a __device__ one, of which the host
// has a dummy. As in nvcc's objects, the host's symbol becomes a pointer, which
// the runtime sets when it loads the module:
//
//   store 1, @x   ->   call @load_module();  store 1, (load @x)
//
// The address is not a constant then, and CUDA forbids using it as one.

#include "Compiler/NvccABI/Managed.h"

#include "Compiler/IR/Diagnostics.h"
#include "Compiler/IR/Markers.h"
#include "Compiler/NvccABI/Registration.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace nvptx_passes {

static SmallVector<GlobalVariable *> managedVariables(Module &M) {
  SmallVector<GlobalVariable *> All;
  for (GlobalVariable &GV : M.globals())
    if (GV.getSection() == marker::ManagedSection)
      All.push_back(&GV);
  return All;
}

void lowerManagedForDevice(Module &M) {
  LLVMContext &Ctx = M.getContext();
  for (GlobalVariable *GV : managedVariables(M)) {
    GV->setSection("");
    M.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(
            Ctx, {ValueAsMetadata::get(GV), MDString::get(Ctx, "managed"),
                  ConstantAsMetadata::get(
                      ConstantInt::get(Type::getInt32Ty(Ctx), 1))}));
  }
}

// if (!Loaded) Loaded = __cudaInitModule(Handle), for any thread.
static Function *createModuleLoader(Function &Callback) {
  Module &M = *Callback.getParent();
  IRBuilder<> B(&*Callback.getEntryBlock().getFirstInsertionPt());
  auto Variable = [&](Type *Ty, StringRef Name) {
    return new GlobalVariable(M, Ty, /*isConstant=*/false,
                              GlobalValue::InternalLinkage,
                              Constant::getNullValue(Ty), Name);
  };
  GlobalVariable *Handle = Variable(B.getPtrTy(), "__managed_module"),
                 *Loaded = Variable(B.getInt8Ty(), "__managed_loaded");
  B.CreateStore(Callback.getArg(0), Handle);

  Function *Loader = Function::createWithDefaultAttr(
      FunctionType::get(B.getVoidTy(), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, 0, "__load_managed_module", &M);
  auto Block = [&] { return BasicBlock::Create(M.getContext(), "", Loader); };
  BasicBlock *Entry = Block(), *Load = Block(), *Done = Block();
  B.SetInsertPoint(Entry);
  B.SetCurrentDebugLocation({});
  LoadInst *Was = B.CreateLoad(B.getInt8Ty(), Loaded);
  Was->setAtomic(AtomicOrdering::Acquire);
  B.CreateCondBr(B.CreateIsNull(Was), Load, Done);
  B.SetInsertPoint(Load);
  Value *Now = B.CreateCall(
      M.getOrInsertFunction("__cudaInitModule", B.getInt8Ty(), B.getPtrTy()),
      B.CreateLoad(B.getPtrTy(), Handle));
  B.CreateStore(Now, Loaded)->setAtomic(AtomicOrdering::Release);
  B.CreateBr(Done);
  B.SetInsertPoint(Done);
  B.CreateRetVoid();
  return Loader;
}

static GlobalVariable *createPointerFor(GlobalVariable &Dummy) {
  auto *Ty = PointerType::getUnqual(Dummy.getContext());
  auto *Pointer = new GlobalVariable(
      *Dummy.getParent(), Ty, /*isConstant=*/false, Dummy.getLinkage(),
      Dummy.isDeclaration() ? nullptr : ConstantPointerNull::get(Ty));
  Pointer->copyAttributesFrom(&Dummy);
  Pointer->setAlignment(std::nullopt);
  Pointer->setComdat(Dummy.getComdat());
  Pointer->takeName(&Dummy);
  return Pointer;
}

static void loadAtEachUse(GlobalVariable &Dummy, GlobalVariable &Pointer,
                          Function &Loader) {
  convertUsersOfConstantsToInstructions({&Dummy});
  Dummy.removeDeadConstantUsers();
  // A phi must have one value for all edges from one block.
  DenseMap<Instruction *, Value *> AddressBefore;
  for (Use &U : make_early_inc_range(Dummy.uses())) {
    auto *At = dyn_cast<Instruction>(U.getUser());
    if (!At)
      continue;
    if (auto *Phi = dyn_cast<PHINode>(At))
      At = Phi->getIncomingBlock(U)->getTerminator();
    Value *&Address = AddressBefore[At];
    if (!Address) {
      IRBuilder<> B(At);
      B.CreateCall(&Loader);
      Address = B.CreateLoad(B.getPtrTy(), &Pointer);
    }
    U.set(Address);
  }
}

Error lowerManagedForHost(Module &M) {
  SmallVector<GlobalVariable *> Dummies = managedVariables(M);
  if (Dummies.empty())
    return Error::success();
  Function *Callback = registrationCallback(M);
  if (!Callback)
    return createStringError("the __managed__ variable " +
                             quotedName(*Dummies[0]) + " is not defined");
  Function *Loader = createModuleLoader(*Callback);
  for (GlobalVariable *Dummy : Dummies) {
    GlobalVariable *Pointer = createPointerFor(*Dummy);
    bool IsSet = Dummy->isDeclaration();
    for (CallBase *Call : callsOf(M, "__cudaRegisterVar"))
      if (Call->getArgOperand(HostAddress) == Dummy) {
        Call->setArgOperand(HostAddress, Pointer);
        Call->setCalledFunction(M.getOrInsertFunction(
            "__cudaRegisterManagedVar", Call->getFunctionType()));
        IsSet = true;
      }
    if (IsSet)
      loadAtEachUse(*Dummy, *Pointer, *Loader);
    if (!Dummy->use_empty())
      return createStringError("the __managed__ variable " +
                               quotedName(*Pointer) +
                               " has no address where it is used");
    Dummy->eraseFromParent();
  }
  return Error::success();
}

} // namespace nvptx_passes
