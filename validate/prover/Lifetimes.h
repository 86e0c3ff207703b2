//===- Lifetimes.h - Which constants are worth remembering ------*- C++ -*-===//
//
// A constant in a phi matters only while a later choice may depend on it. Sets
// of live phis for each block could be quadratic in size, so the blocks are put
// in a line, and each phi gets one interval that covers all where it is live.
//
// No verdict of "proved" rests on this: a constant is true wherever it is kept.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_LIFETIMES_H
#define SPVFLOW_VALIDATE_PROVER_LIFETIMES_H

#include "validate/prover/Flow.h"

namespace spvflow::validate::prover {

class Lifetimes {
public:
  Lifetimes(const Flow &flow, Expressions &expressions);

  /// The block's place in the line. Only edges of cycles lead backward, and
  /// none leads back into a loop that has been left. If no choice depends on a
  /// phi, all blocks have rank zero.
  uint32_t rank(BlockIndex block) const {
    return ranks.empty() ? 0 : ranks[block];
  }
  /// False only if no choice can depend on the value that `phi` has in `block`.
  bool mayBeTested(ExprId phi, BlockIndex block) const {
    auto found = intervals.find(phi);
    return found != intervals.end() && found->second.first <= ranks[block] &&
           ranks[block] <= found->second.last;
  }

private:
  /// Of ranks, with both ends.
  struct Interval {
    uint32_t first, last;
  };
  void findUses(const Flow &flow, Expressions &expressions,
                llvm::ArrayRef<BlockIndex> reachable);
  void extendOverCycles(const cfg::Graph &sources,
                        llvm::ArrayRef<BlockIndex> reachable);

  std::vector<uint32_t> ranks;
  llvm::DenseMap<ExprId, Interval> intervals;
};

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_LIFETIMES_H
