// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes a function as a sequence of numbers, and gives equal sequences one
// number. Sequences are compared whole, so equal numbers never come by chance;
// and an instruction that is not known here makes its function unique.

#include "Compiler/Analysis/Equivalence/Shape.h"

#include "Binary/PTX/Tokens.h"
#include "Compiler/IR/Compat.h"
#include "Compiler/IR/DeviceModule.h"
#include "Compiler/IR/InstructionUtils.h"
#include "Compiler/IR/Markers.h"
#include "Support/PostOrder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace nvptx_passes {
namespace {

class ShapeWriter {
public:
  ShapeWriter(Function &F, ShapeTable &Table) : F(F), Table(Table) {}
  Shape write();

private:
  enum Marker : uint64_t { Local, Global, Expression, Leaf, Asm, Node, Unique };

  template <class... Ts> void add(Ts... Values) {
    (Out.push_back(static_cast<uint64_t>(Values)), ...);
  }
  void addText(StringRef Text) {
    add(identityOf(MDString::get(F.getContext(), Text)));
  }
  /// For what this writer does not understand: the function then has no twin.
  void addUnique() { add(Unique, identityOf(&F)); }
  void addAttributes(AttributeList Attrs);
  void addValue(Value *V);
  unsigned numberOf(Constant *C);
  void addCall(CallInst &Call);
  void addState(Instruction &I);
  void addAttachment(unsigned Kind, MDNode *MD);
  void addMetadata(Metadata *MD);
  void addLocation(const DILocation *Loc);

  Function &F;
  ShapeTable &Table;
  Shape Result;
  Words Out, Lines;
  DenseMap<const Value *, unsigned> Locals;
  DenseMap<Constant *, unsigned> Constants;
  DenseMap<const Metadata *, unsigned> Nodes;
  DenseMap<const MDNode *, unsigned> Tags;
  DenseMap<const DILocation *, unsigned> Locations;
};

} // namespace

void ShapeWriter::addAttributes(AttributeList Attrs) {
  for (unsigned Index : Attrs.indexes()) {
    AttributeSet Set = Attrs.getAttributes(Index);
    add(Set.getNumAttributes());
    for (Attribute Attr : Set)
      if (Attr.isTypeAttribute())
        add(Attr.getKindAsEnum(), Table.of(Attr.getValueAsType()));
      else
        add(identityOf(Attr.getRawPointer()));
  }
  add(~0ULL);
}

unsigned ShapeWriter::numberOf(Constant *Root) {
  return computeBottomUp(Root, Constants, partsOf, [&](Constant *C) {
    Words W{C->getValueID(), Table.of(C->getType())};
    auto *GEP = dyn_cast<GEPOperator>(C);
    // An intrinsic or an external function is what its name says: a leaf.
    if (auto *GV = dyn_cast<GlobalValue>(C);
        GV && !(isa<Function>(GV) && GV->isDeclaration())) {
      W.append({Global, Result.Globals.size()});
      Result.Globals.insert(GV);
    } else if (GEP && GEP->getInRange()) {
      W.append({Unique, identityOf(&F)});
    } else if (auto *Expr = dyn_cast<ConstantExpr>(C)) {
      W.append({Expression, Expr->getOpcode(),
                Expr->getRawSubclassOptionalData(),
                GEP ? Table.of(GEP->getSourceElementType()) : 0});
      if (Expr->getOpcode() == Instruction::ShuffleVector)
        append_range(W, Expr->getShuffleMask());
    } else if (!isa<ConstantAggregate, UndefValue, ConstantAggregateZero>(C)) {
      W.append({Leaf, identityOf(C)});
    }
    for (Constant *Part : partsOf(C))
      W.push_back(Constants.lookup(Part));
    return Table.intern(W);
  });
}

void ShapeWriter::addValue(Value *V) {
  if (auto *C = dyn_cast<Constant>(V)) {
    add(Expression, numberOf(C));
  } else if (auto *Code = dyn_cast<InlineAsm>(V)) {
    add(Asm, Code->hasSideEffects(), Code->isAlignStack(), Code->getDialect(),
        Code->canThrow());
    addText(Code->getAsmString());
    addText(Code->getConstraintString());
  } else if (auto *Wrapped = dyn_cast<MetadataAsValue>(V)) {
    auto *Scopes = dyn_cast<MDNode>(Wrapped->getMetadata());
    add(Node);
    if (Scopes)
      addAttachment(LLVMContext::MD_alias_scope, Scopes);
    else
      addMetadata(Wrapped->getMetadata());
  } else {
    assert(Locals.contains(V) && "an operand of another function");
    add(Local, Locals.lookup(V));
  }
}

void ShapeWriter::addCall(CallInst &Call) {
  add(Table.of(Call.getFunctionType()), Call.getCallingConv(),
      Call.getTailCallKind());
  addAttributes(Call.getAttributes());
  add(Call.getNumOperandBundles());
  for (const CallBase::BundleOpInfo &Bundle : Call.bundle_op_infos())
    add(identityOf(Bundle.Tag), Bundle.Begin, Bundle.End);

  if (auto *Code = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    for (PTXTokens Tokens(Code->getAsmString()); !Tokens.done();
         Tokens.next()) {
      StringRef Token = Tokens.peek();
      // These declare or name something that belongs to this very function.
      // Directives may touch, as in `.global.u32`.
      if (Token.contains("_param_") ||
          (Token.starts_with(".") &&
           any_of(split(Token, '.'), [](StringRef Word) {
             return Word == "global" || Word == "const";
           })))
        addUnique();
      Result.CallsUnknownCode |= Token == "call" || Token.starts_with("call.");
    }
    return;
  }
  Function *Callee = Call.getCalledFunction();
  Result.CallsUnknownCode |= !Callee || Callee->isInterposable() ||
                             (Callee->isDeclaration() &&
                              !Callee->isIntrinsic() && !isSystemCall(*Callee));
}

// What an instruction has besides its opcode, type, flags and operands.
void ShapeWriter::addState(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    add(Load->getAlign().value(), Load->isVolatile(), Load->getOrdering(),
        Load->getSyncScopeID());
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    add(Store->getAlign().value(), Store->isVolatile(), Store->getOrdering(),
        Store->getSyncScopeID());
  else if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    add(RMW->getAlign().value(), RMW->isVolatile(), RMW->getOrdering(),
        RMW->getSyncScopeID(), RMW->getOperation());
  else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    add(Swap->getAlign().value(), Swap->isVolatile(), Swap->isWeak(),
        Swap->getSuccessOrdering(), Swap->getFailureOrdering(),
        Swap->getSyncScopeID());
  else if (auto *Fence = dyn_cast<FenceInst>(&I))
    add(Fence->getOrdering(), Fence->getSyncScopeID());
  else if (auto *Alloca = dyn_cast<AllocaInst>(&I))
    add(Table.of(Alloca->getAllocatedType()), Alloca->getAlign().value(),
        Alloca->isUsedWithInAlloca(), Alloca->isSwiftError());
  else if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    add(Table.of(GEP->getSourceElementType()));
  else if (auto *Compare = dyn_cast<CmpInst>(&I))
    add(Compare->getPredicate());
  else if (auto *Extract = dyn_cast<ExtractValueInst>(&I))
    add(Table.intern(Words(Extract->indices())));
  else if (auto *Insert = dyn_cast<InsertValueInst>(&I))
    add(Table.intern(Words(Insert->indices())));
  else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
    append_range(Out, Shuffle->getShuffleMask());
  else if (auto *Phi = dyn_cast<PHINode>(&I))
    for (BasicBlock *From : Phi->blocks())
      addValue(From);
  else if (auto *Switch = dyn_cast<SwitchInst>(&I))
    for (auto Case : Switch->cases())
      addValue(Case.getCaseValue());
  else if (auto *Call = dyn_cast<CallInst>(&I))
    addCall(*Call);
  else if (!isa<BinaryOperator, UnaryOperator, CastInst, SelectInst, FreezeInst,
                ExtractElementInst, InsertElementInst, VAArgInst, ReturnInst,
                UnreachableInst>(I) &&
           !compat::isBranch(&I))
    addUnique();
}

// clang attaches locations for the sake of remarks too, in a unit that emits
// none of them.
static bool emitsLines(const Function &F) {
  DISubprogram *SP = F.getSubprogram();
  return SP && SP->getUnit() &&
         SP->getUnit()->getEmissionKind() != DICompileUnit::NoDebug;
}

void ShapeWriter::addLocation(const DILocation *Root) {
  if (!emitsLines(F))
    return;
  if (!Root)
    return Lines.push_back(0);
  auto Caller = [](const DILocation *Loc) {
    return SmallVector<const DILocation *, 1>(Loc->getInlinedAt() ? 1 : 0,
                                              Loc->getInlinedAt());
  };
  Lines.push_back(
      computeBottomUp(Root, Locations, Caller, [&](const DILocation *Loc) {
        return Table.intern({identityOf(Loc->getFile()), Loc->getLine(),
                             Loc->getColumn(),
                             Locations.lookup(Loc->getInlinedAt())});
      }));
}

// The operands that the node has whether or not the module has locations.
static size_t countProperties(const MDNode &MD) {
  return count_if(MD.operands(), [](const MDOperand &Operand) {
    return !isa_and_nonnull<DILocation>(Operand.get());
  });
}

// Nodes are numbered as they are met, so cycles and distinct nodes compare by
// structure.
void ShapeWriter::addMetadata(Metadata *Root) {
  SmallVector<Metadata *> Work{Root};
  while (!Work.empty()) {
    Metadata *MD = Work.pop_back_val();
    if (auto *Loc = dyn_cast_or_null<DILocation>(MD)) {
      addLocation(Loc);
    } else if (auto *Tuple = dyn_cast_or_null<MDTuple>(MD)) {
      auto [It, IsNew] = Nodes.try_emplace(Tuple, Nodes.size());
      add(Node, It->second, Tuple->isDistinct(), countProperties(*Tuple));
      if (IsNew)
        append_range(Work, Tuple->operands());
    } else if (auto *Wrapped = dyn_cast_or_null<ValueAsMetadata>(MD)) {
      addValue(Wrapped->getValue());
    } else {
      add(Leaf, identityOf(MD));
    }
  }
}

void ShapeWriter::addAttachment(unsigned Kind, MDNode *MD) {
  auto AddTag = [&](MDNode *Tag) {
    add(Tags.try_emplace(Tag, Tags.size()).first->second);
    Result.AliasTags.insert(Tag);
  };
  auto AddNumberOf = [&](Metadata *Scope) {
    add(Nodes.try_emplace(Scope, Nodes.size()).first->second);
  };
  // Where inline assembly stood in the source; only error messages read it.
  if (Kind == F.getContext().getMDKindID("srcloc"))
    return;
  // Such a loop names itself and its source range, and asks for nothing.
  if (Kind == LLVMContext::MD_loop && countProperties(*MD) == 1)
    return;
  add(Node, Kind, countProperties(*MD));

  if (Kind == LLVMContext::MD_tbaa)
    return AddTag(MD);
  if (Kind != LLVMContext::MD_tbaa_struct &&
      Kind != LLVMContext::MD_alias_scope && Kind != LLVMContext::MD_noalias)
    return addMetadata(MD);
  for (Metadata *Operand : MD->operands()) {
    auto *Inner = dyn_cast_or_null<MDNode>(Operand);
    if (!Inner || Inner->getNumOperands() < 2) {
      addMetadata(Operand);
    } else if (Kind == LLVMContext::MD_tbaa_struct) {
      AddTag(Inner);
    } else {
      // A scope is its identity and its domain; its label is a function's name.
      AddNumberOf(Inner);
      AddNumberOf(Inner->getOperand(1));
    }
  }
}

Shape ShapeWriter::write() {
  for (Argument &Arg : F.args())
    Locals.try_emplace(&Arg, Locals.size());
  for (BasicBlock &BB : F) {
    Locals.try_emplace(&BB, Locals.size());
    for (Instruction &I : BB)
      Locals.try_emplace(&I, Locals.size());
  }

  add(Table.of(F.getFunctionType()), F.getCallingConv(), F.getAddressSpace(),
      encode(F.getAlign()), Table.annotationsOn(F));
  addText(F.getSection());
  addAttributes(F.getAttributes());
  if (F.hasGC() || F.hasPersonalityFn() || F.hasPrefixData() ||
      F.hasPrologueData())
    addUnique();

  SmallVector<std::pair<unsigned, MDNode *>> Attachments;
  F.getAllMetadata(Attachments);
  unsigned Hints = F.getContext().getMDKindID(marker::LaunchHints);
  for (auto [Kind, MD] : Attachments)
    if (Kind != LLVMContext::MD_dbg && Kind != Hints)
      addAttachment(Kind, MD);

  for (Instruction &I : instructions(F)) {
    add(~0ULL, I.getOpcode(), Table.of(I.getType()), compat::flagsOf(I),
        I.getNumOperands());
    for (Value *Operand : I.operands())
      addValue(Operand);
    addState(I);
    addLocation(I.getDebugLoc().get());
    Attachments.clear();
    I.getAllMetadataOtherThanDebugLoc(Attachments);
    for (auto [Kind, MD] : Attachments)
      addAttachment(Kind, MD);
  }

  Result.IdWithoutLines = Table.intern(Out);
  Lines.push_back(Result.IdWithoutLines);
  Result.Id = Table.intern(Lines);
  return std::move(Result);
}

unsigned ShapeTable::intern(ArrayRef<uint64_t> Sequence) {
  StringRef Bytes(reinterpret_cast<const char *>(Sequence.data()),
                  Sequence.size() * sizeof(uint64_t));
  return Sequences.try_emplace(Bytes, Sequences.size() + 1).first->second;
}

ShapeTable::ShapeTable(Module &M) {
  for (auto [GV, Entry] : annotationsOf(M))
    for (const MDOperand &Operand : drop_begin(Entry->operands()))
      Annotations[GV].push_back(identityOf(Operand.get()));
}

unsigned ShapeTable::annotationsOn(const GlobalValue &GV) {
  auto It = Annotations.find(&GV);
  return It == Annotations.end() ? 0 : intern(It->second);
}

unsigned ShapeTable::of(Type *Root) {
  return computeBottomUp(
      Root, Types, [](Type *Ty) { return Ty->subtypes(); },
      [&](Type *Ty) {
        Words W{Ty->getTypeID()};
        if (auto *Struct = dyn_cast<StructType>(Ty);
            Struct && !Struct->isOpaque())
          W.push_back(Struct->isPacked());
        else if (auto *Array = dyn_cast<ArrayType>(Ty))
          W.push_back(Array->getNumElements());
        else if (auto *Signature = dyn_cast<FunctionType>(Ty))
          W.push_back(Signature->isVarArg());
        else
          W.push_back(identityOf(Ty));
        for (Type *Part : Ty->subtypes())
          W.push_back(Types.lookup(Part));
        return intern(W);
      });
}

const Shape &ShapeTable::of(Function &F) {
  std::unique_ptr<Shape> &Known = Functions[&F];
  if (!Known)
    Known = std::make_unique<Shape>(ShapeWriter(F, *this).write());
  return *Known;
}

} // namespace nvptx_passes
