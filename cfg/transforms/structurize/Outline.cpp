//===- Outline.cpp - Arms and followers in the dominator tree -------------===//

#include "cfg/transforms/structurize/Outline.h"

using namespace llvm;

namespace spvflow::cfg {

Outline::Outline(const FlatFunction &function)
    : graph(structuralGraph(function)), reversed(graph.reversed()),
      tree(graph, reversed), topological(graph.postOrder()),
      loops(reversed, tree, topological), nodes(function.size()) {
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
  findLastBlocks();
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

void Outline::findLastBlocks() {
  for (BlockIndex block : reverse(topological)) {
    BlockIndex &last = nodes[block].last = block;
    for (BlockIndex child : children(block))
      if (loops.position(nodes[child].last) > loops.position(last))
        last = nodes[child].last;
  }
}

} // namespace spvflow::cfg
