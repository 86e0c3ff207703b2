//===- Scanner.cpp - Steps through MLIR text ------------------------------===//

#include "dialect/Scanner.h"

#include <array>

using namespace llvm;

namespace spvflow::dialect {

static bool isPlainCharacter(char c) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    table.fill(true);
    for (char special : std::string_view("\"/%^@!#([{<>}])\n"))
      table[special] = false;
    return table;
  }();
  return kTable[static_cast<uint8_t>(c)];
}

bool Scanner::isPlain(StringRef token) { return isPlainCharacter(token[0]); }

void Scanner::countBracket(char c) {
  if (c == '(' || c == '[' || c == '{' || c == '<') {
    open.push_back(c);
  } else if (c == '>') {
    if (!open.empty() && open.back() == '<' && text[at - 2] != '-')
      open.pop_back();
  } else if (c == ')' || c == ']' || c == '}') {
    // A '<' that is still open was a comparison.
    while (!open.empty() && open.pop_back_val() == '<')
      ;
  }
}

/// Starts after the opening quote. A string ends with its line at the latest.
void Scanner::skipString() {
  while (!atEnd() && text[at] != '\n') {
    char c = text[at++];
    if (c == '"')
      return;
    at += c == '\\' && !atEnd();
  }
}

StringRef Scanner::take() {
  size_t start = at;
  char c = text[at++];
  if (isPlainCharacter(c)) {
    while (!atEnd() && isPlainCharacter(text[at]))
      ++at;
  } else if (c == '"' || (c == '@' && rest().starts_with("\""))) {
    at += c == '@';
    skipString();
  } else if (c == '/' && rest().starts_with("/")) {
    at += rest().split('\n').first.size();
  } else if (c == '%' || c == '^' || c == '@' || c == '!' || c == '#') {
    while (!atEnd() && isNamePart(text[at]))
      ++at;
  } else {
    countBracket(c);
  }
  return text.slice(start, at);
}

void Scanner::leaveBrackets(size_t outer) {
  while (!atEnd() && depth() > outer)
    take();
}

StringRef Scanner::takeStatement() {
  size_t start = at;
  for (size_t outer = depth(); !atEnd() && take() != "\n";)
    leaveBrackets(outer);
  return text.slice(start, at);
}

} // namespace spvflow::dialect
