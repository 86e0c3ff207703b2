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
// The pairs of a switch's cases are too many to list. They are followed as two
// sets for as long as all pairs fare alike, and the sets are halved where they
// do not. Once the cases have met again, few pairs are left.
//
//===----------------------------------------------------------------------===//

#include "cfg/convergence/CompareConvergence.h"

#include "cfg/convergence/SoloRuns.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <deque>

using namespace llvm;

namespace spvflow::cfg {
namespace {
using NodeIndex = PairedPaths::NodeIndex;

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

  bool isApartOnBoth() const {
    return !relations[0].isTogether && !relations[1].isTogether;
  }
  SoloRuns::Points points() const {
    return {relations[0].block, relations[1].block};
  }
};

/// Every pair of an invocation from the one set and one from the other.
struct Pairs {
  std::array<Invocations, 2> sets;
  /// How often they have run by themselves since they were formed.
  unsigned soloRuns = 0;

  size_t size() const { return sets[0].size() * sets[1].size(); }
  size_t members() const { return sets[0].size() + sets[1].size(); }
};

/// By node, whether it leads to a convergent one.
std::vector<bool> findRelevant(const PairedPaths &paths, const Graph &graph) {
  std::vector<bool> isRelevant(graph.size());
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
  return isRelevant;
}

constexpr int64_t kBaseBudget = 8'000'000, kBudgetPerNode = 128;

class Comparison {
public:
  Comparison(const PairedPaths &paths,
             std::array<const Reconvergence *, 2> sides, const Graph &graph);

  /// Returns false if it ran out of budget.
  bool explore(unsigned leadingSide);

  std::vector<ConvergenceDifference> differences;

private:
  void diverge(State &state, unsigned side) const;
  bool meet(State &state, unsigned side, BlockIndex a, BlockIndex b) const;
  void enterBlocks(State &state, unsigned side);
  void add(State state);
  bool stepAll(State &state, Pairs &pairs, unsigned side);
  bool runAll(const State &state, Pairs &pairs);
  void addHalves(const State &state, const Pairs &pairs);
  void addAll(State state, Pairs pairs);
  bool isWaiting(const State &state, const Invocation &invocation) const {
    return !hasArrived(invocation) ||
           (state.relations[leader].isTogether &&
            paths.nodes[invocation.node].isConvergent);
  }
  void runTogether(const State &state);
  void giveUpWaiting(State state);
  void expand(const State &state);

  const PairedPaths &paths;
  std::array<const Reconvergence *, 2> sides;
  const std::vector<bool> isRelevant;
  /// By node, whether it has a difference.
  std::vector<bool> isReported;
  int64_t budget;
  SoloRuns soloRuns;

  unsigned leader = 0;
  std::deque<State> queue;
  DenseSet<std::tuple<uint64_t, uint64_t, uint64_t, uint64_t>> seen;
};

Comparison::Comparison(const PairedPaths &paths,
                       std::array<const Reconvergence *, 2> sides,
                       const Graph &graph)
    : paths(paths), sides(sides), isRelevant(findRelevant(paths, graph)),
      isReported(graph.size()),
      budget(kBaseBudget + kBudgetPerNode * graph.size()),
      soloRuns(paths, sides, graph, isRelevant, budget) {}

void Comparison::diverge(State &state, unsigned side) const {
  Relation &relation = state.relations[side];
  state.branches[side] = relation.block;
  relation = {false, sides[side]->afterBranch(relation.block)};
}

/// The invocations are about to enter these blocks, and wait there if they are
/// apart. Returns whether they now enter one together.
bool Comparison::meet(State &state, unsigned side, BlockIndex a,
                      BlockIndex b) const {
  Relation &relation = state.relations[side];
  if (a == b) {
    relation = {true, a};
  } else if (relation.isTogether) {
    diverge(state, side);
  } else {
    // One has escaped to an outer point, so the other need not wait for it.
    relation.block = sides[side]->waitsAt(a, b) ? a : b;
  }
  return a == b;
}

/// Follows the paths of a side as far as possible.
void Comparison::enterBlocks(State &state, unsigned side) {
  PairedPaths::Path &one = state.pair[0].paths[side];
  PairedPaths::Path &other = state.pair[1].paths[side];
  for (;; --budget) {
    if (Relation relation = state.relations[side]; !relation.isTogether)
      for (Invocation &invocation : state.pair)
        soloRuns.skipBlocks(invocation, side, relation.block);
    if (!one || !other)
      return;
    if (meet(state, side, paths.first(one), paths.first(other))) {
      one = paths.rest(one);
      other = paths.rest(other);
    }
  }
}

void Comparison::add(State state) {
  constexpr int64_t kCostOfState = 4;
  budget -= kCostOfState;
  for (unsigned side : {0, 1})
    enterBlocks(state, side);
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

/// Takes one step of `enterBlocks` for all pairs, if it is the same for all.
bool Comparison::stepAll(State &state, Pairs &pairs, unsigned side) {
  const Relation relation = state.relations[side];
  std::array<SmallVector<BlockIndex>, 2> next;
  for (auto [set, blocks] : zip(pairs.sets, next)) {
    for (Invocation &invocation : set) {
      if (!relation.isTogether)
        soloRuns.skipBlocks(invocation, side, relation.block);
      if (!invocation.paths[side])
        return false;
      blocks.push_back(paths.first(invocation.paths[side]));
    }
  }
  if (!all_equal(next[0]) || !all_equal(next[1])) {
    if (!relation.isTogether)
      return false;
    SmallDenseSet<BlockIndex, 16> taken(next[0].begin(), next[0].end());
    if (any_of(next[1],
               [&](BlockIndex block) { return taken.contains(block); }))
      return false;
  }
  if (meet(state, side, next[0][0], next[1][0]))
    for (Invocations &set : pairs.sets)
      for (Invocation &invocation : set)
        invocation.paths[side] = paths.rest(invocation.paths[side]);
  return true;
}

/// Lets pairs that are apart on both sides run until they wait. Nothing keeps
/// sets from going round a loop forever, as `seen` does for single pairs. So
/// this declines if they have run before, and would now grow or run too often.
bool Comparison::runAll(const State &state, Pairs &pairs) {
  constexpr unsigned kMaxRuns = 8;
  Pairs waiting{{soloRuns.run(pairs.sets[0], state.points()),
                 soloRuns.run(pairs.sets[1], state.points())},
                pairs.soloRuns + 1};
  if (waiting.sets == pairs.sets)
    return true;
  if (pairs.soloRuns == kMaxRuns ||
      (pairs.soloRuns > 0 && waiting.size() > pairs.size()))
    return false;
  pairs = std::move(waiting);
  return true;
}

void Comparison::addHalves(const State &state, const Pairs &pairs) {
  auto addPart = [&](ArrayRef<Invocation> ones, ArrayRef<Invocation> others) {
    addAll(state, {{Invocations(ones), Invocations(others)}, pairs.soloRuns});
  };
  ArrayRef<Invocation> larger = pairs.sets[0], smaller = pairs.sets[1];
  if (larger.size() < smaller.size())
    std::swap(larger, smaller);
  ArrayRef<Invocation> front = larger.take_front(larger.size() / 2);
  ArrayRef<Invocation> back = larger.drop_front(front.size());
  if (larger == smaller) {
    addPart(front, front);
    addPart(front, back);
    addPart(back, back);
  } else {
    addPart(front, smaller);
    addPart(back, smaller);
  }
}

/// Adds the state with each of the pairs in place of its own.
void Comparison::addAll(State state, Pairs pairs) {
  for (;;) {
    if (budget < 0 || state.relations[leader].block == sides[leader]->never())
      return;
    if ((state.isApartOnBoth() && !runAll(state, pairs)) ||
        pairs.size() <= pairs.members())
      break;
    budget -= static_cast<int64_t>(pairs.members() / 4 + 1);
    if (!stepAll(state, pairs, 0) && !stepAll(state, pairs, 1))
      return addHalves(state, pairs);
  }
  for (const Invocation &one : pairs.sets[0]) {
    if (budget < 0)
      return;
    for (const Invocation &other : pairs.sets[1]) {
      state.pair = {one, other};
      add(state);
    }
  }
}

/// The leader runs a convergent instruction for both invocations.
void Comparison::runTogether(const State &state) {
  NodeIndex node = state.pair[0].node;
  unsigned follower = 1 - leader;
  if (!state.relations[follower].isTogether && !isReported[node]) {
    isReported[node] = true;
    differences.push_back({node, follower, state.branches[follower]});
  }
  addAll(state,
         {{paths.nodes[node].moves, paths.nodes[state.pair[1].node].moves}});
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

void Comparison::expand(const State &state) {
  auto &[one, other] = state.pair;
  if (isWaiting(state, one) && isWaiting(state, other))
    return hasArrived(one) && hasArrived(other) ? runTogether(state)
                                                : giveUpWaiting(state);
  Pairs pairs;
  for (auto [invocation, set] : zip(state.pair, pairs.sets))
    set = isWaiting(state, invocation) || state.isApartOnBoth()
              ? Invocations{invocation}
              : paths.nodes[invocation.node].moves;
  addAll(state, std::move(pairs));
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
        cells.push_back({block, list.back(), path});
      path = entry->second;
    }
  }
  nodes[from].moves.push_back(move);
}

std::optional<std::vector<ConvergenceDifference>>
compareConvergence(PairedPaths paths,
                   std::array<const Reconvergence *, 2> sides) {
  Graph graph;
  for (PairedPaths::Node &node : paths.nodes) {
    sort(node.moves);
    node.moves.erase(llvm::unique(node.moves), node.moves.end());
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
