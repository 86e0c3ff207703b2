//===- Dumps.cpp - Logs of --mlir-print-ir-after-all ----------------------===//

#include "input/Dumps.h"

#include "input/Input.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace spvflow::input {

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

/// The offset of the first banner from `at` on. One that follows a quote on its
/// line is part of a string.
static size_t findBanner(StringRef text, size_t at) {
  constexpr StringLiteral kBanner = "// -----// IR Dump ";
  while ((at = text.find(kBanner, at)) != StringRef::npos) {
    size_t last = text.find_last_of("\n\"", at);
    if (last == StringRef::npos || text[last] == '\n')
      break;
    at = text.find('\n', at);
  }
  return at;
}

std::vector<StringRef> findDumps(StringRef text) {
  const size_t first = findBanner(text, 0);
  std::vector<StringRef> dumps;
  for (size_t at = first; at != StringRef::npos;) {
    size_t next = findBanner(text, text.find('\n', at));
    // One banner at the top is a comment like any other.
    if (at == first && next == StringRef::npos && isBlank(text.take_front(at)))
      break;
    StringRef dump = trimDump(text.slice(std::exchange(at, next), next));
    if (dump.contains("spirv.func") || dump.contains("spirv.module") ||
        dump.contains("gpu.binary"))
      dumps.push_back(dump);
  }
  return dumps;
}

bool holdsWholeModule(StringRef dump) {
  return dump.contains("spirv.module") || dump.contains("spirv.target_env");
}

/// Empty unless the dump has just one module, and that has a name.
static StringRef soleModuleName(StringRef dump) {
  StringRef rest = dump.split("spirv.module @").second;
  return dump.count("spirv.module ") == 1 ? rest.split(' ').first : "";
}

std::vector<StringRef> chooseDumps(ArrayRef<StringRef> dumps, bool allModules) {
  std::vector<StringRef> chosen;
  StringSet<> seen;
  for (StringRef dump : reverse(dumps)) {
    // What comes before a dump of anything else may be out of date.
    StringRef name = allModules ? soleModuleName(dump) : "";
    if (name.empty())
      break;
    if (seen.insert(name).second)
      chosen.insert(chosen.begin(), dump);
  }
  if (chosen.empty())
    chosen.push_back(dumps.back());
  return chosen;
}

} // namespace spvflow::input
