#include "Support/PTXTokens.h"

#include <array>

using namespace llvm;

namespace nvptx_passes {

static constexpr std::array<bool, 256> WordCharacters = [] {
  std::array<bool, 256> Table{};
  for (int C = 0; C != 256; ++C)
    Table[C] = (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
               (C >= '0' && C <= '9') || C == '_' || C == '$' || C == '%' ||
               C == '.';
  return Table;
}();

static bool inWord(char C) {
  return WordCharacters[static_cast<unsigned char>(C)];
}

static StringRef skipBlanks(StringRef Text) {
  while (!Text.empty()) {
    if (Text[0] == ' ' || (Text[0] >= '\t' && Text[0] <= '\r'))
      Text = Text.drop_front();
    else if (Text.starts_with("//"))
      Text = Text.substr(Text.find('\n'));
    else if (size_t End =
                 Text.starts_with("/*") ? Text.find("*/", 2) : StringRef::npos;
             End != StringRef::npos)
      Text = Text.substr(End + 2);
    else
      break;
  }
  return Text;
}

static size_t tokenLength(StringRef Text) {
  // A comment that never ends is one last token, for the reader to reject.
  if (Text.empty() || Text.starts_with("/*"))
    return Text.size();
  size_t Length = 1;
  if (Text[0] == '"') {
    while (Length < Text.size() && Text[Length] != '"' && Text[Length] != '\n')
      Length += Text[Length] == '\\' ? 2 : 1;
    return Length + 1;
  }
  if (inWord(Text[0]))
    while (Length < Text.size() && inWord(Text[Length]))
      ++Length;
  return Length;
}

StringRef PTXTokens::next() {
  StringRef Previous = Current;
  Rest = skipBlanks(Rest);
  Current = Rest.take_front(tokenLength(Rest));
  Rest = Rest.substr(Current.size());
  return Previous;
}

bool PTXTokens::isName(StringRef Token) {
  return !Token.empty() && inWord(Token[0]) && Token[0] != '.' &&
         (Token[0] < '0' || Token[0] > '9');
}

} // namespace nvptx_passes
