// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For nvcc, __host__ and __device__ play no part in finding a function. clang
// drops those that the function around the expression may not call, even if
// nothing is called. The standard library's traits ask in a host template:
//
//   struct Twice { __device__ float operator()(float) const; };
//   std::is_invocable_v<Twice, float>   // true for nvcc, false for clang
//
// So while clang substitutes into a signature or a constraint, the function
// around it is __host__ __device__. No code is generated for such expressions.
// The mark is off whenever a declaration is instantiated, which would copy it.

#include "UnevaluatedCalls.h"

#include "clang/Sema/SemaCUDA.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Sema/TemplateInstCallback.h"

using namespace clang;

namespace nvptx_passes {

// For that type, clang's device overloads of pow and others give another result
// than the host's, and must not come into view.
static bool hasLongDouble(ArrayRef<TemplateArgument> Arguments) {
  return any_of(Arguments, [](const TemplateArgument &Argument) {
    if (Argument.getKind() == TemplateArgument::Pack)
      return hasLongDouble(Argument.getPackAsArray());
    return Argument.getKind() == TemplateArgument::Type &&
           Argument.getAsType().getNonReferenceType()->isSpecificBuiltinType(
               BuiltinType::LongDouble);
  });
}

namespace {

class BothSides : public TemplateInstantiationCallback {
public:
  explicit BothSides(Sema &S)
      : S(S), Host(CUDAHostAttr::CreateImplicit(S.Context)),
        Device(CUDADeviceAttr::CreateImplicit(S.Context)) {}

private:
  using Context = Sema::CodeSynthesisContext;

  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}
  void atTemplateBegin(const Sema &, const Context &New) override {
    Callers.push_back(callerIn(New));
    markOnly(Callers.back());
  }
  void atTemplateEnd(const Sema &, const Context &) override {
    if (Callers.size() > 1)
      Callers.pop_back();
    markOnly(Callers.back());
  }

  FunctionDecl *callerIn(const Context &New) const {
    switch (New.Kind) {
    case Context::ExplicitTemplateArgumentSubstitution:
    case Context::DeducedTemplateArgumentSubstitution:
      return hasLongDouble(New.template_arguments())
                 ? nullptr
                 : New.Entity->getAsFunction();
    case Context::ConstraintSubstitution:
    case Context::RequirementInstantiation:
      return S.getCurFunctionDecl(/*AllowLambda=*/true);
    case Context::TemplateInstantiation:
    case Context::LambdaExpressionSubstitution:
    case Context::BuildingDeductionGuides:
      return nullptr;
    default:
      return Callers.back();
    }
  }

  void markOnly(FunctionDecl *Caller) {
    if (Caller == Marked)
      return;
    if (Marked) {
      erase_if(Marked->getAttrs(),
               [&](const Attr *A) { return A == Host || A == Device; });
      if (Marked->getAttrs().empty())
        Marked->dropAttrs();
    }
    Marked = nullptr;
    CUDAFunctionTarget Side = S.CUDA().IdentifyTarget(Caller);
    if (!Caller || (Side != CUDAFunctionTarget::Host &&
                    Side != CUDAFunctionTarget::Device))
      return;
    Marked = Caller;
    Marked->addAttr(Host);
    Marked->addAttr(Device);
  }

  Sema &S;
  Attr *Host, *Device;
  SmallVector<FunctionDecl *> Callers{nullptr};
  FunctionDecl *Marked = nullptr;
};

class Installer : public SemaConsumer {
  void InitializeSema(Sema &S) override {
    S.TemplateInstCallbacks.push_back(std::make_unique<BothSides>(S));
  }
};

} // namespace

std::unique_ptr<ASTConsumer> allowUnevaluatedCalls() {
  return std::make_unique<Installer>();
}

} // namespace nvptx_passes
