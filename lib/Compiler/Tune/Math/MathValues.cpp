// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The math functions that we know, and their values at constants.
//
// The host computes in long double and we round once, so its library would have
// to be off by many of its own last places to pass CUDA's bound of 1 ulp or
// more. Functions whose host forms are poor near their zeros, such as lgamma
// and the Bessel functions, are not listed.

#include "Compiler/Tune/Math/MathCall.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <limits>

using namespace llvm;

namespace nvptx_passes {

#define UNARY(Name) {#Name, [](long double X) { return std::Name(X); }}
#define BINARY(Name)                                                           \
  {#Name, nullptr, [](long double X, long double Y) { return std::Name(X, Y); }}
static constexpr MathFunction Functions[] = {
    UNARY(acos),
    UNARY(acosh),
    UNARY(asin),
    UNARY(asinh),
    UNARY(atan),
    BINARY(atan2),
    UNARY(atanh),
    UNARY(cbrt),
    UNARY(cos),
    UNARY(cosh),
    UNARY(erf),
    UNARY(erfc),
    UNARY(exp),
    UNARY(exp2),
    UNARY(expm1),
    BINARY(fmod),
    BINARY(hypot),
    UNARY(log),
    UNARY(log10),
    UNARY(log1p),
    UNARY(log2),
    BINARY(pow),
    BINARY(remainder),
    UNARY(sin),
    UNARY(sinh),
    UNARY(tan),
    UNARY(tanh),
    UNARY(tgamma),
    {"exp10", [](long double X) { return std::pow(10.0L, X); }},
    {"normcdf",
     [](long double X) { return std::erfc(-X / std::sqrt(2.0L)) / 2; }},
    {"rcbrt", [](long double X) { return 1 / std::cbrt(X); }},
    {"rsqrt", [](long double X) { return 1 / std::sqrt(X); }}};
#undef UNARY
#undef BINARY

const MathFunction *mathFunctionNamed(StringRef Symbol, FunctionType *Type) {
  llvm::Type *Result = Type->getReturnType();
  // Under LTO each file brings its own copy, which is numbered after a dot.
  if (auto [Stem, Number] = Symbol.split('.'); all_of(Number, isDigit))
    Symbol = Stem;
  if (!Symbol.consume_front("__nv_") ||
      !(Result->isDoubleTy() ||
        (Result->isFloatTy() && Symbol.consume_back("f"))) ||
      size_t(count(Type->params(), Result)) != Type->getNumParams())
    return nullptr;
  for (const MathFunction &Function : Functions)
    if (Function.Name == Symbol && Function.arity() == Type->getNumParams())
      return &Function;
  return nullptr;
}

// What happens to denormals, and which NaN comes out, is left to the GPU.
static bool isOrdinary(const APFloat &Number) {
  return Number.isFinite() && !Number.isDenormal();
}

Value *evaluate(const MathCall &C) {
  bool IsFloat = C.type()->isFloatTy();
  if (!IsFloat && std::numeric_limits<long double>::digits < 64)
    return nullptr;
  SmallVector<long double, 2> Operands;
  for (unsigned N = 0; N != C.Callee->arity(); ++N) {
    auto *Operand = dyn_cast<ConstantFP>(C.operand(N));
    if (!Operand || !isOrdinary(Operand->getValue()))
      return nullptr;
    Operands.push_back(Operand->getValue().convertToDouble());
  }
  long double Exact = C.Callee->Unary
                          ? C.Callee->Unary(Operands[0])
                          : C.Callee->Binary(Operands[0], Operands[1]);
  APFloat Rounded = IsFloat ? APFloat(float(Exact)) : APFloat(double(Exact));
  return isOrdinary(Rounded) ? ConstantFP::get(C.type(), Rounded) : nullptr;
}

} // namespace nvptx_passes
