//===- CompareConvergence.cpp - Compares two structures -------------------===//
//
// Each side takes a turn as the *leader*. The pair of invocations is scheduled
// as the leader would run it: in lockstep while together, and each by itself up
// to a reconvergence point while apart. The other side follows along. If it
// would have one invocation wait for a partner that the leader holds back, the
// wait is given up, and the pair counts as apart there until the next
// reconvergence point. So a pair that is together in a state is truly together,
// which makes a proof sound.
//
//===----------------------------------------------------------------------===//

#include "cfg/convergence/CompareConvergence.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <deque>

using namespace llvm;

namespace spvflow::cfg {
namespace {
using NodeIndex = PairedPaths::NodeIndex;
/// An invocation is what remains of its latest move.
using Invocation = PairedPaths::Move;

bool hasArrived(const Invocation &invocation) {
  return !invocation.paths[0] && !invocation.paths[1];
}

/// How the two invocations stand on one side.
struct Relation {
  bool isTogether = true;
  /// The block that they are in; if they are apart, their reconvergence point.
  BlockIndex block = 0;
};

struct State {
  std::array<Invocation, 2> pair{};
  std::array<Relation, 2> relations;
  /// By side, where they last diverged. This is only for messages.
  std::array<BlockIndex, 2> branches{};
};

class Comparison {
public:
  Comparison(const PairedPaths &paths,
             std::array<const Reconvergence *, 2> sides, const Graph &graph);

  /// Returns false if it ran out of budget.
  bool explore(unsigned leadingSide);

  std::vector<ConvergenceDifference> differences;

private:
  void diverge(State &state, unsigned side) const;
  bool enterBlocks(State &state, unsigned side) const;
  void add(State state);
  bool isWaiting(const State &state, const Invocation &invocation) const {
    return !hasArrived(invocation) ||
           (state.relations[leader].isTogether &&
            paths.nodes[invocation.node].isConvergent);
  }
  void runTogether(State state);
  void giveUpWaiting(State state);
  void expand(State state);

  const PairedPaths &paths;
  std::array<const Reconvergence *, 2> sides;
  DominatorTree dominators;
  /// By node: whether it leads to a convergent one; whether it has a
  /// difference.
  std::vector<bool> isRelevant, isReported;
  int64_t budget;

  unsigned leader = 0;
  std::deque<State> queue;
  DenseSet<std::tuple<uint64_t, uint64_t, uint64_t, uint64_t>> seen;
};

Comparison::Comparison(const PairedPaths &paths,
                       std::array<const Reconvergence *, 2> sides,
                       const Graph &graph)
    : paths(paths), sides(sides), dominators(graph), isRelevant(graph.size()),
      isReported(graph.size()) {
  constexpr int64_t kBaseBudget = 8'000'000, kBudgetPerNode = 128;
  budget = kBaseBudget + kBudgetPerNode * graph.size();
  const Graph sources = graph.reversed();
  SmallVector<NodeIndex> work;
  for (NodeIndex node = 0; node < graph.size(); ++node)
    if (paths.nodes[node].isConvergent)
      work.push_back(node);
  while (!work.empty()) {
    NodeIndex node = work.pop_back_val();
    if (!isRelevant[node])
      append_range(work, sources.successors(node));
    isRelevant[node] = true;
  }
}

void Comparison::diverge(State &state, unsigned side) const {
  Relation &relation = state.relations[side];
  state.branches[side] = relation.block;
  relation = {false, sides[side]->afterBranch(relation.block)};
}

/// Takes one step along the paths of a side. Returns false if none is possible.
bool Comparison::enterBlocks(State &state, unsigned side) const {
  Relation &relation = state.relations[side];
  const Reconvergence &points = *sides[side];
  if (!relation.isTogether) {
    for (Invocation &invocation : state.pair) {
      PairedPaths::Path &path = invocation.paths[side];
      if (path && !points.waitsAt(paths.first(path), relation.block)) {
        path = paths.rest(path);
        return true;
      }
    }
  }
  PairedPaths::Path &one = state.pair[0].paths[side];
  PairedPaths::Path &other = state.pair[1].paths[side];
  if (!one || !other)
    return false;
  BlockIndex a = paths.first(one), b = paths.first(other);
  if (a == b) {
    relation = {true, a};
    one = paths.rest(one);
    other = paths.rest(other);
  } else if (relation.isTogether) {
    diverge(state, side);
  } else {
    // One has escaped to an outer point, so the other need not wait for it.
    relation.block = points.waitsAt(a, b) ? a : b;
  }
  return true;
}

void Comparison::add(State state) {
  constexpr int64_t kCostOfState = 4;
  budget -= kCostOfState;
  for (unsigned side : {0, 1})
    while (enterBlocks(state, side))
      --budget;
  auto &[one, other] = state.pair;
  if (!isRelevant[one.node] || !isRelevant[other.node] ||
      state.relations[leader].block == sides[leader]->never())
    return;
  if (other < one)
    std::swap(one, other);
  auto wordOf = [](Relation relation) {
    return relation.block << 1 | uint32_t(relation.isTogether);
  };
  if (seen.insert(
              {Make_64(one.node, other.node),
               Make_64(one.paths[0], one.paths[1]),
               Make_64(other.paths[0], other.paths[1]),
               Make_64(wordOf(state.relations[0]), wordOf(state.relations[1]))})
          .second)
    queue.push_back(state);
}

/// The leader runs a convergent instruction for both invocations.
void Comparison::runTogether(State state) {
  NodeIndex node = state.pair[0].node;
  unsigned follower = 1 - leader;
  if (!state.relations[follower].isTogether && !isReported[node]) {
    isReported[node] = true;
    differences.push_back({node, follower, state.branches[follower]});
  }
  const State before = state;
  for (const Invocation &one : paths.nodes[before.pair[0].node].moves) {
    for (const Invocation &other : paths.nodes[before.pair[1].node].moves) {
      state.pair = {one, other};
      if (budget >= 0)
        add(state);
    }
  }
}

void Comparison::giveUpWaiting(State state) {
  unsigned follower = 1 - leader;
  PairedPaths::Path path = state.pair[0].paths[follower]
                               ? state.pair[0].paths[follower]
                               : state.pair[1].paths[follower];
  assert(path && "the leader cannot hold back both invocations");
  Relation &relation = state.relations[follower];
  if (relation.isTogether)
    diverge(state, follower);
  else
    relation.block = sides[follower]->parent(paths.first(path));
  add(state);
}

void Comparison::expand(State state) {
  auto &[one, other] = state.pair;
  if (isWaiting(state, one) && isWaiting(state, other))
    return hasArrived(one) && hasArrived(other) ? runTogether(state)
                                                : giveUpWaiting(state);
  // Either order is right. Moving the invocation with less code ahead of it
  // first lets the arms of a long else-if chain share their states.
  if (isWaiting(state, one) ||
      (!isWaiting(state, other) &&
       dominators.subtreeSize(other.node) < dominators.subtreeSize(one.node)))
    std::swap(one, other);
  for (const Invocation &move : paths.nodes[one.node].moves) {
    one = move;
    add(state);
  }
}

bool Comparison::explore(unsigned leadingSide) {
  leader = leadingSide;
  seen.clear();
  for (add({}); !queue.empty() && budget >= 0; queue.pop_front())
    expand(queue.front());
  return budget >= 0;
}
} // namespace

void PairedPaths::addMove(NodeIndex from, NodeIndex to,
                          std::array<ArrayRef<BlockIndex>, 2> blocks) {
  Move move{to, {}};
  for (auto [path, list] : zip(move.paths, blocks)) {
    for (BlockIndex block : reverse(list)) {
      auto [entry, isNew] = numbers.try_emplace({block, path}, cells.size());
      if (isNew)
        cells.emplace_back(block, path);
      path = entry->second;
    }
  }
  SmallVector<Move, 2> &moves = nodes[from].moves;
  if (Move *place = lower_bound(moves, move);
      place == moves.end() || *place != move)
    moves.insert(place, move);
}

std::optional<std::vector<ConvergenceDifference>>
compareConvergence(const PairedPaths &paths,
                   std::array<const Reconvergence *, 2> sides) {
  Graph graph;
  for (const PairedPaths::Node &node : paths.nodes) {
    graph.addBlock();
    for (const PairedPaths::Move &move : node.moves)
      graph.addSuccessor(move.node);
  }
  Comparison comparison(paths, sides, graph);
  if (!comparison.explore(0) || !comparison.explore(1))
    return std::nullopt;
  return std::move(comparison.differences);
}

} // namespace spvflow::cfg
