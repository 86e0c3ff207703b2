//===- NameLocations.cpp - Names in text without locations ----------------===//

#include "input/NameLocations.h"

#include "dialect/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace spvflow::input {
namespace {
constexpr StringLiteral kOpening = " loc(";

/// The length of the string that opens `text`. MLIR prints a quote in a string
/// as a number.
size_t stringLength(StringRef text) {
  return std::min(text.find('"', 1), text.size() - 1) + 1;
}

/// Takes what stands up to the next location, outside any string.
StringRef takeCode(StringRef &line) {
  size_t at = 0;
  while (at < line.size() && !line.drop_front(at).starts_with(kOpening))
    at += line[at] == '"' ? stringLength(line.drop_front(at)) : 1;
  StringRef code = line.take_front(at);
  line = line.drop_front(at);
  return code;
}

/// Takes the location that opens `line`, and returns what its brackets hold.
StringRef takeLocation(StringRef &line) {
  line = line.drop_front(kOpening.size());
  size_t at = 0;
  for (int depth = 1; at < line.size();) {
    depth += (line[at] == '(') - (line[at] == ')');
    if (depth == 0)
      break;
    at += line[at] == '"' ? stringLength(line.drop_front(at)) : 1;
  }
  StringRef contents = line.take_front(at);
  line = line.substr(at + 1);
  return contents;
}

/// With its quotes; empty unless the contents are those of a name location.
StringRef nameOf(StringRef contents) {
  if (!contents.starts_with("\""))
    return {};
  size_t length = stringLength(contents);
  return contents.substr(length).starts_with(":") ? StringRef()
                                                  : contents.take_front(length);
}
} // namespace

std::string keepOnlyNames(StringRef text) {
  StringMap<StringRef> aliases;
  SmallVector<StringRef> lines;
  for (StringRef line : split(text.rtrim('\n'), '\n')) {
    if (!line.starts_with("#loc")) {
      lines.push_back(line);
      continue;
    }
    StringRef alias = takeCode(line).rtrim(" =");
    aliases[alias] = line.empty() ? line : takeLocation(line);
  }
  const std::string attribute = (dialect::raw::kName + " = ").str();
  std::string result;
  for (StringRef line : lines) {
    // Such a line is a variable's, or has a function's parameters.
    bool hasAttribute = line.contains(attribute);
    for (result += takeCode(line); !line.empty(); result += takeCode(line)) {
      StringRef contents = takeLocation(line);
      auto alias = aliases.find(contents);
      StringRef name =
          nameOf(alias == aliases.end() ? contents : alias->second);
      if (!name.empty() && !hasAttribute)
        result.append(kOpening).append(name).push_back(')');
    }
    result += '\n';
  }
  return result;
}

void locateNamedOps(std::string &text, StringRef file) {
  if (!StringRef(text).contains(dialect::raw::kNamedLocations) ||
      StringRef(text).contains("#loc") ||
      StringRef(text).contains("loc(unknown)"))
    return;
  std::string quoted, result;
  raw_string_ostream quotedOut(quoted), out(result);
  printEscapedString(file, quotedOut);
  unsigned number = 0;
  for (StringRef line : split(text, '\n')) {
    out << (number++ ? "\n" : "");
    StringRef rest = line;
    StringRef code = takeCode(rest);
    StringRef contents = rest.empty() ? rest : takeLocation(rest);
    if (contents.empty() || nameOf(contents) != contents ||
        !rest.trim().empty()) {
      out << line;
      continue;
    }
    StringRef op = code.ltrim();
    if (op.starts_with("%"))
      op = code.split('=').second.ltrim();
    out << code << kOpening << contents << "(\"" << quoted << "\":" << number
        << ':' << code.size() - op.size() + 1 << "))" << rest;
  }
  text = std::move(result);
}

} // namespace spvflow::input
