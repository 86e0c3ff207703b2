//===- Patterns.h - MLIR's rewrites, where they are right -------*- C++ -*-===//

#ifndef SPVFLOW_CANONICALIZE_PATTERNS_H
#define SPVFLOW_CANONICALIZE_PATTERNS_H

#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "mlir/IR/PatternMatch.h"

namespace spvflow::canonicalizer {

/// The canonicalization patterns of all loaded dialects, and one that applies
/// their folds. The driver's own folding must be turned off.
mlir::RewritePatternSet collectPatterns(mlir::MLIRContext *context);

/// Whether the op has the decoration, or any decoration in a raw spelling.
bool mayHaveDecoration(mlir::Operation *op, mlir::spirv::Decoration decoration);

/// Whether `user`'s module lets a select or a phi take this value. A module may
/// be allowed to load and store 8-bit and 16-bit values, and nothing more, and
/// a Shader may only store the result of a conversion with a rounding mode.
bool canComputeWith(mlir::Value value, mlir::Operation *user);

} // namespace spvflow::canonicalizer

#endif // SPVFLOW_CANONICALIZE_PATTERNS_H
