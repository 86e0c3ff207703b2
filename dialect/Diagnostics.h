//===- Diagnostics.h - Findings as MLIR's diagnostics -----------*- C++ -*-===//
//
//   emitError(location) << "the loop carries i64" << BrokenRule{"phi-type"};
//
// A host's handler prints the rule and the word offset as part of the text.
// Both are also stored in the diagnostic's metadata, from which findingOf reads
// them.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_DIAGNOSTICS_H
#define SPVFLOW_DIALECT_DIAGNOSTICS_H

#include "support/Finding.h"

#include "mlir/IR/Diagnostics.h"

namespace spvflow::dialect {

/// Ends a message with " [name]", unless the name is empty.
struct BrokenRule {
  llvm::StringRef name;
};
mlir::Diagnostic &operator<<(mlir::Diagnostic &diagnostic, BrokenRule rule);

/// Begins a message with "word N: ".
struct AtWord {
  size_t offset;
};
mlir::Diagnostic &operator<<(mlir::Diagnostic &diagnostic, AtWord word);

/// The location of an instruction that has no line.
mlir::Location locationOfWord(mlir::StringAttr file, size_t offset);

/// The place is in `fallbackFile` if the location names no file.
Place placeOf(mlir::Location location, llvm::StringRef fallbackFile);

/// The rule is "mlir" if the diagnostic names none.
Finding findingOf(const mlir::Diagnostic &diagnostic,
                  llvm::StringRef fallbackFile);

/// The inverse of findingOf. A place without a line shows its instruction in
/// the message.
void emit(const Finding &finding, mlir::MLIRContext *context);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_DIAGNOSTICS_H
