//===- MergeBlocks.h - Merges identical blocks, where safe ------*- C++ -*-===//

#ifndef SPVFLOW_CANONICALIZE_MERGEBLOCKS_H
#define SPVFLOW_CANONICALIZE_MERGEBLOCKS_H

#include "mlir/IR/Operation.h"

namespace spvflow::canonicalizer {

/// Runs MLIR's aggressive region simplification on each function in `root`.
/// Returns whether anything changed.
bool mergeBlocks(mlir::Operation *root);

} // namespace spvflow::canonicalizer

#endif // SPVFLOW_CANONICALIZE_MERGEBLOCKS_H
