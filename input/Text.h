//===- Text.h - MLIR text, before the parser sees it ------------*- C++ -*-===//

#ifndef SPVFLOW_INPUT_TEXT_H
#define SPVFLOW_INPUT_TEXT_H

#include "mlir/IR/Location.h"
#include "llvm/ADT/StringExtras.h"

#include <optional>
#include <string>

namespace spvflow::input {

/// The offset of the last character of the string that opens at `at`.
size_t endOfString(llvm::StringRef text, size_t at);

/// Whether the character may be part of the name of a value, block or alias.
inline bool isNamePart(char c) {
  return llvm::isAlnum(c) || llvm::StringRef("_$.-").contains(c);
}

/// The line and column of an offset into `text`.
mlir::Location locateOffset(mlir::StringAttr file, llvm::StringRef text,
                            size_t offset);

struct Excess {
  enum Kind : uint8_t { Depth, Size, Number };
  Kind kind;
  size_t offset;
};

/// Where `text` first nests its brackets, of whatever kind, deeper than
/// `maxDepth`, defines an alias of more than `maxSize` bytes, or has a number
/// that would keep MLIR's parser busy. An alias counts as what it stands for.
std::optional<Excess> findExcess(llvm::StringRef text, size_t maxDepth,
                                 size_t maxSize);

/// Overwrites with spaces each op around the SPIR-V ones that is in another
/// dialect's custom syntax and starts a line. Lines keep their numbers.
void blankHostCode(std::string &text);

/// If `line` is in the syntax of an older MLIR, says how it is written now.
const char *describeOldSyntax(llvm::StringRef line);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_TEXT_H
