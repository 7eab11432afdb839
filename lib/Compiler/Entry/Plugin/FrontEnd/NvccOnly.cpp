// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// These are the differences that IR no longer shows; NvccABI/Checks.h has the
// others.

#include "NvccOnly.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace nvptx_passes {

static void reject(DiagnosticsEngine &Diagnostics, SourceLocation Where,
                   const Twine &Why) {
  Diagnostics.Report(
      Where, Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Why.str();
}

// From C++20 on, even a defaulted constructor makes a class no POD for gcc.
static bool isPODOnlyToClang(const CXXRecordDecl *Class) {
  return Class && Class->isPOD() &&
         (Class->hasUserDeclaredConstructor() ||
          any_of(Class->fields(), [](const FieldDecl *Field) {
            return isPODOnlyToClang(Field->getType()
                                        ->getBaseElementTypeUnsafe()
                                        ->getAsCXXRecordDecl());
          }));
}

static bool hasTailPadding(const CXXRecordDecl &Class) {
  const ASTContext &AST = Class.getASTContext();
  uint64_t End = 0;
  for (const FieldDecl *Field : Class.fields())
    End = std::max<uint64_t>(
        End, AST.getFieldOffset(Field) +
                 (Field->isBitField() ? 1 : AST.getTypeSize(Field->getType())));
  return !Class.isEmpty() &&
         int64_t(End) < AST.toBits(AST.getASTRecordLayout(&Class).getSize());
}

namespace {

/// AsNvcc.h makes them false, which is right only for libcu++: it asks in order
/// to work around nvcc's wrappers. Other code may choose a side by them.
class LambdaTraits : public PPCallbacks {
public:
  explicit LambdaTraits(Preprocessor &PP) : PP(PP) {}

private:
  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    StringRef Text = Name.getIdentifierInfo()->getName();
    const SourceManager &Files = PP.getSourceManager();
    if (Text.starts_with("__nv_is_extended_") &&
        !Files.getFilename(Files.getSpellingLoc(Name.getLocation()))
             .contains("cuda/std/"))
      reject(PP.getDiagnostics(), Name.getLocation(), Text + " needs nvcc");
  }

  Preprocessor &PP;
};

class Declarations : public ASTConsumer {
  // gcc and nvcc put later members into the padding of what is no POD.
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    ASTContext &AST = Tag->getASTContext();
    if (!Class || Class->isDependentContext() || Class->isInvalidDecl() ||
        !AST.getLangOpts().CPlusPlus20)
      return;
    auto Check = [&](QualType Type) {
      const CXXRecordDecl *Part = Type->getAsCXXRecordDecl();
      if (isPODOnlyToClang(Part) && hasTailPadding(*Part))
        reject(AST.getDiagnostics(), Class->getLocation(),
               "nvcc would reuse the padding of '" +
                   Part->getQualifiedNameAsString() + "'");
    };
    for (const CXXBaseSpecifier &Base : Class->bases())
      Check(Base.getType());
    for (const FieldDecl *Field : Class->fields())
      if (Field->hasAttr<NoUniqueAddressAttr>())
        Check(Field->getType());
  }

  // Without a device link, nvcc takes such a declaration for a definition.
  void HandleTranslationUnit(ASTContext &AST) override {
    if (!AST.getLangOpts().GPURelocatableDeviceCode)
      checkDefinitions(*AST.getTranslationUnitDecl());
  }

  static void checkDefinitions(const DeclContext &Scope) {
    for (const Decl *D : Scope.decls()) {
      if (isa<NamespaceDecl, LinkageSpecDecl>(D))
        checkDefinitions(*cast<DeclContext>(D));
      auto *Variable = dyn_cast<VarDecl>(D);
      if (Variable && Variable->isUsed() && !Variable->hasDefinition() &&
          !D->hasAttr<WeakAttr>() &&
          (D->hasAttr<CUDADeviceAttr>() || D->hasAttr<CUDAConstantAttr>()) &&
          !D->hasAttr<CUDASharedAttr>())
        reject(D->getASTContext().getDiagnostics(), D->getLocation(),
               "the device's '" + Variable->getName() + "' is not defined");
    }
  }
};

} // namespace

std::unique_ptr<ASTConsumer> rejectNvccOnly(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<LambdaTraits>(PP));
  return std::make_unique<Declarations>();
}

} // namespace nvptx_passes
