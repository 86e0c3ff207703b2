//===- Canonicalize.h - A canonicalizer that is safe for SPIR-V -*- C++ -*-===//

#ifndef SPVFLOW_CANONICALIZE_CANONICALIZE_H
#define SPVFLOW_CANONICALIZE_CANONICALIZE_H

#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace spvflow {

struct CanonicalizeOptions {
  /// As for MLIR's canonicalizer. `Aggressive` also merges identical blocks.
  mlir::GreedySimplifyRegionLevel regionSimplify =
      mlir::GreedySimplifyRegionLevel::Normal;
};

/// Runs MLIR's canonicalizer on the regions of `root`, without its rewrites
/// that are wrong for the SPIR-V dialect. The result verifies, computes the
/// same values, and runs each convergent op with the same invocations. Ops of
/// other dialects get their own patterns, unchanged.
///
/// `root` must verify and be isolated from above, like a module or a function.
void canonicalize(mlir::Operation *root,
                  const CanonicalizeOptions &options = {});

/// The same as a pass, which pipelines name `spvflow-canonicalize`.
std::unique_ptr<mlir::Pass>
createCanonicalizePass(const CanonicalizeOptions &options = {});

} // namespace spvflow

#endif // SPVFLOW_CANONICALIZE_CANONICALIZE_H
