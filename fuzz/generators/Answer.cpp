//===- Answer.cpp - What a recipe's program must compute ------------------===//

#include "fuzz/generators/Answer.h"

#include "fuzz/generators/Random.h"
#include "fuzz/generators/Tangles.h"

#include <map>
#include <numeric>

using namespace llvm;

namespace spvflow::fuzz {
namespace {

constexpr unsigned kEndless = ~0U;

/// By node, the fewest edges to a return.
std::vector<unsigned> distancesToEnd(const Recipe &recipe) {
  std::vector<unsigned> distances(recipe.nodes.size(), kEndless);
  std::vector<NodeIndex> queue;
  for (auto [index, node] : enumerate(recipe.nodes)) {
    if (node.edges.empty() && !node.traps) {
      distances[index] = 0;
      queue.push_back(index);
    }
  }
  cfg::Graph sources = graphOf(recipe).reversed();
  for (size_t at = 0; at < queue.size(); ++at) {
    for (NodeIndex source : sources.successors(queue[at])) {
      if (distances[source] == kEndless) {
        distances[source] = distances[queue[at]] + 1;
        queue.push_back(source);
      }
    }
  }
  return distances;
}

class Walker {
public:
  Walker(const Recipe &recipe, ArrayRef<unsigned> distances, Answer &answer)
      : nodes(recipe.nodes), distances(distances), answer(answer),
        random(recipe.seed), values(nodes.size()) {
    if (recipe.hasBallots())
      tangles.emplace(recipe);
  }

  /// Appends one invocation's log to the tape.
  void walk(unsigned invocation);
  /// Fills in the ballots, once all invocations have walked.
  void finish();

private:
  uint32_t evaluate(const Operand &operand) const {
    return operand.number +
           (operand.isConstant() ? 0 : values[operand.node][operand.parameter]);
  }
  void log(uint32_t number) {
    answer.before.push_back(0);
    answer.after.push_back(number);
  }
  void logBallot(unsigned invocation);
  const Edge &choose(const Node &node, bool hurries);

  ArrayRef<Node> nodes;
  ArrayRef<unsigned> distances;
  Answer &answer;
  Random random;
  /// By node, what its parameters last received.
  std::vector<SmallVector<uint32_t, 4>> values;
  DenseMap<const Edge *, unsigned> timesTaken;

  struct Ballot {
    uint32_t mask = 0;
    SmallVector<uint32_t> places;
  };
  std::optional<TangleTracker> tangles;
  std::map<std::vector<NodeIndex>, Ballot> ballots;
};

void Walker::logBallot(unsigned invocation) {
  Ballot &ballot = ballots[tangles->tangle()];
  ballot.mask |= 1U << invocation;
  ballot.places.push_back(answer.after.size());
  answer.ballots.push_back(answer.after.size());
  answer.dependsOnDriver |= tangles->dependsOnDriver();
  log(0);
}

void Walker::finish() {
  for (const auto &[tangle, ballot] : ballots)
    for (uint32_t place : ballot.places)
      answer.after[place] = static_cast<int32_t>(ballot.mask);
}

const Edge &Walker::choose(const Node &node, bool hurries) {
  const Edge *best = nullptr;
  uint64_t lowest = UINT64_MAX;
  for (const Edge &edge : node.edges) {
    unsigned distance = distances[edge.target];
    if (distance == kEndless)
      continue;
    // Other things being equal, a longer path tests more than a return.
    uint64_t cost =
        hurries ? distance
                : 8 * timesTaken[&edge] + 3 * (distance == 0) + random.below(5);
    if (cost < lowest) {
      lowest = cost;
      best = &edge;
    }
  }
  ++timesTaken[best];
  return *best;
}

void Walker::walk(unsigned invocation) {
  NodeIndex at = 0;
  for (size_t steps = 0;; ++steps) {
    const Node &node = nodes[at];
    if (tangles)
      tangles->enter(at);
    if (node.hasBallot)
      logBallot(invocation);
    if (!node.isSilent) {
      for (uint32_t received : values[at])
        log(received);
      log(evaluate(node.mark));
    }
    if (node.edges.empty())
      return;
    const Edge &edge = choose(node, steps > 2 * nodes.size());
    if (node.selector)
      answer.before.back() = int{edge.key};
    else if (node.edges.size() == 2)
      answer.before.back() = &edge == node.edges.begin();
    SmallVector<uint32_t, 4> passed;
    at = edge.target;
    for (auto [type, operand] : zip_equal(nodes[at].parameters, edge.operands))
      passed.push_back(narrow(type, evaluate(operand)));
    values[at] = std::move(passed);
  }
}

} // namespace

bool canEnd(const Recipe &recipe) {
  return distancesToEnd(recipe)[0] != kEndless;
}

std::optional<Answer> answerOf(const Recipe &recipe) {
  std::vector<unsigned> distances = distancesToEnd(recipe);
  if (distances[0] == kEndless)
    return std::nullopt;
  Answer answer;
  uint32_t table = recipe.tableWords();
  answer.before.resize(table + recipe.invocations);
  std::iota(answer.before.begin(), answer.before.end(), 0);
  answer.after = answer.before;
  Walker walker(recipe, distances, answer);
  for (unsigned invocation = 0; invocation < recipe.invocations; ++invocation) {
    answer.before[table + invocation] = answer.before.size();
    walker.walk(invocation);
    answer.after[table + invocation] = answer.after.size();
  }
  walker.finish();
  return answer;
}

} // namespace spvflow::fuzz
