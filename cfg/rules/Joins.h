//===- Joins.h - Where paths may meet ---------------------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_RULES_JOINS_H
#define SPVFLOW_CFG_RULES_JOINS_H

#include "cfg/Graph.h"

#include "llvm/ADT/BitVector.h"

namespace spvflow::cfg {

/// The maximal-reconvergence rule, for the checker and the serializer alike:
/// edges from several blocks may meet only at a loop header, a merge, a
/// continue target or a case.
class JoinFinder {
public:
  struct Join {
    BlockIndex block;
    /// The first and the last of its predecessors that were added.
    BlockIndex first, last;
  };

  explicit JoinFinder(uint32_t blockCount)
      : mayJoin(blockCount), sources(blockCount, {kNoBlock, kNoBlock}) {}

  /// `continueTarget` is kNoBlock for a selection.
  void addHeader(BlockIndex header, BlockIndex merge,
                 BlockIndex continueTarget) {
    mayJoin.set(merge);
    if (continueTarget != kNoBlock)
      mayJoin.set(header).set(continueTarget);
  }

  void addEdge(BlockIndex source, BlockIndex target, bool isCase) {
    if (isCase)
      mayJoin.set(target);
    auto &[first, last] = sources[target];
    if (first == kNoBlock)
      first = source;
    last = source;
  }

  /// The joins that break the rule, by block.
  std::vector<Join> illegalJoins() const {
    std::vector<Join> joins;
    for (BlockIndex block = 0; block < sources.size(); ++block)
      if (auto [first, last] = sources[block]; first != last && !mayJoin[block])
        joins.push_back({block, first, last});
    return joins;
  }

private:
  llvm::BitVector mayJoin;
  std::vector<std::pair<BlockIndex, BlockIndex>> sources;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_RULES_JOINS_H
