//===- InputText.h - MLIR text, before the parser sees it -------*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_INPUTTEXT_H
#define SPVFLOW_DIALECT_INPUTTEXT_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace spvflow::dialect {

/// The offset at which `text` first nests deeper than `limit`, counting
/// brackets of every kind and what aliases stand for.
std::optional<size_t> findExcessNesting(llvm::StringRef text, unsigned limit);

/// The IR dumps in a log of `--mlir-print-ir-after-all` or its like, each from
/// its banner to the end of its op. None if `text` is no such log.
std::vector<llvm::StringRef> splitDumps(llvm::StringRef text);

/// If `line` is in the syntax of an older MLIR, says how it is written now.
const char *describeOldSyntax(llvm::StringRef line);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_INPUTTEXT_H
