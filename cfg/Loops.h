//===- Loops.h - Natural loops ----------------------------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_LOOPS_H
#define SPVFLOW_CFG_LOOPS_H

#include "cfg/Dominators.h"

namespace spvflow::cfg {

/// The natural loops of a graph, each named by its header. A cycle with several
/// entries is no loop. Every query takes constant time.
class LoopForest {
public:
  /// `postOrder` is that of the graph.
  LoopForest(const Graph &reversed, const DominatorTree &dominators,
             llvm::ArrayRef<BlockIndex> postOrder);

  /// The innermost loop that holds the block, or kNoBlock.
  BlockIndex loopOf(BlockIndex block) const {
    return nodes[block].isHeader ? block : nodes[block].around;
  }
  /// The next loop out from that of `header`, or kNoBlock.
  BlockIndex loopAround(BlockIndex header) const {
    return nodes[header].around;
  }
  bool contains(BlockIndex header, BlockIndex block) const {
    return nodes[header].isHeader &&
           position(block) - position(header) < nodes[header].size;
  }
  /// The place of a reachable block in reverse post-order, amended so that the
  /// blocks of each loop are adjacent.
  uint32_t position(BlockIndex block) const { return nodes[block].position; }

private:
  struct Node {
    /// The innermost loop that holds the block, other than its own.
    BlockIndex around = kNoBlock;
    uint32_t position = 1U << 31;
    /// Of its loop if it is a header.
    uint32_t size = 1;
    bool isHeader = false;
  };
  void findLoops(const Graph &reversed, const DominatorTree &dominators,
                 llvm::ArrayRef<BlockIndex> postOrder);

  std::vector<Node> nodes;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_LOOPS_H
