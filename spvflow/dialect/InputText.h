//===- InputText.h - MLIR text, before the parser sees it -------*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_INPUTTEXT_H
#define SPVFLOW_DIALECT_INPUTTEXT_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace spvflow::dialect {

/// The offset of the last character of the string that opens at `at`.
size_t endOfString(llvm::StringRef text, size_t at);

struct Excess {
  enum Kind : uint8_t { Depth, Size };
  Kind kind;
  size_t offset;
};

/// Where `text` first nests its brackets, of whatever kind, deeper than
/// `maxDepth`, or defines an alias of more than `maxSize` bytes. An alias
/// counts as what it stands for.
std::optional<Excess> findExcess(llvm::StringRef text, size_t maxDepth,
                                 size_t maxSize);

/// Overwrites with spaces each op around the SPIR-V ones that is in another
/// dialect's custom syntax and starts a line. Lines keep their numbers.
void blankHostCode(std::string &text);

/// The IR dumps in a log of `--mlir-print-ir-after-all` or its like, each from
/// its banner to the end of its op. None if `text` is no such log.
std::vector<llvm::StringRef> splitDumps(llvm::StringRef text);

/// If `line` is in the syntax of an older MLIR, says how it is written now.
const char *describeOldSyntax(llvm::StringRef line);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_INPUTTEXT_H
