//===- Graph.h - A directed graph with indexed edges ------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_GRAPH_H
#define SPVFLOW_CFG_GRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <vector>

namespace spvflow::cfg {

/// The index of a block in its function.
using BlockIndex = uint32_t;
constexpr BlockIndex kNoBlock = ~0U;

/// Successor lists in two dense arrays. An edge is named by its block and its
/// place in that block's list, so parallel edges stay apart.
class Graph {
public:
  void reserve(size_t blocks, size_t edges) {
    starts.reserve(blocks + 1);
    targets.reserve(edges);
  }
  /// Starts the next block; `addSuccessor` then fills its list. A successor may
  /// be a block that is not yet added.
  void addBlock() { starts.push_back(starts.back()); }
  void addSuccessor(BlockIndex target) {
    targets.push_back(target);
    ++starts.back();
  }

  uint32_t size() const { return starts.size() - 1; }
  llvm::ArrayRef<BlockIndex> successors(BlockIndex block) const {
    return {targets.data() + starts[block], targets.data() + starts[block + 1]};
  }

  /// The graph with every edge turned round. Its lists are sorted, and repeat a
  /// block once per parallel edge.
  Graph reversed() const;

  /// The blocks that `root` reaches, each after all it first leads to.
  /// Successors are tried in list order.
  std::vector<BlockIndex> postOrder(BlockIndex root = 0) const;

private:
  llvm::SmallVector<uint32_t, 4> starts{0};
  llvm::SmallVector<BlockIndex, 4> targets;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_GRAPH_H
