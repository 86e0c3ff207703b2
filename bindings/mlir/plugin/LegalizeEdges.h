//===- LegalizeEdges.h - Parallel edges, removed in the dialect -*- C++ -*-===//
//
// For pipelines that end in MLIR's own serializer, which gives a phi one entry
// for each edge. spvflow's serializer needs none of this.
//
//   BranchConditional %c, ^t(%a), ^t(%b)
//
// becomes, where new blocks break no rule of structure,
//
//   BranchConditional %c, ^1, ^2      ^1: Branch ^t(%a)      ^2: Branch ^t(%b)
//
// and elsewhere
//
//   %v = Select %c, %a, %b            Branch ^t(%v)
//
// The serializer chooses with a private selection instead. That is no use here,
// since MLIR's serializer gets the values that leave a region wrong too.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_BINDINGS_MLIR_PLUGIN_LEGALIZEEDGES_H
#define SPVFLOW_BINDINGS_MLIR_PLUGIN_LEGALIZEEDGES_H

#include "mlir/IR/Operation.h"

namespace spvflow::plugin {

/// The blocks that `op` reaches by several edges where that can go wrong: those
/// with arguments, and any that is both targets of a conditional branch.
llvm::SmallVector<mlir::Block *> findParallelTargets(mlir::Operation *op);

/// Rewrites the SPIR-V functions in `root` until no op has such a target.
mlir::LogicalResult legalizeEdges(mlir::Operation *root);

} // namespace spvflow::plugin

#endif // SPVFLOW_BINDINGS_MLIR_PLUGIN_LEGALIZEEDGES_H
