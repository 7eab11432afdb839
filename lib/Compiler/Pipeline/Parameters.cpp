// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Only the first error is kept.

#include "Compiler/Pipeline/Parameters.h"

#include "Support/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptx_passes {

Parameters::Parameters(StringRef Text) {
  Text.split(Rest, ';', -1, /*KeepEmpty=*/false);
}

bool Parameters::flag(const Twine &Name) {
  size_t Before = Rest.size();
  erase(Rest, Known.emplace_back(Name.str()));
  return Rest.size() != Before;
}

std::optional<size_t> Parameters::mode(ArrayRef<StringRef> Modes) {
  std::optional<size_t> Chosen;
  for (StringRef Parameter : Rest) {
    const StringRef *Mode = find(Modes, Parameter);
    if (Mode == Modes.end())
      continue;
    if (Chosen && Modes[*Chosen] != Parameter)
      fail("'" + Parameter + "' contradicts the mode before it");
    Chosen = Mode - Modes.begin();
  }
  for (StringRef Mode : Modes)
    flag(Mode);
  return Chosen;
}

SmallVector<std::string, 1> Parameters::values(StringRef Key, StringRef Shape) {
  Known.push_back((Key + "=" + Shape).str());
  SmallVector<std::string, 1> Values;
  erase_if(Rest, [&](StringRef Parameter) {
    auto [Name, Value] = Parameter.split('=');
    if (Name != Key || Value.empty())
      return false;
    Values.emplace_back(Value);
    return true;
  });
  return Values;
}

std::string Parameters::value(StringRef Key, StringRef Shape) {
  SmallVector<std::string, 1> Values = values(Key, Shape);
  return Values.empty() ? "" : Values.back();
}

std::optional<unsigned> Parameters::number(StringRef Key, unsigned Least,
                                           unsigned Most, StringRef Expected) {
  std::string Text = value(Key, "N");
  unsigned Number = 0;
  if (to_integer(Text, Number, 10) && Number >= Least && Number <= Most)
    return Number;
  if (!Text.empty())
    fail("invalid parameter '" + Key + "=" + Text + "'; expected " + Expected);
  return std::nullopt;
}

SmallVector<StringRef> Parameters::matching(bool (*Matches)(StringRef),
                                            StringRef Shapes) {
  if (!Shapes.empty())
    Known.emplace_back(Shapes);
  SmallVector<StringRef> Found(make_filter_range(Rest, Matches));
  erase_if(Rest, Matches);
  return Found;
}

void Parameters::fail(const Twine &Message) {
  if (Failure.empty())
    Failure = Message.str();
}

std::string didYouMean(StringRef Given, ArrayRef<std::string> Known) {
  StringRef Key = Given.split('=').first, Nearest;
  // One slip in a short name, or two letters that are swapped.
  unsigned Least = UINT_MAX;
  for (StringRef Name : Known) {
    StringRef Right = Name.split('=').first;
    unsigned Distance = Key.edit_distance(Right);
    bool IsNear =
        Distance <= std::max<size_t>(1, (Key.size() - 1) / 3) ||
        (Distance == 2 && std::is_permutation(Key.begin(), Key.end(),
                                              Right.begin(), Right.end()));
    if (IsNear && Distance < std::min<size_t>(Least, Key.size()))
      std::tie(Least, Nearest) = std::pair(Distance, Name);
  }
  return Nearest.empty() ? "" : "; did you mean '" + Nearest.str() + "'?";
}

Error Parameters::finish() {
  // A misspelt name explains more than the lack of what it stands for.
  if (std::string Hint = Rest.empty() ? "" : didYouMean(Rest[0], Known);
      !Hint.empty())
    Failure = ("invalid parameter '" + Rest[0] + "'" + Hint).str();
  if (!Rest.empty()) {
    // Each no-NAME goes without saying.
    if (any_of(Known, [](StringRef Name) { return Name.starts_with("no-"); })) {
      erase_if(Known, [](StringRef Name) { return Name.starts_with("no-"); });
      Known.emplace_back("no-NAME");
    }
    std::string Last = Known.empty() ? "none" : Known.pop_back_val();
    fail("invalid parameter '" + Rest[0] + "'; expected " + join(Known, ", ") +
         (Known.empty() ? "" : " or ") + Last);
  }
  return Failure.empty() ? Error::success() : createStringError(Failure);
}

std::string escapeValue(StringRef Value) {
  return percentEncoded(Value, [](char C) {
    return isPrint(C) && !StringRef("%;,<>()").contains(C);
  });
}

std::string unescapeValue(StringRef Value) {
  std::string Text;
  while (!Value.empty()) {
    bool IsEscape = Value.size() >= 3 && Value[0] == '%' &&
                    isHexDigit(Value[1]) && isHexDigit(Value[2]);
    Text += IsEscape ? char(hexFromNibbles(Value[1], Value[2])) : Value[0];
    Value = Value.drop_front(IsEscape ? 3 : 1);
  }
  return Text;
}

} // namespace nvptx_passes
