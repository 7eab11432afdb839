// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A request is an unrolling pragma, plus a mark that we made it.

#include "Transforms/Tune/Unrolling.h"

#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral DoneMark = "nvptx-passes.unrolled";

void requestUnrolling(Loop &L, unsigned Factor) {
  LLVMContext &Ctx = L.getHeader()->getContext();
  SmallVector<Metadata *> Request{MDString::get(
      Ctx, Factor ? "llvm.loop.unroll.count" : "llvm.loop.unroll.full")};
  if (Factor)
    Request.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Ctx), Factor)));
  L.setLoopID(makePostTransformationMetadata(
      Ctx, L.getLoopID(), {"llvm.loop.unroll."},
      {MDNode::get(Ctx, Request),
       MDNode::get(Ctx, MDString::get(Ctx, DoneMark))}));
}

bool wasUnrolledHere(const Loop &L) {
  return findOptionMDForLoop(&L, DoneMark) != nullptr;
}

} // namespace nvptx_passes
