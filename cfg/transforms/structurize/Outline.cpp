//===- Outline.cpp - Arms and followers in the dominator tree -------------===//

#include "cfg/transforms/structurize/Outline.h"

#include <numeric>

using namespace llvm;

namespace spvflow::cfg {

Outline::Outline(const FlatFunction &function)
    : graph(structuralGraph(function)), reversed(graph.reversed()),
      tree(graph, reversed), topological(graph.postOrder()),
      nodes(function.size()) {
  std::reverse(topological.begin(), topological.end());
  for (BlockIndex block : topological) {
    for (BlockIndex named :
         {function[block].merge.block, function[block].merge.continueTarget})
      if (named != kNoBlock)
        nodes[named].isProposed = true;
    if (block == 0)
      continue;
    Node &node = nodes[block];
    node.depth = depth(parent(block)) + 1;
    node.isFollower =
        node.isProposed || any_of(predecessors(block), [&](BlockIndex source) {
          return source != parent(block) && !dominates(block, source);
        });
    nodes[parent(block)].children.push_back(block);
  }
  findExits(function);
  findCycles();
}

void Outline::findExits(const FlatFunction &function) {
  SmallVector<Exit> all;
  for (BlockIndex block : reverse(topological)) {
    all.clear();
    for (const FlatEdge &edge : function[block].branch.edges)
      all.push_back(
          {depth(edge.target) - !dominates(edge.target, block), edge.target});
    for (BlockIndex child : children(block))
      append_range(all, exits(child));
    erase_if(all, [&](const Exit &exit) { return exit.depth >= depth(block); });
    sort(all);
    all.erase(llvm::unique(all), all.end());
    append_range(nodes[block].exits, ArrayRef(all).take_front(kMaxExits));
  }
}

/// Searches backward from the back edges, inner cycles first. One that is done
/// counts as a single block, its header.
void Outline::findCycles() {
  std::vector<BlockIndex> leader(nodes.size());
  std::iota(leader.begin(), leader.end(), 0);
  auto find = [&](BlockIndex block) {
    while (leader[block] != block)
      block = leader[block] = leader[leader[block]];
    return block;
  };
  SmallVector<BlockIndex> work;
  for (BlockIndex header : reverse(topological)) {
    for (BlockIndex source : predecessors(header))
      if (dominates(header, source))
        work.push_back(source);
    if (!work.empty())
      nodes[header].cycle = header;
    while (!work.empty()) {
      BlockIndex block = find(work.pop_back_val());
      if (block == header)
        continue;
      leader[block] = header;
      (cycleOf(block) == block ? nodes[block].outerCycle : nodes[block].cycle) =
          header;
      append_range(work, predecessors(block));
    }
  }
}

bool Outline::isOnCycle(BlockIndex header, BlockIndex block) const {
  BlockIndex cycle = cycleOf(block);
  while (cycle != kNoBlock && depth(cycle) > depth(header))
    cycle = cycleAround(cycle);
  return cycle == header;
}

} // namespace spvflow::cfg
