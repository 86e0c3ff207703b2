//===- Print.cpp - MLIR text that MLIR reads back -------------------------===//

#include "input/Print.h"

#include "input/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace spvflow::input {

static void respellCaseLiterals(std::string &text) {
  StringRef whole = text;
  std::string result;
  size_t copied = 0;
  // The printer gives each case a line, "LITERAL: ^block".
  for (size_t end = 0; (end = whole.find(": ^", end)) != StringRef::npos;
       ++end) {
    size_t start = end;
    while (start && isDigit(whole[start - 1]))
      --start;
    uint64_t literal = 0;
    if (whole.slice(start, end).getAsInteger(10, literal) ||
        static_cast<int64_t>(literal) >= 0 ||
        !whole.take_front(start).rtrim(" \t").ends_with("\n"))
      continue;
    result += whole.slice(copied, start);
    result += itostr(static_cast<int64_t>(literal));
    copied = end;
  }
  if (copied)
    text = result.append(whole.drop_front(copied));
}

/// The groups of results, such as "2" for `%2#1`, that a case takes from.
static StringSet<> groupsInCases(StringRef text) {
  StringSet<> groups;
  for (size_t at = 0; (at = text.find(": ^", at)) != StringRef::npos; ++at) {
    StringRef operands = text.drop_front(at + 3).drop_while(isNamePart);
    if (!operands.consume_front("("))
      continue;
    while (operands.consume_front("%")) {
      StringRef name = operands.take_while(isNamePart);
      operands = operands.drop_front(name.size());
      if (operands.consume_front("#"))
        groups.insert(name);
      operands = operands.drop_while(isDigit).ltrim(", ");
    }
  }
  return groups;
}

/// The length of the string or comment that opens `text`, or else one.
static size_t opaqueLength(StringRef text) {
  if (text.starts_with("//"))
    return text.split('\n').first.size();
  return text[0] == '"' ? std::min(endOfString(text, 0) + 1, text.size()) : 1;
}

/// `%2:2` becomes `%2, %r2.1`, and its uses follow.
static void nameEachResult(std::string &text) {
  StringSet<> groups = groupsInCases(text);
  if (groups.empty())
    return;
  std::string result;
  // Each result has a type in the text, so a false count cannot blow it up.
  size_t namesLeft = text.size();
  for (StringRef rest = text; !rest.empty();) {
    StringRef name =
        rest[0] == '%' ? rest.drop_front().take_while(isNamePart) : "";
    StringRef after = rest.drop_front(1 + name.size());
    bool isUse = after.starts_with("#");
    unsigned number = 0;
    if (!groups.contains(name) || !after.consume_front(isUse ? "#" : ":") ||
        after.consumeInteger(10, number) || (!isUse && number > namesLeft)) {
      size_t length = opaqueLength(rest);
      result += rest.take_front(length);
      rest = rest.drop_front(length);
      continue;
    }
    namesLeft -= isUse ? 0 : number;
    ListSeparator comma;
    for (unsigned index = isUse ? number : 0; index < number + isUse; ++index)
      (result += StringRef(comma)) +=
          index ? ("%r" + name + "." + Twine(index)).str() : ("%" + name).str();
    rest = after;
  }
  text = std::move(result);
}

void respellSwitches(std::string &text) {
  respellCaseLiterals(text);
  nameEachResult(text);
}

std::string printModule(mlir::Operation *module) {
  std::string text;
  raw_string_ostream out(text);
  module->print(out, mlir::OpPrintingFlags().assumeVerified());
  respellSwitches(text);
  return text;
}

} // namespace spvflow::input
