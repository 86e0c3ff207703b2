//===- Enumerate.cpp - Every small graph, once ----------------------------===//
//
// Successors are ordered, so a breadth-first search meets the live blocks in an
// order that no renaming changes. Only graphs numbered in that order are built:
// an edge leads to a block already met, or to the very next one. Dead blocks
// have no such order, so of their few numberings the smallest is kept.
//
//===----------------------------------------------------------------------===//

#include "fuzz/generators/Enumerate.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace llvm;

namespace spvflow::fuzz {
namespace {

struct Enumerator {
  /// Tries each way to go on from `block`'s list, which has `length` entries.
  /// The first `live` blocks are known to be reachable.
  void extend(NodeIndex block, unsigned length, NodeIndex live);
  bool isSmallestNumbering(NodeIndex live) const;

  SmallGraph graph;
  unsigned maxSuccessors;
  function_ref<void(const SmallGraph &)> visit;
};

void Enumerator::extend(NodeIndex block, unsigned length, NodeIndex live) {
  if (block + 1 < graph.size)
    extend(block + 1, 0, live);
  else if (isSmallestNumbering(live))
    visit(graph);
  if (length == maxSuccessors)
    return;
  bool isLive = block < live;
  SmallGraph::List before = graph.lists[block];
  for (NodeIndex target = 1; target < graph.size && (!isLive || target <= live);
       ++target) {
    graph.lists[block] = before | target << 3 * length;
    extend(block, length + 1, live + (isLive && target == live));
  }
  graph.lists[block] = before;
}

bool Enumerator::isSmallestNumbering(NodeIndex live) const {
  std::array<uint8_t, SmallGraph::kMaxBlocks> names;
  std::iota(names.begin(), names.end(), 0);
  while (
      std::next_permutation(names.begin() + live, names.begin() + graph.size)) {
    SmallGraph renamed = graph;
    for (NodeIndex block = live; block < graph.size; ++block) {
      SmallGraph::List &list = renamed.lists[names[block]] = 0;
      for (auto [position, target] : enumerate(graph.successors(block)))
        list |= names[target] << 3 * position;
    }
    if (renamed.lists < graph.lists)
      return false;
  }
  return true;
}

} // namespace

SmallVector<NodeIndex, SmallGraph::kMaxSuccessors>
SmallGraph::successors(NodeIndex block) const {
  SmallVector<NodeIndex, kMaxSuccessors> targets;
  for (List rest = lists[block]; rest; rest /= 8)
    targets.push_back(rest % 8);
  return targets;
}

void forEachGraph(unsigned blocks, unsigned successors,
                  function_ref<void(const SmallGraph &)> visit) {
  Enumerator{{uint8_t(blocks)}, successors, visit}.extend(0, 0, 1);
}

double estimateGraphs(unsigned blocks, unsigned successors) {
  double lists = 0;
  for (unsigned length = 0; length <= successors; ++length)
    lists += std::pow(blocks - 1, length);
  return std::pow(lists, blocks) / std::tgamma(blocks);
}

Recipe recipeOf(const SmallGraph &graph, Flavour flavour, uint32_t seed,
                unsigned maxMinorVersion) {
  Recipe recipe{.flavour = flavour,
                .minorVersion = seed % (maxMinorVersion + 1),
                .invocations = 3,
                .seed = seed};
  recipe.nodes.resize(graph.size);
  for (auto [index, node] : enumerate(recipe.nodes)) {
    if (index != 0)
      node.parameters = {Type::I32};
    for (NodeIndex target : graph.successors(index))
      node.edges.push_back({target});
  }
  cfg::DominatorTree visibility = visibilityOf(recipe);
  for (auto [index, node] : enumerate(recipe.nodes))
    node.mark = {uint32_t(1000 * (index + 1)),
                 visibility.immediateDominator(index)};
  // This numbers the edges.
  repair(recipe);
  return recipe;
}

} // namespace spvflow::fuzz
