//===- Outline.h - Arms and followers in the dominator tree -----*- C++ -*-===//
//
// In a reducible graph, a child of a block in the dominator tree is either an
// *arm*, which only that block branches to, or a *follower*, where several
// paths join. Arms nest within the block's construct; followers come after it,
// in topological order. A proposed merge counts as one more incoming edge.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_OUTLINE_H
#define SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_OUTLINE_H

#include "cfg/Loops.h"
#include "cfg/transforms/structurize/Steps.h"

namespace spvflow::cfg {

class Outline {
public:
  /// A target of the edges that leave a subtree.
  struct Exit {
    /// The depth of the highest block whose subtree those edges do not leave.
    uint32_t depth;
    BlockIndex target;
    auto operator<=>(const Exit &) const = default;
  };
  /// More than a structured subtree has: its successor, a fall-through, two
  /// kinds of break and a continue.
  static constexpr unsigned kMaxExits = 6;

  explicit Outline(const FlatFunction &function);

  /// Each block before its children, and before the targets of its forward
  /// edges.
  llvm::ArrayRef<BlockIndex> order() const { return topological; }
  /// In that order.
  llvm::ArrayRef<BlockIndex> children(BlockIndex block) const {
    return nodes[block].children;
  }
  llvm::ArrayRef<BlockIndex> subtree(BlockIndex block) const {
    return tree.preOrder().slice(tree.position(block), tree.subtreeSize(block));
  }
  BlockIndex parent(BlockIndex block) const {
    return tree.immediateDominator(block);
  }
  bool dominates(BlockIndex above, BlockIndex below) const {
    return tree.dominates(above, below);
  }
  uint32_t depth(BlockIndex block) const { return nodes[block].depth; }
  bool isFollower(BlockIndex block) const { return nodes[block].isFollower; }
  bool isProposed(BlockIndex block) const { return nodes[block].isProposed; }
  /// The kMaxExits that lead furthest out, at most.
  llvm::ArrayRef<Exit> exits(BlockIndex block) const {
    return nodes[block].exits;
  }
  /// The header of the innermost cycle that the block lies on, or kNoBlock.
  BlockIndex cycleOf(BlockIndex block) const { return loops.loopOf(block); }
  /// The header of the next cycle out from that of `header`, or kNoBlock.
  BlockIndex cycleAround(BlockIndex header) const {
    return loops.loopAround(header);
  }
  bool isOnCycle(BlockIndex header, BlockIndex block) const {
    return loops.contains(header, block);
  }
  bool isSubtreeOnCycle(BlockIndex header, BlockIndex block) const {
    return isOnCycle(header, block) && isOnCycle(header, nodes[block].last);
  }
  llvm::ArrayRef<BlockIndex> predecessors(BlockIndex block) const {
    return reversed.successors(block);
  }

private:
  struct Node {
    uint32_t depth = 0;
    /// The block of its subtree that comes last in the order of `loops`.
    BlockIndex last = kNoBlock;
    bool isFollower = false, isProposed = false;
    llvm::SmallVector<BlockIndex, 2> children;
    llvm::SmallVector<Exit, 2> exits;
  };
  void findExits(const FlatFunction &function);
  void findLastBlocks();

  Graph graph, reversed;
  DominatorTree tree;
  std::vector<BlockIndex> topological;
  LoopForest loops;
  std::vector<Node> nodes;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_OUTLINE_H
