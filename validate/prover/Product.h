//===- Product.h - Two functions, walked in step ----------------*- C++ -*-===//
//
// A state is a position on each side. From a state, either both run the steps
// that are next, which must be alike, or both make the choice that is next,
// alike. Then each walks on by itself to its next step or open choice:
//
//      source          result               state (if c, choose c)
//      if c            choose c             | c: x = a, x' = a   | !c: x = b,
//      ... |a   |b         |a   |b              v                    v x = phi
//      x' = phi; if c       state (store x, store x') store x         store x'
//
// Every run of either function is a path through the states, provided that the
// operands of matched steps and the conditions of matched choices are equal.
// Those provisos are left as claims, for Obligations.h.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_PRODUCT_H
#define SPVFLOW_VALIDATE_PROVER_PRODUCT_H

#include "validate/prover/Walker.h"

#include <queue>

namespace spvflow::validate::prover {

using StateId = uint32_t;

/// The edge that one side took at a choice. Its branch is zero if the move made
/// no choice.
struct Choice {
  Side side = kSource;
  BodyEdge taken;
};

struct Move {
  StateId from;
  StateId to;
  Choice choice;
  Both<bool> advances;
  Both<Assignments> assignments;
  /// The blocks that each side enters, if convergence is to be compared.
  Both<llvm::SmallVector<BlockIndex, 0>> paths;
};

struct State {
  Both<Position> positions;
  /// What holds on every path to it.
  Both<Constants> constants;
  /// How many steps it runs on each side, before its moves.
  uint32_t steps = 0;
  /// Whether its moves take the two conditions to be equal.
  bool choosesOnBoth = false;
  /// Whether each side stands at a branch, rather than at an instruction to
  /// run.
  Both<bool> branches{};
  /// Whether each side is sure to run no further step.
  Both<bool> isEndless{};
  llvm::SmallVector<Move, 0> moves;
  /// The state from which it was first reached, and how.
  StateId parent = 0;
  Choice choice;
  bool isQueued = false;
};

/// How the two sides differ.
struct Difference {
  enum Kind : uint8_t {
    /// `nodes` are unlike steps.
    Steps,
    /// An operand of the steps `nodes` has the unequal `values`.
    Operand,
    /// So has the condition of the branches `nodes`.
    Condition,
    /// The side `spinner` can branch forever while the other waits at `nodes`.
    Progress,
  };
  Kind kind;
  Both<NodeId> nodes;
  /// The choices that lead from the entry to `nodes`.
  std::vector<Choice> path;
  Both<ExprId> values{};
  /// The source's edge that passed the expected value, if any.
  const BodyEdge *carrier = nullptr;
  Side spinner = kSource;
};

class Product {
public:
  Product(Expressions &expressions, Both<const Flow *> flows);

  /// Finds all states. Nothing returned means that the steps match.
  std::optional<Difference> explore();

  /// State 0 is the entry, and runs no steps.
  llvm::ArrayRef<State> states() const { return all; }
  /// The step `index` of those that the state runs.
  const Step &stepOf(const State &state, Side side, uint32_t index) const {
    return flows[side]->steps[state.positions[side].step + index];
  }
  const FlowBlock &blockOf(const State &state, Side side) const {
    return flows[side]->blocks[state.positions[side].block];
  }
  /// The step or branch at which each side stands.
  Both<NodeId> nodesOf(const State &state) const;
  std::vector<Choice> pathTo(StateId state) const;

  /// The value of the other side that is always computed along with this
  /// result, or that this variable has been paired with; or zero.
  ExprId partner(ExprId value) const {
    return value < partners.size() ? partners[value] : 0;
  }
  /// Fails if either has another partner.
  bool pair(ExprId source, ExprId result);

  Expressions &expressions;
  /// Whether a step was matched with two steps, so that exploring stopped
  /// there.
  bool hasCopies = false;

private:
  std::optional<Difference> expand(StateId id);
  std::optional<Difference> runSteps(StateId id);
  std::optional<Difference> followAlone(StateId id, Side side);
  Difference spin(StateId id, Side spinner) const;
  void choose(StateId id, Both<bool> sides);
  void startWalks(uint32_t steps);
  void finishMove(StateId from, Choice choice, Both<bool> advances);
  std::optional<Difference> findSpin(Side side) const;

  Both<const Flow *> flows;
  Both<Walker> walkers;
  std::vector<State> all;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, StateId> ids;
  /// The states to expand, by their ranks on the two sides and then by age.
  using Task = std::pair<uint64_t, StateId>;
  std::priority_queue<Task, std::vector<Task>, std::greater<>> queue;
  std::vector<ExprId> partners;
  bool hasFollowedAlone = false;
  /// A copy of what the state being expanded knows.
  Both<Position> origin{};
  Both<Constants> known;
};

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_PRODUCT_H
