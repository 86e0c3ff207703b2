//===- Text.cpp - MLIR text, before the parser sees it --------------------===//

#include "input/Text.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace spvflow::input {

size_t endOfString(StringRef text, size_t at) {
  for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
    at += text[at] == '\\';
  return at;
}

mlir::Location locateOffset(mlir::StringAttr file, StringRef text,
                            size_t offset) {
  StringRef before = text.take_front(offset);
  return mlir::FileLineColLoc::get(file, before.count('\n') + 1,
                                   offset - before.rfind('\n'));
}

namespace {
/// Steps through text, past its strings and comments, and counts brackets.
class Scanner {
public:
  explicit Scanner(StringRef text) : text(text) {}

  bool atEnd() const { return at >= text.size(); }
  size_t offset() const { return at; }
  size_t depth() const { return open.size(); }

  /// Takes a string, a comment, an alias's name, a bracket, a line's end, or a
  /// run of other characters.
  StringRef take();
  /// Takes the rest of the line, and further ones while a bracket is open.
  void takeStatement();

private:
  void countBracket(char c);

  StringRef text;
  size_t at = 0;
  SmallVector<char, 64> open;
};

void Scanner::countBracket(char c) {
  if (c == '(' || c == '[' || c == '{' || c == '<') {
    open.push_back(c);
  } else if (c == '>') {
    if (!open.empty() && open.back() == '<' && text[at - 1] != '-')
      open.pop_back();
  } else if (c == ')' || c == ']' || c == '}') {
    // A '<' that is still open was a comparison.
    while (!open.empty() && open.pop_back_val() == '<')
      ;
  }
}

/// Whether a character starts nothing that the scanner looks for.
constexpr auto kIsPlain = [] {
  std::array<bool, 256> table{};
  table.fill(true);
  for (char c : std::string_view("\"/!#([{<>}])\n"))
    table[c] = false;
  return table;
}();

StringRef Scanner::take() {
  size_t start = at;
  while (!atEnd() && kIsPlain[static_cast<uint8_t>(text[at])])
    ++at;
  if (at != start)
    return text.slice(start, at);
  char c = text[at];
  if (c == '"')
    at = endOfString(text, at);
  else if (c == '/' && text.substr(at, 2) == "//")
    at = std::min(text.find('\n', at), text.size()) - 1;
  else if (c == '!' || c == '#')
    at += text.drop_front(at + 1).take_while(isNamePart).size();
  else
    countBracket(c);
  return text.slice(start, ++at);
}

void Scanner::takeStatement() {
  for (size_t outer = depth(); !atEnd();)
    if (take() == "\n" && depth() <= outer)
      return;
}

/// What an alias stands for.
struct Extent {
  size_t depth = 0, size = 0;
};

/// The parser's time is quadratic in a number's digits, and it makes room for
/// as many results as `%name#N` claims.
bool hasHugeNumber(StringRef token, bool followsName) {
  constexpr size_t kMaxDigits = 2000, kMaxResultDigits = 6;
  if (token[0] == '#')
    return followsName &&
           token.drop_front().take_while(isDigit).size() > kMaxResultDigits;
  size_t run = 0;
  return token.size() > kMaxDigits &&
         kIsPlain[static_cast<uint8_t>(token[0])] && any_of(token, [&](char c) {
           return (run = isDigit(c) ? run + 1 : 0) > kMaxDigits;
         });
}
} // namespace

std::optional<Excess> findExcess(StringRef text, size_t maxDepth,
                                 size_t maxSize) {
  DenseMap<StringRef, Extent> aliases;
  StringRef defining;
  Extent defined;
  bool awaitsValue = false;
  for (Scanner scanner(text); !scanner.atEnd();) {
    size_t offset = scanner.offset();
    StringRef token = scanner.take();
    if (hasHugeNumber(token, offset && isNamePart(text[offset - 1])))
      return Excess{Excess::Number, offset};
    if (StringRef code = defining.empty() ? "" : token.rtrim();
        !code.empty() && !code.starts_with("//"))
      awaitsValue = code.back() == '=';
    Extent extent{0, token.size()};
    if (token[0] == '!' || token[0] == '#') {
      if (scanner.depth() == 0 &&
          text.substr(scanner.offset()).ltrim().starts_with("=")) {
        aliases[std::exchange(defining, token)] = std::exchange(defined, {});
        awaitsValue = true;
        continue;
      }
      extent = aliases.lookup(token);
    } else if (token[0] == '\n' && scanner.depth() == 0 && !defining.empty() &&
               !awaitsValue) {
      aliases[std::exchange(defining, "")] = std::exchange(defined, {});
    }
    extent.depth += scanner.depth();
    if (extent.depth > maxDepth)
      return Excess{Excess::Depth, offset};
    if (defining.empty())
      continue;
    defined = {std::max(defined.depth, extent.depth),
               defined.size + extent.size};
    if (defined.size > maxSize)
      return Excess{Excess::Size, offset};
  }
  return std::nullopt;
}

void blankHostCode(std::string &text) {
  for (Scanner scanner(text); !scanner.atEnd();) {
    size_t start = scanner.offset();
    StringRef line = StringRef(text).substr(start).split('\n').first.ltrim();
    StringRef name = line.take_while(
        [](char c) { return isAlnum(c) || c == '_' || c == '.'; });
    if (is_contained({"module", "builtin.module", "gpu.module"}, name)) {
      while (!scanner.atEnd() && scanner.take() != "\n")
        ;
      continue;
    }
    scanner.takeStatement();
    // An op with a capital is SPIR-V's, under a misspelt dialect.
    StringRef own = name.split('.').second;
    if (own.empty() || isUpper(own[0]) || name.starts_with("spirv.") ||
        name.starts_with("spv."))
      continue;
    size_t end = std::min(scanner.offset(), text.size());
    // A misspelt function must stay an error.
    StringRef op = StringRef(text).slice(start, end);
    if (!op.contains("spirv.func") && !op.contains("spirv.Return"))
      std::replace_if(
          &text[start], &text[end], [](char c) { return c != '\n'; }, ' ');
  }
}

const char *describeOldSyntax(StringRef line) {
  static constexpr std::pair<const char *, const char *> changes[] = {
      {"(^|[^[:alnum:]_.@%])spv\\.[[:alpha:]_]",
       "the prefix `spv.` is now `spirv.`"},
      {"spirv\\.(GLSL|OCL)\\.",
       "`spirv.GLSL.` and `spirv.OCL.` are now `spirv.GL.` and `spirv.CL.`"},
      {"spirv\\.[[:alpha:]]*AccessChain ([^-]|-[^>])*$",
       "an access chain now ends in `-> RESULT-TYPE`"},
      {"spirv\\.(Atomic|Group|ControlBarrier|MemoryBarrier)[[:alpha:]]* +\"?"
       "(CrossDevice|Device|Workgroup|Subgroup|Invocation)",
       "scopes and semantics are now in angle brackets, as in `<Workgroup>`"},
      {"spirv\\.GroupNonUniform[[:alpha:]]* <[[:alpha:]]*> <([^-]|-[^>])*$",
       "a group reduction now ends in `-> RESULT-TYPE`"},
      {"entry_point_abi *(= *\\{|<.*(local_size|dense<))",
       "write `#spirv.entry_point_abi<workgroup_size = [X, Y, Z]>`"},
      {"linkage_attributes *= *\\[",
       "write `#spirv.linkage_attributes<linkage_name = \"NAME\", "
       "linkage_type = <Import>>`"},
      {"spirv\\.(NV\\.Cooperative|INTEL\\.Joint)Matrix|"
       "!spirv\\.(NV\\.coop|joint)matrix",
       "these matrices gave way to `spirv.KHR.CooperativeMatrix*`"},
  };
  line = line.take_front(4096);
  for (auto [pattern, advice] : changes)
    if (Regex(pattern).match(line))
      return advice;
  return nullptr;
}

} // namespace spvflow::input
