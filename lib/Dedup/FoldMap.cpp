#include "nvptx-passes/FoldMap.h"

#include "Support/Files.h"
#include "Support/JSONText.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptx_passes {

static constexpr StringLiteral RecordName = "nvptx-passes.folded";

void FoldMap::record(Module &M, StringRef Removed, StringRef Kept) {
  LLVMContext &Ctx = M.getContext();
  M.getOrInsertNamedMetadata(RecordName)
      ->addOperand(MDNode::get(
          Ctx, {MDString::get(Ctx, Removed), MDString::get(Ctx, Kept)}));
}

FoldMap FoldMap::fromModule(const Module &M) {
  FoldMap Map;
  NamedMDNode *Record = M.getNamedMetadata(RecordName);
  // Newest first, as a later run may have removed what an earlier one kept.
  for (unsigned I = Record ? Record->getNumOperands() : 0; I-- != 0;) {
    MDNode *Entry = Record->getOperand(I);
    if (Entry->getNumOperands() != 2)
      continue;
    auto *Removed = dyn_cast_or_null<MDString>(Entry->getOperand(0));
    auto *Kept = dyn_cast_or_null<MDString>(Entry->getOperand(1));
    if (Removed && Kept)
      Map.KeptFor.emplace(Removed->getString(), Map.resolve(Kept->getString()));
  }
  return Map;
}

Expected<FoldMap> FoldMap::fromJSON(StringRef Text) {
  Expected<json::Value> Root = json::parse(withoutByteOrderMark(Text));
  if (!Root)
    return createStringError("fold map: " + toString(Root.takeError()));
  json::Object *Fields = Root->getAsObject();
  std::optional<int64_t> Version =
      Fields ? Fields->getInteger("version") : std::nullopt;
  if (!Version)
    return createStringError("fold map: no \"version\" field");
  if (*Version != FormatVersion)
    return createStringError(
        "fold map: version " + Twine(*Version) +
        " is unknown to this release, which reads version " +
        Twine(FormatVersion));
  json::Object *Folded = Fields->getObject("folded");
  if (!Folded)
    return createStringError("fold map: no \"folded\" object");

  FoldMap Map;
  for (auto &[Removed, Kept] : *Folded) {
    std::optional<StringRef> Name = Kept.getAsString();
    if (!Name)
      return createStringError("fold map: the entry for '" + Removed.str() +
                               "' is not a string");
    Map.KeptFor.emplace(Removed.str(), *Name);
  }
  return Map;
}

std::string FoldMap::toJSON() const {
  return jsonText([&](json::OStream &J) {
    J.attribute("version", FormatVersion);
    J.attributeObject("folded", [&] {
      for (const auto &[Removed, Kept] : KeptFor)
        J.attribute(asUTF8(Removed), asUTF8(Kept));
    });
  });
}

StringRef FoldMap::resolve(StringRef Name) const {
  auto It = KeptFor.find(Name);
  return It == KeptFor.end() ? Name : StringRef(It->second);
}

} // namespace nvptx_passes
