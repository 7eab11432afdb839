// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// nvcc never constructs or destroys a function's __shared__ variable, and
// libcu++ relies on that:
//
//   __shared__ cuda::barrier<cuda::thread_scope_block> Barrier;
//
// clang's code generator skips both too, but its checker rejects the variable.
// So the checker is shown a static variable, which becomes __shared__
// afterwards.
//
// A `__device__ const` variable is in global memory, where other files and the
// host look for it. clang would move it to constant memory.
//
// The host may change a static device variable in code that the device's half
// does not see, or find it by name through the driver.
//
// From CUDA 13 on, nvcc also hides a kernel or a device variable from other
// shared libraries, unless the source gives its visibility. IR would not show
// whether it does.

#include "NvccDeclarations.h"

#include "Compiler/IR/Markers.h"
#include "Walk.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

using namespace clang;

namespace nvptx_passes {

// The constructor of a static variable must be one that the host can call. For
// a type that depends on a template, that is known only of libcu++'s.
static bool hasHostDeviceConstructor(Sema &S, QualType Type) {
  Type = S.Context.getBaseElementType(Type);
  if (Type->isDependentType()) {
    auto *Named = Type->getAs<TemplateSpecializationType>();
    const TemplateDecl *Template =
        Named ? Named->getTemplateName().getAsTemplateDecl() : nullptr;
    return Template && StringRef(Template->getQualifiedNameAsString())
                           .starts_with("cuda::");
  }
  CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !S.isCompleteType(Class->getLocation(), Type) ||
      (Class->hasTrivialDefaultConstructor() && Class->hasTrivialDestructor()))
    return false;
  const CXXConstructorDecl *Constructor =
      S.LookupDefaultConstructor(Class->getDefinition());
  return Constructor &&
         S.CUDA().IdentifyTarget(Constructor) == CUDAFunctionTarget::HostDevice;
}

namespace {

struct SharedAttribute : ParsedAttrInfo {
  SharedAttribute() {
    static constexpr Spelling Names[] = {
        {ParsedAttr::AS_GNU, "nvptx_passes_shared"}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &) const override {
    auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable && Variable->isLocalVarDecl() &&
        !Variable->hasExternalStorage() && D->hasAttr<CUDASharedAttr>() &&
        hasHostDeviceConstructor(S, Variable->getType())) {
      D->dropAttr<CUDASharedAttr>();
      D->addAttr(SectionAttr::CreateImplicit(S.Context, marker::PendingShared));
      Variable->setStorageClass(SC_Static);
    }
    return AttributeApplied;
  }
};

class NvccDeclarations : public ASTConsumer {
public:
  explicit NvccDeclarations(const PluginJob &Job) : Job(Job) {}

private:
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      forEachDeclIn(*D, [&](Decl &Inner) { visit(Inner); });
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override { visit(*D); }

  void visit(Decl &D) const {
    if (auto *Variable = dyn_cast<VarDecl>(&D)) {
      makeShared(*Variable);
      keepInGlobalMemory(*Variable);
      exposeToHost(*Variable);
    }
    if (auto *Named = dyn_cast<DeclaratorDecl>(&D);
        Named && Job.HidesDeviceEntities)
      hide(*Named);
  }

  // One with an initializer is an error for nvcc, and stays pending.
  static void makeShared(VarDecl &Variable) {
    auto *Section = Variable.getAttr<SectionAttr>();
    if (!Section || Section->getName() != marker::PendingShared)
      return;
    if (const Expr *Initializer = Variable.getInit()) {
      auto *Call = dyn_cast<CXXConstructExpr>(Initializer->IgnoreImplicit());
      if (!Call || Call->getParenOrBraceRange().isValid() ||
          Variable.getInitStyle() != VarDecl::CallInit)
        return;
    }
    Variable.dropAttr<SectionAttr>();
    Variable.addAttr(CUDASharedAttr::CreateImplicit(Variable.getASTContext()));
  }

  template <class Attribute> static bool isMarked(const Decl &D) {
    auto *Found = D.getAttr<Attribute>();
    return Found && !Found->isImplicit();
  }

  static void keepInGlobalMemory(VarDecl &Variable) {
    if (isMarked<CUDADeviceAttr>(Variable) &&
        !isMarked<CUDAConstantAttr>(Variable))
      Variable.dropAttr<CUDAConstantAttr>();
  }

  static bool definesDeviceVariable(const VarDecl &D) {
    return D.isFileVarDecl() && !D.hasExternalStorage() &&
           (isMarked<CUDADeviceAttr>(D) || isMarked<CUDAConstantAttr>(D));
  }

  void exposeToHost(VarDecl &Variable) const {
    ASTContext &AST = Variable.getASTContext();
    if (!definesDeviceVariable(Variable) || Variable.isTemplated() ||
        Variable.hasAttr<CUDASharedAttr>() || Variable.isExternallyVisible())
      return;
    if (!Variable.getType().isConstQualified())
      AST.CUDADeviceVarODRUsedByHost.insert(&Variable);
    if (!Job.HasHostHalf && !Job.IsRelocatable &&
        Variable.getKind() == Decl::Var && Variable.getIdentifier() &&
        Variable.getDeclContext()->getRedeclContext()->isTranslationUnit()) {
      Variable.addAttr(AsmLabelAttr::CreateImplicit(AST, Variable.getName()));
      Variable.addAttr(UsedAttr::CreateImplicit(AST));
    }
  }

  static void hide(DeclaratorDecl &D) {
    auto *Variable = dyn_cast<VarDecl>(&D);
    bool IsDeviceEntity = Variable ? definesDeviceVariable(*Variable)
                                   : D.hasAttr<CUDAGlobalAttr>() && D.hasBody();
    if (IsDeviceEntity && !D.getASTContext().getLangOpts().CUDAIsDevice &&
        !D.getLinkageAndVisibility().isVisibilityExplicit())
      D.addAttr(VisibilityAttr::CreateImplicit(D.getASTContext(),
                                               VisibilityAttr::Hidden));
  }

  const PluginJob &Job;
};

} // namespace

void registerSharedAttribute() {
  static const ParsedAttrInfoRegistry::Add<SharedAttribute> Entry(
      "nvptx-passes-shared", "__shared__ variables that have a constructor");
}

std::unique_ptr<ASTConsumer> declarationsAsInNvcc(const PluginJob &Job) {
  return std::make_unique<NvccDeclarations>(Job);
}

} // namespace nvptx_passes
