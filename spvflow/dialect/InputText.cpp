//===- InputText.cpp - MLIR text, before the parser sees it ---------------===//

#include "spvflow/dialect/InputText.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace spvflow::dialect {

/// The offset of the last character of the string that opens at `at`.
static size_t endOfString(StringRef text, size_t at) {
  while (++at < text.size() && text[at] != '"' && text[at] != '\n')
    at += text[at] == '\\';
  return at;
}

static StringRef aliasAt(StringRef text, size_t at) {
  size_t length = text.drop_front(at + 1).find_if_not([](char c) {
    return isAlnum(c) || c == '_' || c == '$' || c == '.' || c == '-';
  });
  return text.substr(at, length == StringRef::npos ? length : length + 1);
}

std::optional<size_t> findExcessNesting(StringRef text, unsigned limit) {
  SmallVector<char, 64> open;
  // How deep each alias's definition goes, and the one that is being defined.
  DenseMap<StringRef, size_t> aliasDepths;
  StringRef defining;
  auto reach = [&](size_t depth) {
    if (!defining.empty())
      aliasDepths[defining] = std::max(aliasDepths[defining], depth);
    return depth <= limit;
  };
  for (size_t at = 0; at < text.size(); ++at) {
    switch (char c = text[at]) {
    case '"':
      at = endOfString(text, at);
      break;
    case '/':
      if (text.substr(at, 2) == "//")
        at = std::min(text.find('\n', at), text.size()) - 1;
      break;
    case '\n':
      if (open.empty())
        defining = {};
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      open.push_back(c);
      if (!reach(open.size()))
        return at;
      break;
    case '>':
      if (!open.empty() && open.back() == '<' && text[at - 1] != '-')
        open.pop_back();
      break;
    case ')':
    case ']':
    case '}':
      // A '<' that is still open was a comparison.
      while (!open.empty() && open.pop_back_val() == '<')
        ;
      break;
    case '!':
    case '#': {
      StringRef name = aliasAt(text, at);
      if (open.empty() &&
          text.drop_front(at + name.size()).ltrim().starts_with("="))
        defining = name;
      else if (!reach(open.size() + aliasDepths.lookup(name)))
        return at;
      at += name.size() - 1;
      break;
    }
    }
  }
  return std::nullopt;
}

/// A dump ends at the empty line after its op; the tool's own output or the
/// rest of a build log may follow.
static StringRef trimDump(StringRef dump) {
  size_t end = dump.find("\n}");
  for (; end != StringRef::npos; end = dump.find('\n', end + 1)) {
    StringRef next = dump.drop_front(end + 1);
    if (next.starts_with("\n") && !next.ltrim().starts_with("{-#"))
      return dump.take_front(end + 1);
  }
  return dump;
}

std::vector<StringRef> splitDumps(StringRef text) {
  constexpr StringLiteral banner = "// -----// IR Dump ";
  std::vector<StringRef> dumps;
  for (size_t at = text.find(banner); at != StringRef::npos;) {
    size_t next = text.find(banner, at + 1);
    dumps.push_back(text.slice(at, next));
    at = next;
  }
  // One banner at the top is a comment like any other.
  if (dumps.size() == 1 && dumps[0].size() == text.size())
    return {};
  for (StringRef &dump : dumps)
    dump = trimDump(dump);
  return dumps;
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

} // namespace spvflow::dialect
