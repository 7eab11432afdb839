// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Walks over code that is no template. clang hands the instances of templates
// to a consumer one by one. These cost much less than RecursiveASTVisitor, to
// compile and to run.

#ifndef NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_WALK_H
#define NVPTX_PASSES_COMPILER_ENTRY_PLUGIN_FRONTEND_WALK_H

#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"

namespace nvptx_passes {

/// Visits all that \p D declares, and then \p D.
inline void forEachDeclIn(clang::Decl &D,
                          llvm::function_ref<void(clang::Decl &)> Visit) {
  if (auto *Friend = llvm::dyn_cast<clang::FriendDecl>(&D);
      Friend && Friend->getFriendDecl())
    forEachDeclIn(*Friend->getFriendDecl(), Visit);
  if (auto *Scope = llvm::dyn_cast<clang::DeclContext>(&D);
      Scope && !Scope->isDependentContext())
    for (clang::Decl *Inner : Scope->decls())
      forEachDeclIn(*Inner, Visit);
  Visit(D);
}

/// Null unless \p D defines a function that is no template.
inline clang::Stmt *bodyOf(clang::Decl &D) {
  auto *Function = llvm::dyn_cast<clang::FunctionDecl>(&D);
  return Function && Function->doesThisDeclarationHaveABody() &&
                 !Function->isDependentContext()
             ? Function->getBody()
             : nullptr;
}

/// \p Visit may replace the children of what it is given; the old ones are
/// visited.
inline void forEachStmtIn(clang::Stmt *Body,
                          llvm::function_ref<void(clang::Stmt &)> Visit) {
  for (llvm::SmallVector<clang::Stmt *> Work{Body}; !Work.empty();) {
    clang::Stmt *S = Work.pop_back_val();
    auto *Lambda = llvm::dyn_cast_or_null<clang::LambdaExpr>(S);
    if (!S || (Lambda && Lambda->isGenericLambda()))
      continue;
    llvm::append_range(Work, S->children());
    Visit(*S);
  }
}

} // namespace nvptx_passes

#endif
