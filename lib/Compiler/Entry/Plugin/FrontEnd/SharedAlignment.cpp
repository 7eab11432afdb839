// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An access has the alignment of its type, or is undefined. clang relies on
// that only if it cannot see the variable; otherwise it takes the variable's
// own:
//
//   __shared__ half Tile[64][72];
//   *(int4 *)&Tile[Row][Column] = Packed;   // eight stores; one with nvcc
//
// A step through `void *` hides the variable. IR no longer shows the cast, so
// this cannot be a rewrite.
//
// With nvcc, such a program works if the variables before the array happen to
// leave it aligned. Here they may be others, so the array itself is aligned
// too. For dynamic shared memory, alignDynamicShared does that in IR.

#include "SharedAlignment.h"

#include "Walk.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace nvptx_passes {

static constexpr int64_t WidestAccess = 16;

// The pointer that E moves by some elements, or else E.
static Expr *withoutOffsets(Expr *E) {
  auto *Sum = dyn_cast<clang::BinaryOperator>(E = E->IgnoreParens());
  if (!Sum || !Sum->isAdditiveOp() || !Sum->getType()->isPointerType())
    return E;
  return withoutOffsets(Sum->getLHS()->getType()->isPointerType()
                            ? Sum->getLHS()
                            : Sum->getRHS());
}

// The variable that E is a part of or points into, if no pointer is loaded on
// the way, and each constant offset is a multiple of Bytes.
static VarDecl *variableOf(Expr *E, int64_t Bytes, const ASTContext &AST) {
  auto Indexed = [&](Expr *Base, Expr *Index) -> VarDecl * {
    QualType Element = Base->getType()->getPointeeType();
    if (Element.isNull() || Element->isIncompleteType() ||
        !Element->isConstantSizeType())
      return nullptr;
    std::optional<llvm::APSInt> Count = Index->getIntegerConstantExpr(AST);
    uint64_t Size = AST.getTypeSizeInChars(Element).getQuantity();
    return Count && Count->extOrTrunc(64).getZExtValue() * Size % Bytes
               ? nullptr
               : variableOf(Base, Bytes, AST);
  };
  E = E->IgnoreParens();
  if (auto *Name = dyn_cast<DeclRefExpr>(E))
    return dyn_cast<VarDecl>(Name->getDecl());
  if (auto *Sum = dyn_cast<clang::BinaryOperator>(E);
      Sum && Sum->isAdditiveOp())
    return Indexed(Sum->getLHS(), Sum->getRHS());
  if (auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return Indexed(Element->getBase(), Element->getIdx());
  if (auto *Member = dyn_cast<MemberExpr>(E)) {
    auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    return Field && AST.getFieldOffset(Field) % (8 * Bytes) == 0
               ? variableOf(Member->getBase(), Bytes, AST)
               : nullptr;
  }
  if (auto *Unary = dyn_cast<clang::UnaryOperator>(E);
      Unary && llvm::is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode()))
    return variableOf(Unary->getSubExpr(), Bytes, AST);
  if (auto *Cast = dyn_cast<CastExpr>(E);
      Cast && llvm::is_contained({CK_ArrayToPointerDecay, CK_NoOp, CK_BitCast},
                                 Cast->getCastKind()))
    return variableOf(Cast->getSubExpr(), Bytes, AST);
  return nullptr;
}

// Whether the variable of E now suits an access of that type. One outside a
// function may have been emitted already.
static bool alignVariableOf(Expr *E, QualType Accessed, ASTContext &AST) {
  if (Accessed->isFunctionType() || Accessed->isIncompleteType())
    return false;
  int64_t Bytes = AST.getTypeAlignInChars(Accessed).getQuantity();
  VarDecl *Variable = variableOf(E, Bytes, AST);
  if (!Variable || !Variable->hasAttr<CUDASharedAttr>() || Bytes > WidestAccess)
    return false;
  if (Variable->hasExternalStorage())
    return Variable->getType()->isIncompleteArrayType();
  if (Variable->isLocalVarDecl() &&
      AST.getDeclAlign(Variable).getQuantity() < Bytes)
    Variable->addAttr(AlignedAttr::CreateImplicit(
        AST, /*IsAlignmentExpr=*/true,
        IntegerLiteral::Create(AST, llvm::APInt(32, Bytes), AST.IntTy, {})));
  return AST.getDeclAlign(Variable).getQuantity() >= Bytes;
}

static Expr *castPointer(ASTContext &AST, Expr *Pointer, QualType To) {
  return ImplicitCastExpr::Create(AST, To, CK_BitCast, Pointer, nullptr,
                                  VK_PRValue, {});
}

// *(T *)P   ->   *(T *)(void *)P
static void hideBehindPointerCast(ASTContext &AST, Expr *Dereferenced) {
  auto *Cast = dyn_cast<ExplicitCastExpr>(withoutOffsets(Dereferenced));
  if (Cast && Cast->getCastKind() == CK_BitCast &&
      Cast->getType()->isPointerType() &&
      alignVariableOf(Cast->getSubExpr(), Cast->getType()->getPointeeType(),
                      AST))
    Cast->setSubExpr(castPointer(AST, Cast->getSubExpr(), AST.VoidPtrTy));
}

// (T &)V   ->   (T &)*(T *)(void *)&V
static void hideBehindReferenceCast(ASTContext &AST, CastExpr &Cast) {
  Expr *Operand = Cast.getSubExpr();
  if (!alignVariableOf(Operand, Cast.getType(), AST))
    return;
  auto Apply = [&](UnaryOperatorKind Kind, Expr *E, QualType Result) {
    return clang::UnaryOperator::Create(
        AST, E, Kind, Result, Kind == UO_Deref ? VK_LValue : VK_PRValue,
        OK_Ordinary, Cast.getExprLoc(),
        /*CanOverflow=*/false, {});
  };
  Expr *Address =
      Apply(UO_AddrOf, Operand, AST.getPointerType(Operand->getType()));
  Address = castPointer(AST, castPointer(AST, Address, AST.VoidPtrTy),
                        AST.getPointerType(Cast.getType()));
  Cast.setSubExpr(Apply(UO_Deref, Address, Cast.getType()));
}

static void honourCastIn(Stmt &S, ASTContext &AST) {
  if (auto *Unary = dyn_cast<clang::UnaryOperator>(&S);
      Unary && Unary->getOpcode() == UO_Deref)
    hideBehindPointerCast(AST, Unary->getSubExpr());
  else if (auto *Element = dyn_cast<ArraySubscriptExpr>(&S))
    hideBehindPointerCast(AST, Element->getBase());
  else if (auto *Cast = dyn_cast<CastExpr>(&S);
           Cast && Cast->getCastKind() == CK_LValueBitCast)
    hideBehindReferenceCast(AST, *Cast);
}

namespace {

class SharedAlignment : public ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      if (!D->getASTContext().getDiagnostics().hasErrorOccurred())
        forEachDeclIn(*D, [&](Decl &Inner) { visit(Inner); });
    return true;
  }

  void visit(Decl &D) {
    if (auto *Variable = dyn_cast<VarDecl>(&D);
        Variable && Variable->hasAttr<CUDASharedAttr>() &&
        !Variable->isTemplated()) {
      Scopes.insert(Variable->getLexicalDeclContext());
      IsAnyGlobal |= !Variable->isLocalVarDecl();
    }
    if (Stmt *Body = bodyOf(D);
        Body && (IsAnyGlobal || Scopes.contains(cast<DeclContext>(&D))))
      forEachStmtIn(Body, [&](Stmt &S) { honourCastIn(S, D.getASTContext()); });
  }

  /// Where shared memory is declared. Most functions cannot name any.
  llvm::SmallPtrSet<const DeclContext *, 16> Scopes;
  bool IsAnyGlobal = false;
};

} // namespace

std::unique_ptr<ASTConsumer> alignSharedAsInNvcc() {
  return std::make_unique<SharedAlignment>();
}

} // namespace nvptx_passes
