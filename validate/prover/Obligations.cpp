//===- Obligations.cpp - Shows that matched values are equal --------------===//

#include "validate/prover/Obligations.h"

using namespace llvm;

namespace spvflow::validate::prover {
namespace {
using Kind = Expression::Kind;

class Obligations {
public:
  explicit Obligations(Product &product);

  /// Two phis that the same moves assign need only be compared at those moves,
  /// however long they live. That is much faster, but asks for more than is
  /// needed if some of their values are never used.
  std::optional<Difference> run(bool takesShortcuts);
  /// Whether such a shortcut led to the difference that `run` has returned.
  bool tookShortcut();

private:
  struct Claim {
    StateId state;
    Both<ExprId> values;
    /// The claim that it serves, and the move from its state to that one's.
    uint32_t parent;
    const Move *move;
  };

  bool pose(const Claim &claim);
  std::optional<Difference> prove(StateId state, Both<ExprId> values);
  bool reduce(uint32_t index);
  bool poseBefore(uint32_t index, Both<ExprId> values, const Move &move);
  bool poseAtSources(uint32_t index);
  ArrayRef<const Move *> writersOf(ExprId phi) const;
  bool areTwins(Both<ExprId> phis);
  ExprId beforeSteps(StateId state, ExprId value);
  Difference describeLast() const;

  Product &product;
  Expressions &expressions;
  std::vector<SmallVector<const Move *, 1>> arrivals;
  /// By phi, the moves that assign it.
  DenseMap<ExprId, SmallVector<const Move *, 2>> writers;

  bool takesShortcuts = false;
  DenseMap<std::pair<ExprId, ExprId>, bool> twins;
  DenseSet<std::tuple<StateId, ExprId, ExprId>> posed;
  std::vector<Claim> claims;
};

/// The state recorded for a claim whose truth does not depend on the state.
constexpr StateId kEverywhere = ~0U - 2;

/// Whether two values differ at most in their operands or their identity. The
/// result may add NonUniform, which only takes an assumption away.
bool areAlike(const Expression &expected, const Expression &actual) {
  return expected.kind == actual.kind && expected.head == actual.head &&
         (actual.isNonUniform || !expected.isNonUniform);
}

const Assignment *findAssignment(const Move &move, Side side, ExprId phi) {
  const Assignments &all = move.assignments[side];
  const Assignment *found = partition_point(
      all, [&](const Assignment &each) { return each.phi < phi; });
  return found != all.end() && found->phi == phi ? found : nullptr;
}

Obligations::Obligations(Product &product)
    : product(product), expressions(product.expressions),
      arrivals(product.states().size()) {
  for (const State &state : product.states()) {
    for (const Move &move : state.moves) {
      arrivals[move.to].push_back(&move);
      for (const Assignments &assignments : move.assignments)
        for (const Assignment &assignment : assignments)
          writers[assignment.phi].push_back(&move);
    }
  }
}

ArrayRef<const Move *> Obligations::writersOf(ExprId phi) const {
  auto found = writers.find(phi);
  return found == writers.end() ? ArrayRef<const Move *>() : found->second;
}

bool Obligations::areTwins(Both<ExprId> phis) {
  if (!takesShortcuts || expressions[phis[kSource]].kind != Kind::Phi ||
      expressions[phis[kResult]].kind != Kind::Phi)
    return false;
  auto [entry, isNew] = twins.try_emplace({phis[kSource], phis[kResult]});
  if (isNew)
    entry->second = writersOf(phis[kSource]) == writersOf(phis[kResult]);
  return entry->second;
}

/// Settles a claim or queues it. If it is false, it is the last of `claims`.
bool Obligations::pose(const Claim &claim) {
  auto [source, result] = claim.values;
  const Expression &expected = expressions[source],
                   &actual = expressions[result];
  if (expected.kind == Kind::Undef)
    return true;
  bool hasPhis = expected.has(Kind::Phi) || actual.has(Kind::Phi);
  bool isAlike = areAlike(expected, actual);
  auto mayChange = [](const Expression &value) {
    return value.kind == Kind::Phi ||
           (value.kind == Kind::Decorated && value.has(Kind::Phi));
  };
  if (mayChange(expected) || mayChange(actual) ||
      (isAlike && !expected.operands.empty())) {
    StateId state =
        hasPhis && !areTwins(claim.values) ? claim.state : kEverywhere;
    if (posed.insert({state, source, result}).second)
      claims.push_back(claim);
    return true;
  }
  if (isAlike &&
      (expected.kind == Kind::Global ||
       (expected.kind == Kind::Result && product.partner(source) == result) ||
       (expected.kind == Kind::Variable && product.pair(source, result))))
    return true;
  claims.push_back(claim);
  return false;
}

/// Rewrites a value as it was before the state ran its steps. Their results did
/// not exist yet, so they become values that are equal to nothing.
ExprId Obligations::beforeSteps(StateId id, ExprId value) {
  const State &state = product.states()[id];
  return expressions.substitute(value, Kind::Result, [&](ExprId result) {
    const Expression &known = expressions[result];
    uint32_t first = state.positions[known.side].step;
    if (!known.step || *known.step - first >= state.steps)
      return result;
    return expressions.add({Kind::Future, known.side, known.node, known.node});
  });
}

bool Obligations::poseBefore(uint32_t index, Both<ExprId> values,
                             const Move &move) {
  for (Side side : kSides)
    values[side] =
        expressions.substitute(values[side], Kind::Phi, [&](ExprId phi) {
          const Assignment *assignment = findAssignment(move, side, phi);
          return assignment ? assignment->value : phi;
        });
  return !expressions.budget.spend(4) ||
         pose({move.from, values, index, &move});
}

bool Obligations::poseAtSources(uint32_t index) {
  Claim claim = claims[index];
  ArrayRef<const Move *> moves = arrivals[claim.state];
  if (areTwins(claim.values))
    moves = writersOf(claim.values[kSource]);
  else if (claim.state == 0)
    expressions.budget.giveUp("a phi is used before it is assigned");
  for (ExprId &value : claim.values)
    value = beforeSteps(claim.state, value);
  return all_of(moves, [&](const Move *move) {
    return poseBefore(index, claim.values, *move);
  });
}

bool Obligations::reduce(uint32_t index) {
  Claim claim = claims[index];
  const Expression &expected = expressions[claim.values[kSource]];
  const Expression &actual = expressions[claim.values[kResult]];
  if (expected.kind == Kind::Phi || !areAlike(expected, actual))
    return poseAtSources(index);
  for (auto [source, result] : zip(expected.operands, actual.operands))
    if (!pose({claim.state, {source, result}, index, nullptr}))
      return false;
  return true;
}

/// Fills in all but the kind and the nodes.
Difference Obligations::describeLast() const {
  Difference difference{.path = product.pathTo(claims.back().state),
                        .values = claims.back().values};
  for (uint32_t index = claims.size() - 1; index != 0;
       index = claims[index].parent) {
    const Claim &claim = claims[index];
    if (!claim.move)
      continue;
    difference.path.push_back(claim.move->choice);
    // Report the edge that first passed the expected value.
    const Assignment *assignment = findAssignment(
        *claim.move, kSource, claims[claim.parent].values[kSource]);
    if (assignment && !difference.carrier &&
        assignment->value == difference.values[kSource])
      difference.carrier = assignment->carrier;
  }
  return difference;
}

std::optional<Difference> Obligations::prove(StateId state,
                                             Both<ExprId> values) {
  claims.clear();
  bool holds = pose({state, values, 0, nullptr});
  for (uint32_t next = 0;
       holds && next < claims.size() && expressions.budget.spend(); ++next)
    holds = reduce(next);
  return holds ? std::nullopt : std::optional(describeLast());
}

std::optional<Difference> Obligations::run(bool shortcuts) {
  takesShortcuts = shortcuts;
  posed.clear();
  for (auto [id, state] : enumerate(product.states())) {
    for (uint32_t index = 0; index < state.steps; ++index) {
      const Step &expected = product.stepOf(state, kSource, index);
      const Step &actual = product.stepOf(state, kResult, index);
      for (auto [source, result] : zip(expected.operands, actual.operands)) {
        if (std::optional<Difference> found = prove(id, {source, result})) {
          found->kind = Difference::Operand;
          found->nodes = {expected.node, actual.node};
          return found;
        }
      }
    }
    if (!state.choosesOnBoth)
      continue;
    if (std::optional<Difference> found =
            prove(id, {product.blockOf(state, kSource).condition,
                       product.blockOf(state, kResult).condition})) {
      found->kind = Difference::Condition;
      found->nodes = product.nodesOf(state);
      return found;
    }
  }
  return std::nullopt;
}

bool Obligations::tookShortcut() {
  for (uint32_t index = claims.size() - 1; index != 0;) {
    index = claims[index].parent;
    if (areTwins(claims[index].values))
      return true;
  }
  return false;
}
} // namespace

std::optional<Difference> checkValues(Product &product) {
  if (product.expressions.budget.problem())
    return std::nullopt;
  Obligations obligations(product);
  std::optional<Difference> difference = obligations.run(true);
  if (difference && obligations.tookShortcut())
    difference = obligations.run(false);
  if (!difference && product.hasCopies)
    product.expressions.budget.giveUp(
        "one instruction corresponds to several on the other side");
  return difference;
}

} // namespace spvflow::validate::prover
