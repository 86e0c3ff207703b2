//===- Patterns.h - MLIR's rewrites, where they are right -------*- C++ -*-===//

#ifndef SPVFLOW_CANONICALIZE_PATTERNS_H
#define SPVFLOW_CANONICALIZE_PATTERNS_H

#include "mlir/IR/PatternMatch.h"

namespace spvflow::canonicalizer {

/// The canonicalization patterns of all loaded dialects, and one that applies
/// their folds. The driver's own folding must be turned off.
mlir::RewritePatternSet collectPatterns(mlir::MLIRContext *context);

/// Whether `user`'s module lets a select or a phi have this type. A module may
/// be allowed to load and store 8-bit and 16-bit values, and nothing more.
bool canComputeWith(mlir::Type type, mlir::Operation *user);

} // namespace spvflow::canonicalizer

#endif // SPVFLOW_CANONICALIZE_PATTERNS_H
