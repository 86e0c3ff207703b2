//===- Faults.h - What a faulty rewrite leaves in MLIR ----------*- C++ -*-===//
//
// MLIR's parser and verifier catch three faults that are typical of a broken
// pass, but show one end only: a use whose definition is gone, an edge whose
// value has another type than the block argument, and a use that its definition
// does not dominate. These add the other end, and the name of the rule that the
// same fault breaks in a binary.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_FAULTS_H
#define SPVFLOW_INPUT_FAULTS_H

#include "mlir/IR/Diagnostics.h"

namespace spvflow::input {

/// Extends `error` if it is the parser's complaint about a value that nothing
/// in `text` defines.
void explainMissingValue(mlir::Diagnostic &error, llvm::StringRef text);

/// mlir::verify, with the other two faults explained, and then the checks of
/// dialect/Consistency.h.
mlir::LogicalResult verifyAndExplain(mlir::Operation *root);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_FAULTS_H
