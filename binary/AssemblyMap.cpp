//===- AssemblyMap.cpp - Where a text's instructions are ------------------===//

#include "binary/AssemblyMap.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spvflow::binary {
namespace {
struct Token {
  StringRef text;
  unsigned line = 0;
  unsigned column = 0;
};

class Lexer {
public:
  explicit Lexer(StringRef text) : text(text) {}

  /// Empty at the end.
  Token next() {
    for (bool inComment = false; at < text.size(); advance()) {
      inComment = text[at] == ';' || (inComment && text[at] != '\n');
      if (!inComment && !isSpace(text[at]))
        break;
    }
    Token token{{}, line, static_cast<unsigned>(at - lineStart + 1)};
    size_t start = at;
    for (bool inString = false; at < text.size(); advance()) {
      if (text[at] == '\\' && at + 1 < text.size())
        advance();
      else if (text[at] == '"')
        inString = !inString;
      else if (!inString && (isSpace(text[at]) || text[at] == ';'))
        break;
    }
    token.text = text.slice(start, at);
    return token;
  }

private:
  void advance() {
    if (text[at++] == '\n') {
      ++line;
      lineStart = at;
    }
  }

  StringRef text;
  size_t at = 0;
  size_t lineStart = 0;
  unsigned line = 1;
};

/// The enumerants OpenCL, OpenCL_C and so on are not opcodes.
bool isOpcode(StringRef word) {
  return word.size() > 2 && word.starts_with("Op") && isUpper(word[2]);
}
} // namespace

std::vector<AssemblyInstruction> mapAssembly(StringRef text) {
  std::vector<AssemblyInstruction> all;
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.text.empty();) {
    Token following = lexer.next();
    if (following.text == "=") {
      all.push_back({token.line, token.column, {}, token.text.drop_front()});
      lexer.next();
      following = lexer.next();
    } else if (isOpcode(token.text)) {
      all.push_back({token.line, token.column});
    } else if (token.text.starts_with("%") && !all.empty()) {
      all.back().ids.push_back(token.text.drop_front());
    }
    token = following;
  }
  return all;
}

} // namespace spvflow::binary
