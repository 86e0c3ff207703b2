//===- SoloRuns.cpp - An invocation that runs by itself -------------------===//

#include "cfg/convergence/SoloRuns.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

using namespace llvm;

namespace spvflow::cfg {

static void makeSet(Invocations &invocations) {
  sort(invocations);
  invocations.erase(llvm::unique(invocations), invocations.end());
}

SoloRuns::SoloRuns(const PairedPaths &paths,
                   std::array<const Reconvergence *, 2> sides,
                   const Graph &graph, const std::vector<bool> &isRelevant,
                   int64_t &budget)
    : paths(paths), sides(sides), isRelevant(isRelevant), budget(budget),
      summaries(graph.size()), visits(graph.size()) {
  summarize(graph);
}

void SoloRuns::skipBlocks(Invocation &invocation, unsigned side,
                          BlockIndex point) {
  for (PairedPaths::Path &path = invocation.paths[side];
       path && !sides[side]->waitsAt(paths.first(path), point);
       path = paths.rest(path))
    --budget;
}

/// Goes as far as the invocation's move allows. Returns whether it is relevant.
bool SoloRuns::advance(Invocation &invocation, Points points) {
  if (--budget < 0 || !isRelevant[invocation.node])
    return false;
  for (unsigned side : {0, 1})
    skipBlocks(invocation, side, points[side]);
  return true;
}

/// The node's widest summary that holds for these points, or else its moves.
ArrayRef<Invocation> SoloRuns::successorsOf(NodeIndex node,
                                            Points points) const {
  for (const Summary &summary : reverse(summaries[node]))
    if (sides[0]->waitsAt(points[0], summary.points[0]) &&
        sides[1]->waitsAt(points[1], summary.points[1]))
      return summary.waits;
  return paths.nodes[node].moves;
}

const Invocations &SoloRuns::runFrom(NodeIndex start, Points points) {
  auto [entry, isNew] = cache.try_emplace({start, points[0], points[1]});
  Invocations &waits = entry->second;
  if (!isNew)
    return waits;
  for (SmallVector<NodeIndex> work{start}; !work.empty();) {
    NodeIndex node = work.pop_back_val();
    if (std::exchange(visits[node], cache.size()) == cache.size())
      continue;
    for (Invocation next : successorsOf(node, points)) {
      if (!advance(next, points))
        continue;
      if (hasArrived(next))
        work.push_back(next.node);
      else
        waits.push_back(next);
    }
  }
  makeSet(waits);
  return waits;
}

Invocations SoloRuns::run(ArrayRef<Invocation> invocations, Points points) {
  Invocations waits;
  for (Invocation invocation : invocations) {
    if (!advance(invocation, points))
      continue;
    ArrayRef<Invocation> found = invocation;
    if (hasArrived(invocation))
      found = runFrom(invocation.node, points);
    budget -= static_cast<int64_t>(found.size());
    append_range(waits, found);
  }
  makeSet(waits);
  return waits;
}

/// Where the first and the last move of a node in these blocks reconverge. Any
/// points would give a right summary, but these give one that is often of use.
SoloRuns::Points SoloRuns::pointsAfter(NodeIndex node, Points blocks) const {
  for (unsigned side : {0, 1}) {
    PairedPaths::Path one = paths.nodes[node].moves.front().paths[side];
    PairedPaths::Path other = paths.nodes[node].moves.back().paths[side];
    for (; one && other && paths.first(one) == paths.first(other);
         one = paths.rest(one), other = paths.rest(other))
      blocks[side] = paths.first(one);
    blocks[side] = sides[side]->afterBranch(blocks[side]);
  }
  return blocks;
}

/// On each side, the furthest point at which an invocation may wait.
SoloRuns::Points SoloRuns::outermostPoints(const Summary &summary) const {
  Points points = summary.points;
  for (const Invocation &invocation : summary.waits)
    for (unsigned side : {0, 1})
      if (PairedPaths::Path path = invocation.paths[side];
          path && sides[side]->waitsAt(paths.first(path), points[side]))
        points[side] = paths.first(path);
  return points;
}

void SoloRuns::summarize(const Graph &graph) {
  const std::vector<NodeIndex> postOrder = graph.postOrder();
  // Inner points come first, and among equal ones the later branches.
  std::priority_queue<std::tuple<uint32_t, uint32_t, uint32_t, Points>> tasks;
  auto schedule = [&](uint32_t rank, Points points) {
    if (points != Points{sides[0]->never(), sides[1]->never()})
      tasks.emplace(sides[0]->position(points[0]),
                    sides[1]->position(points[1]), rank, points);
  };
  // By node, the blocks that it is in.
  std::vector<Points> blocks(graph.size());
  for (auto [rank, node] : enumerate(reverse(postOrder))) {
    const Points here = blocks[node];
    if (isRelevant[node] && paths.nodes[node].moves.size() > 1)
      schedule(rank, pointsAfter(node, here));
    for (const PairedPaths::Move &move : paths.nodes[node].moves)
      for (unsigned side : {0, 1})
        blocks[move.node][side] =
            move.paths[side] ? paths.last(move.paths[side]) : here[side];
  }
  while (!tasks.empty()) {
    uint32_t rank = std::get<2>(tasks.top());
    Points points = std::get<Points>(tasks.top());
    tasks.pop();
    NodeIndex node = postOrder.rbegin()[rank];
    Summary summary{points, run(successorsOf(node, points), points)};
    if (Points outer = outermostPoints(summary);
        summaries[node].empty() && outer != points)
      schedule(rank, outer);
    summaries[node].push_back(std::move(summary));
  }
}

} // namespace spvflow::cfg
