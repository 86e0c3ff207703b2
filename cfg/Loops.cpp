//===- Loops.cpp - Natural loops ------------------------------------------===//

#include "cfg/Loops.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace llvm;

namespace spvflow::cfg {

/// Searches backward from the back edges, inner loops first. One that is done
/// counts as a single block, its header.
void LoopForest::findLoops(const Graph &reversed,
                           const DominatorTree &dominators,
                           ArrayRef<BlockIndex> postOrder) {
  std::vector<BlockIndex> leader(nodes.size());
  std::iota(leader.begin(), leader.end(), 0);
  auto find = [&](BlockIndex block) {
    while (leader[block] != block)
      block = leader[block] = leader[leader[block]];
    return block;
  };
  SmallVector<BlockIndex> work;
  for (BlockIndex header : postOrder) {
    for (BlockIndex source : reversed.successors(header))
      if (dominators.dominates(header, source))
        work.push_back(source);
    nodes[header].isHeader = !work.empty();
    while (!work.empty()) {
      BlockIndex block = find(work.pop_back_val());
      if (block == header || !dominators.isReachable(block))
        continue;
      leader[block] = nodes[block].around = header;
      nodes[header].size += nodes[block].size;
      append_range(work, reversed.successors(block));
    }
  }
}

LoopForest::LoopForest(const Graph &reversed, const DominatorTree &dominators,
                       ArrayRef<BlockIndex> postOrder)
    : nodes(reversed.size()) {
  findLoops(reversed, dominators, postOrder);
  std::vector<uint32_t> nextInLoop(nodes.size());
  uint32_t nextOutside = 0;
  for (BlockIndex block : reverse(postOrder)) {
    Node &node = nodes[block];
    uint32_t &next =
        node.around == kNoBlock ? nextOutside : nextInLoop[node.around];
    node.position = std::exchange(next, next + node.size);
    nextInLoop[block] = node.position + 1;
  }
}

} // namespace spvflow::cfg
