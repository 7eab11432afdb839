// Two kernels are twins if they have one shape and their holes match: callees
// that are twins in turn, equal constants whose address does not matter, shared
// variables of their own, the very same object for any other global, and TBAA
// tags that give the same alias relation.

#include "Dedup/Twins.h"

#include "Dedup/Shape.h"
#include "Support/Compat.h"
#include "Support/Diagnostics.h"
#include "Support/PTXTokens.h"
#include "Target/DeviceModule.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptx_passes {
namespace {

/// All that a kernel reaches by direct calls.
struct Closure {
  MapVector<GlobalValue *, unsigned> Globals;
  MapVector<MDNode *, unsigned> Tags;
  Words Structure;
  bool CallsUnknownCode = false;
};

struct Identity {
  unsigned Code, Globals, Aliasing;
  std::shared_ptr<std::vector<GlobalValue *>> Reached;
  /// Each global that a twin must share, by its position in the closure.
  std::vector<GlobalValue *> Fixed;
};

class TwinFinder {
public:
  explicit TwinFinder(Module &M);
  std::vector<TwinGroup> find();

private:
  enum Role : uint64_t { SameObject, Callee, EqualConstant, OwnShared };

  bool isReplaceableCallee(GlobalValue &GV);
  bool isOwnShared(GlobalVariable &GV, const Closure &C);
  Closure closureOf(Function &Kernel);
  unsigned aliasRelation(const Closure &C);
  const Identity &identify(Function &Kernel);
  void explain(Function &Kernel, Function &Similar);

  Module &M;
  TargetLibraryInfoImpl LibraryInfo;
  ShapeTable Shapes;
  SetVector<Function *> Kernels;
  StringSet<> NamedInAssembly;
  DenseMap<GlobalValue *, bool> Replaceable;
  DenseMap<GlobalVariable *, SmallPtrSet<Function *, 2>> UsersOfShared;
  DenseMap<unsigned, std::unique_ptr<Identity>> Identities;
};

} // namespace

// The part of a name that neither inline assembly nor the back end respells.
static StringRef plainPrefix(StringRef Name) {
  return Name.take_while([](char C) { return isAlnum(C) || C == '_'; })
      .rtrim('_');
}

TwinFinder::TwinFinder(Module &M)
    : M(M), LibraryInfo(compat::tripleOf(M)), Shapes(M), Kernels(kernelsOf(M)) {
  SmallPtrSet<const InlineAsm *, 16> Seen;
  auto NoteNames = [&](StringRef Text) {
    for (PTXTokens Tokens(Text); !Tokens.done(); Tokens.next())
      if (PTXTokens::isName(Tokens.peek()))
        NamedInAssembly.insert(plainPrefix(Tokens.peek()));
  };
  NoteNames(M.getModuleInlineAsm());
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
          if (Seen.insert(Asm).second)
            NoteNames(Asm->getAsmString());
}

static bool isDefinedHere(const GlobalValue &GV) {
  return !GV.isDeclarationForLinker() && !GV.isInterposable();
}

static bool isHiddenOrODR(const GlobalValue &GV) {
  return GV.hasLocalLinkage() || GV.hasLinkOnceODRLinkage() ||
         GV.hasWeakODRLinkage();
}

static bool isEqualConstant(const GlobalVariable &GV) {
  return GV.isConstant() && GV.hasDefinitiveInitializer() &&
         isHiddenOrODR(GV) && GV.hasAtLeastLocalUnnamedAddr();
}

bool TwinFinder::isReplaceableCallee(GlobalValue &GV) {
  auto [It, IsNew] = Replaceable.try_emplace(&GV);
  if (auto *F = dyn_cast<Function>(&GV); IsNew && F)
    It->second =
        isDefinedHere(*F) && !Kernels.contains(F) &&
        !F->hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true);
  return It->second;
}

SmallPtrSet<Function *, 2> functionsUsing(GlobalVariable &GV) {
  SmallPtrSet<Function *, 2> Functions;
  SmallSetVector<User *, 8> Users(GV.user_begin(), GV.user_end());
  for (size_t I = 0; I != Users.size(); ++I) {
    User *U = Users[I];
    if (auto *Inst = dyn_cast<Instruction>(U))
      Functions.insert(Inst->getFunction());
    else if (!isa<GlobalValue>(U))
      Users.insert(U->user_begin(), U->user_end());
    else if (!U->getName().starts_with("llvm."))
      return {};
  }
  return Functions;
}

bool TwinFinder::isOwnShared(GlobalVariable &GV, const Closure &C) {
  if (GV.getAddressSpace() != SharedSpace || !isDefinedHere(GV) ||
      !isHiddenOrODR(GV) || !isa<UndefValue>(GV.getInitializer()) ||
      NamedInAssembly.contains(plainPrefix(GV.getName())))
    return false;
  auto [It, IsNew] = UsersOfShared.try_emplace(&GV);
  if (IsNew)
    It->second = functionsUsing(GV);
  const auto &Users = It->second;
  // Unknown code could name the variable, or call back a function that does.
  if (C.CallsUnknownCode && (!GV.hasLocalLinkage() || Users.size() != 1 ||
                             !Kernels.contains(*Users.begin())))
    return false;
  return !Users.empty() && Users.size() <= C.Globals.size() &&
         all_of(Users, [&](Function *F) {
           return C.Globals.contains(F) &&
                  (F == C.Globals.front().first || isReplaceableCallee(*F));
         });
}

Closure TwinFinder::closureOf(Function &Kernel) {
  Closure C;
  C.Globals.insert({&Kernel, 0});
  for (size_t I = 0; I != C.Globals.size(); ++I) {
    GlobalValue *GV = C.Globals.begin()[I].first;
    if (I != 0 && !isReplaceableCallee(*GV)) {
      // Code that is not followed may reach anything.
      C.CallsUnknownCode |= isa<Function>(GV) && !GV->isDeclaration();
      continue;
    }
    const Shape &S = Shapes.of(*cast<Function>(GV));
    C.CallsUnknownCode |= S.CallsUnknownCode;
    C.Structure.append({I, S.Id});
    for (GlobalValue *Named : S.Globals) {
      C.Structure.push_back(
          C.Globals.try_emplace(Named, C.Globals.size()).first->second);
      // A kernel that names itself can tell itself from its twin.
      if (Named == &Kernel)
        C.Structure.push_back(identityOf(Named));
    }
    for (MDNode *Tag : S.AliasTags)
      C.Structure.push_back(
          C.Tags.try_emplace(Tag, C.Tags.size()).first->second);
  }
  return C;
}

unsigned TwinFinder::aliasRelation(const Closure &C) {
  // Tags must be the very same ones if unknown code may be inlined beside them,
  // or if there are so many that the quadratic relation would be slow.
  constexpr size_t MaxComparedTags = 256;
  Words Relation;
  SmallVector<MemoryLocation> Locations;
  for (MDNode *Tag : make_first_range(C.Tags)) {
    if (C.CallsUnknownCode || C.Tags.size() > MaxComparedTags) {
      Relation.push_back(identityOf(Tag));
      continue;
    }
    AAMDNodes Info;
    Info.TBAA = Tag;
    Locations.push_back(MemoryLocation::getAfter(nullptr, Info));
  }

  TypeBasedAAResult TBAA(/*UsingTypeSanitizer=*/false);
  TargetLibraryInfo Library(LibraryInfo);
  AAResults AA(Library);
  SimpleAAQueryInfo Query(AA);
  for (auto [I, First] : enumerate(Locations)) {
    Relation.push_back(
        static_cast<uint64_t>(TBAA.getModRefInfoMask(First, Query, false)));
    for (const MemoryLocation &Second : ArrayRef(Locations).take_front(I))
      Relation.push_back(TBAA.alias(First, Second, Query, nullptr));
  }
  return Shapes.Intern(Relation);
}

const Identity &TwinFinder::identify(Function &Kernel) {
  // Kernels with the very same holes need one walk between them.
  const Shape &Own = Shapes.of(Kernel);
  Words Holes{Own.Id, isAddressUsed(Kernel) ? identityOf(&Kernel) : 0};
  for (GlobalValue *GV : Own.Globals)
    Holes.push_back(identityOf(GV));
  for (MDNode *Tag : Own.AliasTags)
    Holes.push_back(identityOf(Tag));
  std::unique_ptr<Identity> &Result = Identities[Shapes.Intern(Holes)];
  if (Result)
    return *Result;

  Result = std::make_unique<Identity>();
  Result->Reached = std::make_shared<std::vector<GlobalValue *>>();
  Closure C = closureOf(Kernel);
  Words Globals;
  for (GlobalValue *GV : drop_begin(make_first_range(C.Globals))) {
    auto *Var = dyn_cast<GlobalVariable>(GV);
    Role Kind = isReplaceableCallee(*GV)       ? Callee
                : Var && isEqualConstant(*Var) ? EqualConstant
                : Var && isOwnShared(*Var, C)  ? OwnShared
                                               : SameObject;
    Globals.push_back(Kind);
    Result->Fixed.push_back(Kind == SameObject ? GV : nullptr);
    if (Kind == SameObject) {
      Globals.push_back(identityOf(GV));
      continue;
    }
    Result->Reached->push_back(GV);
    if (Var)
      Globals.append({Shapes.of(Var->getValueType()), encode(Var->getAlign()),
                      Shapes.annotationsOn(*Var),
                      Var->hasSection() ? identityOf(Var) : 0,
                      Kind == OwnShared ? uint64_t(Var->getLinkage())
                                        : identityOf(Var->getInitializer())});
  }
  Result->Code = Shapes.Intern(C.Structure);
  Result->Globals = Shapes.Intern(Globals);
  Result->Aliasing = aliasRelation(C);
  return *Result;
}

void TwinFinder::explain(Function &Kernel, Function &Similar) {
  const Identity &Mine = identify(Kernel), &Theirs = identify(Similar);
  std::string Why = "the compiler may assume different things about which of "
                    "their pointers overlap";
  if (Shapes.of(Kernel).Id != Shapes.of(Similar).Id) {
    Why = "they come from different source lines, which line info must keep";
  } else if (Mine.Code != Theirs.Code) {
    Why = "the functions that they call differ";
  } else if (Mine.Globals != Theirs.Globals) {
    Why = "their constants (such as __func__ or the text of an assert) or "
          "shared variables differ";
    for (auto [A, B] : zip(Mine.Fixed, Theirs.Fixed))
      if (A && B && A != B)
        Why = "one uses " + quotedName(*A) + " where the other uses " +
              quotedName(*B);
  }
  remarkMissed(DedupPassName, "NearTwin", Kernel,
               quotedName(Kernel) + " has the instructions of " +
                   quotedName(Similar) + " but stays apart: " + Why);
}

static bool hasFullDebugInfo(const Function &F) {
  DISubprogram *SP = F.getSubprogram();
  return SP && SP->getUnit() &&
         SP->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

std::vector<TwinGroup> TwinFinder::find() {
  MapVector<unsigned, SmallVector<Function *, 2>> Buckets;
  for (Function *Kernel : Kernels) {
    if (hasFullDebugInfo(*Kernel))
      remarkMissed(
          DedupPassName, "DebugInfo", *Kernel,
          quotedName(*Kernel) +
              " is not compared with other kernels: it has full debug info");
    else if (isDefinedHere(*Kernel) && Kernel->hasName())
      Buckets[Shapes.of(*Kernel).IdWithoutLines].push_back(Kernel);
  }

  bool Explain = wantsRemarks(M.getContext(), DedupPassName);
  std::vector<TwinGroup> Groups;
  for (ArrayRef<Function *> Bucket : make_second_range(Buckets)) {
    if (Bucket.size() == 1)
      continue;
    MapVector<std::tuple<unsigned, unsigned, unsigned>, TwinGroup> Classes;
    for (Function *Kernel : Bucket) {
      const Identity &Id = identify(*Kernel);
      TwinGroup &Group = Classes[{Id.Code, Id.Globals, Id.Aliasing}];
      if (Explain && Group.empty() && Kernel != Bucket[0])
        explain(*Kernel, *Bucket[0]);
      Group.push_back({Kernel, Id.Reached});
    }
    for (TwinGroup &Group : make_second_range(Classes))
      if (Group.size() > 1)
        Groups.push_back(std::move(Group));
  }
  return Groups;
}

bool isAddressUsed(const Function &Kernel) {
  return any_of(Kernel.users(),
                [](const User *U) { return isa<Instruction>(U); }) ||
         Kernel.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true);
}

std::vector<TwinGroup> findTwins(Module &M) { return TwinFinder(M).find(); }

} // namespace nvptx_passes
