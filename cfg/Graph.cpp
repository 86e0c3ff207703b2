//===- Graph.cpp - A directed graph with indexed edges --------------------===//

#include "cfg/Graph.h"

namespace spvflow::cfg {

Graph Graph::reversed() const {
  Graph result;
  result.starts.assign(size() + 1, 0);
  result.targets.resize(targets.size());
  for (BlockIndex target : targets)
    ++result.starts[target];
  for (BlockIndex block = 0; block < size(); ++block)
    result.starts[block + 1] += result.starts[block];
  // Each start is now its list's end, and moves back as the list fills.
  for (BlockIndex block = size(); block-- > 0;)
    for (BlockIndex target : successors(block))
      result.targets[--result.starts[target]] = block;
  return result;
}

std::vector<BlockIndex> Graph::postOrder(BlockIndex root) const {
  constexpr uint32_t kUnseen = ~0U;
  std::vector<BlockIndex> order, path{root};
  order.reserve(size());
  std::vector<uint32_t> nextEdge(size(), kUnseen);
  nextEdge[root] = starts[root];
  while (!path.empty()) {
    BlockIndex block = path.back();
    if (nextEdge[block] == starts[block + 1]) {
      order.push_back(block);
      path.pop_back();
    } else if (BlockIndex target = targets[nextEdge[block]++];
               nextEdge[target] == kUnseen) {
      nextEdge[target] = starts[target];
      path.push_back(target);
    }
  }
  return order;
}

} // namespace spvflow::cfg
