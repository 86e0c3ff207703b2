//===- Lifetimes.cpp - Which constants are worth remembering --------------===//

#include "validate/prover/Lifetimes.h"

#include "cfg/Loops.h"

using namespace llvm;

namespace spvflow::validate::prover {

/// Gives each phi that a choice depends on the interval from its block to its
/// last such use. An edge that passes a value to such a phi uses that value.
void Lifetimes::findUses(const Flow &flow, Expressions &expressions,
                         ArrayRef<BlockIndex> reachable) {
  DenseMap<ExprId, std::pair<BlockIndex, size_t>> homes;
  std::vector<SmallVector<std::pair<BlockIndex, const FlowEdge *>, 2>> incoming(
      flow.blocks.size());
  SmallVector<std::pair<BlockIndex, ExprId>> uses;
  for (BlockIndex block : reachable) {
    for (auto [index, phi] : enumerate(flow.blocks[block].phis))
      homes[phi] = {block, index};
    for (const FlowEdge &edge : flow.blocks[block].edges)
      incoming[edge.target].emplace_back(block, &edge);
    uses.emplace_back(block, flow.blocks[block].condition);
  }
  DenseSet<std::pair<BlockIndex, ExprId>> seen;
  while (!uses.empty() && expressions.budget.spend()) {
    auto [block, value] = uses.pop_back_val();
    if (!expressions[value].has(Expression::Phi) ||
        !seen.insert({block, value}).second)
      continue;
    for (ExprId operand : expressions[value].operands)
      uses.emplace_back(block, operand);
    auto found = homes.find(value);
    if (found == homes.end())
      continue;
    auto [home, index] = found->second;
    auto [entry, isNew] =
        intervals.try_emplace(value, Interval{ranks[home], 0});
    entry->second.last = std::max(entry->second.last, ranks[block]);
    if (isNew)
      for (auto [source, edge] : incoming[home])
        uses.emplace_back(source, edge->arguments[index]);
  }
}

/// A phi may also be live up to the source of each edge that leads back into
/// its interval, unless that edge leads to the phi's own block.
void Lifetimes::extendOverCycles(const cfg::Graph &sources,
                                 ArrayRef<BlockIndex> reachable) {
  // By rank, the last rank that has an edge to it.
  std::vector<uint32_t> lastSource(reachable.size());
  for (BlockIndex block : reachable)
    for (BlockIndex source : sources.successors(block))
      if (ranks[source] < reachable.size())
        lastSource[ranks[block]] =
            std::max(lastSource[ranks[block]], ranks[source]);
  SmallVector<Interval *> byStart;
  for (Interval &interval : make_second_range(intervals))
    byStart.push_back(&interval);
  sort(byStart, [](Interval *a, Interval *b) { return a->first > b->first; });

  // The unions of the backward edges that end after `rank`, the earliest last.
  SmallVector<Interval> cycles;
  uint32_t rank = reachable.size() - 1;
  for (Interval *interval : byStart) {
    for (; rank > interval->first; --rank) {
      Interval cycle{rank, std::max(rank, lastSource[rank])};
      while (!cycles.empty() && cycles.back().first <= cycle.last)
        cycle.last = std::max(cycle.last, cycles.pop_back_val().last);
      cycles.push_back(cycle);
    }
    const Interval *around = partition_point(
        cycles, [&](Interval cycle) { return cycle.first > interval->last; });
    if (around != cycles.end())
      interval->last = around->last;
  }
}

Lifetimes::Lifetimes(const Flow &flow, Expressions &expressions) {
  if (none_of(flow.blocks, [&](const FlowBlock &block) {
        return expressions[block.condition].has(Expression::Phi);
      }))
    return;
  const cfg::Graph graph = flow.graph(), sources = graph.reversed();
  const std::vector<BlockIndex> postOrder = graph.postOrder();
  const cfg::LoopForest loops(sources, cfg::DominatorTree(graph, sources),
                              postOrder);
  for (BlockIndex block = 0; block < graph.size(); ++block)
    ranks.push_back(loops.position(block));
  findUses(flow, expressions, postOrder);
  extendOverCycles(sources, postOrder);
}

} // namespace spvflow::validate::prover
