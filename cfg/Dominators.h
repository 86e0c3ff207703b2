//===- Dominators.h - Dominator trees ---------------------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_DOMINATORS_H
#define SPVFLOW_CFG_DOMINATORS_H

#include "cfg/Graph.h"

namespace spvflow::cfg {

/// Built in O(E log N) without recursion; every query takes constant time.
class DominatorTree {
public:
  explicit DominatorTree(const Graph &graph, BlockIndex root = 0)
      : DominatorTree(graph, graph.reversed(), root) {}
  DominatorTree(const Graph &graph, const Graph &reversed, BlockIndex root = 0);

  bool isReachable(BlockIndex block) const { return nodes[block].size != 0; }

  /// kNoBlock for the root and for unreachable blocks.
  BlockIndex immediateDominator(BlockIndex block) const {
    return nodes[block].parent;
  }

  /// A reachable block dominates itself. False if either is unreachable.
  bool dominates(BlockIndex above, BlockIndex below) const {
    return nodes[below].position - nodes[above].position < nodes[above].size;
  }

  /// The reachable blocks in a pre-order of the tree, so the blocks that one
  /// dominates are the `subtreeSize` entries from its `position` on.
  llvm::ArrayRef<BlockIndex> preOrder() const { return order; }
  uint32_t position(BlockIndex block) const { return nodes[block].position; }
  uint32_t subtreeSize(BlockIndex block) const { return nodes[block].size; }

private:
  struct Node {
    BlockIndex parent = kNoBlock;
    uint32_t position = 1U << 31;
    uint32_t size = 0;
  };
  std::vector<Node> nodes;
  std::vector<BlockIndex> order;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_DOMINATORS_H
