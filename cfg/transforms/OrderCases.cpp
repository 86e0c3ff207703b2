//===- OrderCases.cpp - The order of a switch's cases ---------------------===//

#include "cfg/transforms/OrderCases.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spvflow::cfg {

bool orderCases(FlatFunction &function, const ConstructTree &tree) {
  using Kind = ConstructTree::Kind;
  if (none_of(tree.constructs(),
              [](auto &each) { return each.kind == Kind::Switch; }))
    return false;
  std::vector<BlockIndex> fallsFrom(function.size(), kNoBlock),
      fallsInto = fallsFrom;
  for (const ConstructTree::Construct &construct : tree.constructs()) {
    if (construct.kind == Kind::Case && construct.leadsTo != kNoBlock) {
      fallsInto[construct.head] = construct.leadsTo;
      fallsFrom[construct.leadsTo] = construct.head;
    }
  }

  // A block is the target of one switch at most, so one table serves all.
  std::vector<uint32_t> rank(function.size(), 0);
  uint32_t next = 0;
  bool moved = false;
  for (const ConstructTree::Construct &construct : tree.constructs()) {
    if (construct.kind != Kind::Switch)
      continue;
    auto cases =
        MutableArrayRef(function[construct.head].branch.edges).drop_front();
    for (const FlatEdge &edge : cases) {
      if (rank[edge.target])
        continue;
      BlockIndex block = edge.target;
      while (fallsFrom[block] != kNoBlock)
        block = fallsFrom[block];
      for (; block != kNoBlock; block = fallsInto[block])
        rank[block] = ++next;
    }
    auto byRank = [&](const FlatEdge &a, const FlatEdge &b) {
      return rank[a.target] < rank[b.target];
    };
    if (!is_sorted(cases, byRank)) {
      stable_sort(cases, byRank);
      moved = true;
    }
  }
  return moved;
}

} // namespace spvflow::cfg
