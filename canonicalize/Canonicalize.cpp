//===- Canonicalize.cpp - The canonicalizer and its pass ------------------===//
//
// MLIR's greedy driver does the work. Three parts keep it from going wrong:
//
//   Patterns      applies each fold and pattern only where it is right
//   DeadBlocks    keeps the merge and continue blocks that nothing reaches
//   MergeBlocks   says which identical blocks must stay apart
//
//===----------------------------------------------------------------------===//

#include "spvflow/canonicalize/Canonicalize.h"

#include "canonicalize/DeadBlocks.h"
#include "canonicalize/MergeBlocks.h"
#include "canonicalize/Patterns.h"

using namespace mlir;
using Level = GreedySimplifyRegionLevel;

namespace spvflow {
namespace {

void run(Operation *root, const FrozenRewritePatternSet &patterns,
         Level level) {
  auto config = GreedyRewriteConfig()
                    .setUseTopDownTraversal()
                    .enableFolding(false)
                    .setRegionSimplificationLevel(
                        level == Level::Disabled ? level : Level::Normal);
  canonicalizer::pruneDeadBlocks(root);
  int64_t rounds = config.getMaxIterations();
  do {
    canonicalizer::DeadBlockAnchors anchors(root);
    // As in MLIR's pass, it is no failure to stop short of a fixed point.
    (void)applyPatternsGreedily(root, patterns, config);
  } while (level == Level::Aggressive && rounds-- &&
           canonicalizer::mergeBlocks(root));
}

class CanonicalizePass : public PassWrapper<CanonicalizePass, OperationPass<>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CanonicalizePass)

  explicit CanonicalizePass(const CanonicalizeOptions &options) {
    regionSimplify = options.regionSimplify;
  }
  CanonicalizePass(const CanonicalizePass &other)
      : PassWrapper(other), patterns(other.patterns) {}

  StringRef getArgument() const override { return "spvflow-canonicalize"; }
  StringRef getDescription() const override {
    return "Canonicalize, without the rewrites that are wrong for SPIR-V";
  }

protected:
  LogicalResult initialize(MLIRContext *context) override {
    patterns = canonicalizer::collectPatterns(context);
    return success();
  }
  void runOnOperation() override {
    run(getOperation(), patterns, regionSimplify);
  }

private:
  FrozenRewritePatternSet patterns;
  Option<Level> regionSimplify{
      *this, "region-simplify", llvm::cl::init(Level::Normal),
      llvm::cl::desc("How far to simplify control flow"),
      llvm::cl::values(
          clEnumValN(Level::Disabled, "disabled", "Only erase dead blocks"),
          clEnumValN(Level::Normal, "normal", "Also erase dead arguments"),
          clEnumValN(Level::Aggressive, "aggressive", "Also merge blocks"))};
};

} // namespace

void canonicalize(Operation *root, const CanonicalizeOptions &options) {
  run(root, canonicalizer::collectPatterns(root->getContext()),
      options.regionSimplify);
}

std::unique_ptr<Pass>
createCanonicalizePass(const CanonicalizeOptions &options) {
  return std::make_unique<CanonicalizePass>(options);
}

} // namespace spvflow
