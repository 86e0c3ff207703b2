//===- SoloRuns.h - An invocation that runs by itself -----------*- C++ -*-===//
//
// While two invocations are apart on both sides, neither affects the other
// until both wait. So all that matters of each is where it can next wait.
//
// An invocation that waits for an inner point does so no later than one that
// waits for an outer point. Each branch is therefore summarized for its own
// reconvergence points, and for the outer ones that a break from it leads to. A
// run that waits for those points, or for any further out, steps over it. That
// keeps a nest of constructs from being searched once for each level.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_CONVERGENCE_SOLORUNS_H
#define SPVFLOW_CFG_CONVERGENCE_SOLORUNS_H

#include "cfg/convergence/CompareConvergence.h"

namespace spvflow::cfg {

/// An invocation is what remains of its latest move.
using Invocation = PairedPaths::Move;
using Invocations = llvm::SmallVector<Invocation, 2>;

inline bool hasArrived(const Invocation &invocation) {
  return !invocation.paths[0] && !invocation.paths[1];
}

class SoloRuns {
public:
  /// A reconvergence point on each side.
  using Points = std::array<BlockIndex, 2>;

  /// `graph` has the moves of `paths`. Invocations that are bound for a node
  /// that is not relevant are left out of all results. Work is charged to
  /// `budget`, and no result counts once that is negative.
  SoloRuns(const PairedPaths &paths, std::array<const Reconvergence *, 2> sides,
           const Graph &graph, const std::vector<bool> &isRelevant,
           int64_t &budget);

  /// Enters the blocks of one side's path up to the first that `point` makes
  /// the invocation wait at.
  void skipBlocks(Invocation &invocation, unsigned side, BlockIndex point);
  /// The sorted set of all the places where the invocations can next wait.
  Invocations run(llvm::ArrayRef<Invocation> invocations, Points points);

private:
  using NodeIndex = PairedPaths::NodeIndex;
  struct Summary {
    Points points;
    Invocations waits;
  };

  bool advance(Invocation &invocation, Points points);
  llvm::ArrayRef<Invocation> successorsOf(NodeIndex node, Points points) const;
  const Invocations &runFrom(NodeIndex start, Points points);
  Points pointsAfter(NodeIndex node, Points blocks) const;
  Points outermostPoints(const Summary &summary) const;
  void summarize(const Graph &graph);

  const PairedPaths &paths;
  std::array<const Reconvergence *, 2> sides;
  const std::vector<bool> &isRelevant;
  int64_t &budget;

  /// By node, the inner one first.
  std::vector<llvm::SmallVector<Summary, 0>> summaries;
  llvm::DenseMap<std::tuple<NodeIndex, BlockIndex, BlockIndex>, Invocations>
      cache;
  /// By node, the size that the cache had when a search last came there.
  std::vector<uint32_t> visits;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_CONVERGENCE_SOLORUNS_H
