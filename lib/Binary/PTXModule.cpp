#include "Binary/PTXModule.h"

#include "Support/Files.h"
#include "Support/PTXTokens.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace nvptx_passes {
namespace {

class Reader {
public:
  explicit Reader(StringRef Text) : Tokens(withoutByteOrderMark(Text)) {
    M.Text = Text;
  }
  Expected<PTXModule> read();

private:
  Error errorAt(StringRef Token, const Twine &Message) const {
    size_t Line =
        M.Text.take_front(Token.data() - M.Text.data()).count('\n') + 1;
    return createStringError("line " + Twine(Line) + ": " + Message);
  }
  void skipList();
  Expected<StringRef> skipBrackets(StringRef Open);
  Error readItem();

  PTXTokens Tokens;
  PTXModule M;
};

} // namespace

// The rest of a directive that ends without a semicolon.
void Reader::skipList() {
  while (Tokens.peek() == ",") {
    Tokens.next();
    M.HasDebugInfo |= Tokens.next() == "debug";
  }
}

Expected<StringRef> Reader::skipBrackets(StringRef Open) {
  char Close = Open[0] == '{' ? '}' : ')';
  for (size_t Depth = 1; !Tokens.done();) {
    StringRef Token = Tokens.next();
    if (Token[0] == Open[0])
      ++Depth;
    else if (Token[0] == Close && --Depth == 0)
      return Token;
  }
  return errorAt(Open, "this '" + Open + "' is never closed");
}

// ptxas lets directives touch, as in `.visible.entry`.
static bool hasDirective(StringRef Token, StringRef Directive) {
  size_t At = Token.find(Directive);
  return At != StringRef::npos && (Token.size() == At + Directive.size() ||
                                   Token[At + Directive.size()] == '.');
}

static void noteDirective(PTXItem &Item, StringRef Token) {
  Item.IsExtern |= hasDirective(Token, ".extern");
  if (Item.Kind != PTXItem::Other)
    return;
  if (hasDirective(Token, ".entry"))
    Item.Kind = PTXItem::Entry;
  else if (hasDirective(Token, ".func"))
    Item.Kind = PTXItem::Function;
  else if (hasDirective(Token, ".shared"))
    Item.Kind = PTXItem::SharedVariable;
  else if (hasDirective(Token, ".global") || hasDirective(Token, ".const"))
    Item.Kind = PTXItem::Variable;
}

Error Reader::readItem() {
  PTXItem Item;
  StringRef First = Tokens.peek(), Last;
  if (First[0] != '.')
    return errorAt(First, "expected a PTX directive");
  bool InInitializer = false, InPragma = false;
  while (true) {
    if (Tokens.done())
      return errorAt(First, "the file ends inside this declaration");
    StringRef Token = Last = Tokens.next();
    // An entry may have `.pragma "...";` before its body.
    if (Token == ";" && !std::exchange(InPragma, false))
      break;
    if (Token == "(" || Token == "{") {
      Expected<StringRef> Close = skipBrackets(Token);
      if (!Close)
        return Close.takeError();
      Last = *Close;
      if (Token == "{" && !InInitializer) {
        Item.Body = span(Token, Last);
        break;
      }
    } else if (Token[0] == '.') {
      InPragma |= Token == ".pragma" && Item.Kind == PTXItem::Entry;
      noteDirective(Item, Token);
    } else if (Item.Name.empty() && Item.Kind != PTXItem::Other &&
               PTXTokens::isName(Token)) {
      Item.Name = Token;
    }
    InInitializer |= Token == "=";
  }
  Item.Text = span(First, Last);
  if (!Item.Name.empty()) {
    auto [Known, IsNew] = M.ByName.try_emplace(Item.Name, M.Items.size());
    if (!IsNew && !Item.Body.empty() && !M.Items[Known->second].Body.empty())
      return errorAt(First, "'" + Item.Name + "' is defined twice");
    if (!Item.Body.empty())
      Known->second = M.Items.size();
  }
  M.Items.push_back(Item);
  return Error::success();
}

Expected<PTXModule> Reader::read() {
  if (Tokens.peek() != ".version")
    return errorAt(Tokens.done() ? M.Text : Tokens.peek(),
                   "PTX must begin with .version");
  while (!Tokens.done()) {
    StringRef Token = Tokens.peek();
    if (Token == ";") {
      Tokens.next();
    } else if (is_contained({".version", ".address_size", ".target", ".file"},
                            Token)) {
      Tokens.next();
      StringRef Value = Tokens.next();
      if (Token == ".target")
        M.Target = Value;
      M.HasDebugInfo |= Token == ".file";
      while (Token == ".file" && Tokens.peek().starts_with("\""))
        Tokens.next();
      skipList();
    } else if (Error E = readItem()) {
      return E;
    }
  }
  if (M.Target.empty())
    return errorAt(M.Text, "no .target directive");
  return std::move(M);
}

bool PTXModule::looksLike(StringRef Text) {
  return PTXTokens(withoutByteOrderMark(Text)).peek() == ".version";
}

Expected<PTXModule> PTXModule::read(StringRef Text) {
  return Reader(Text).read();
}

std::string renameTokens(StringRef Text,
                         function_ref<std::string(StringRef)> Rename) {
  std::string Result;
  const char *Copied = Text.begin();
  for (PTXTokens Tokens(Text); !Tokens.done(); Tokens.next())
    if (std::string New = Rename(Tokens.peek()); !New.empty()) {
      Result.append(Copied, Tokens.peek().begin()).append(New);
      Copied = Tokens.peek().end();
    }
  return Result.append(Copied, Text.end());
}

} // namespace nvptx_passes
