//===- Walker.h - Runs one side up to its next step or choice ---*- C++ -*-===//
//
// Between two steps a function only branches and assigns phis. The walker does
// that symbolically, for as long as it knows which edge each choice takes: from
// a constant, such as an exit code, or from the one decision that the walk
// began with, which is how it sees through choose-then-branch.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_WALKER_H
#define SPVFLOW_VALIDATE_PROVER_WALKER_H

#include "validate/prover/Lifetimes.h"

namespace spvflow::validate::prover {

/// Before the step `step` of the flow, or at the block's branch if that is the
/// block's end.
struct Position {
  BlockIndex block;
  uint32_t step;
};

/// The phis that are known to hold constants.
using Constants = llvm::SmallVector<std::pair<ExprId, uint64_t>, 0>;

/// What a walk left in a phi, in terms of the values before the walk.
struct Assignment {
  ExprId phi;
  ExprId value;
  /// The edge that first passed the value.
  const BodyEdge *carrier;
};
/// Sorted by phi.
using Assignments = llvm::SmallVector<Assignment, 1>;

/// What a condition is taken to be: `value`, or else none of `others`.
struct Decision {
  std::optional<uint64_t> value;
  /// Sorted.
  llvm::ArrayRef<uint64_t> others;
};

class Walker {
public:
  Walker(const Flow &flow, Expressions &expressions)
      : flow(flow), expressions(expressions), lifetimes(flow, expressions),
        visits(flow.blocks.size()) {}

  /// Starts a walk, with `constants` known; they must outlive it.
  void start(Position from, const Constants &constants);
  /// At a branch, the edge that it is sure to take; or null.
  const FlowEdge *knownEdge();
  /// Takes the edge that the decision chooses, and remembers the decision.
  const FlowEdge &decide(Decision decision);
  /// Goes on to a step or an open choice. A walk that returns to its decision,
  /// or keeps coming back to one block, may never end, so it stops there too.
  void advance();

  Position position() const { return here; }
  bool isAtStep() const { return here.step < block().end; }
  const FlowBlock &block() const { return flow.blocks[here.block]; }
  uint32_t rank() const { return lifetimes.rank(here.block); }
  Assignments assignments() const;
  /// The blocks entered on this walk; kept only to compare convergence.
  llvm::ArrayRef<BlockIndex> path() const { return entered; }
  /// What is known at the end of the walk, whatever the decision was.
  Constants constants();

private:
  void take(const FlowEdge &edge);
  const Assignment *find(ExprId phi) const;
  ExprId current(ExprId value);
  std::optional<uint64_t> evaluate(ExprId value, unsigned depth = 0) const;

  const Flow &flow;
  Expressions &expressions;
  Lifetimes lifetimes;
  Position here{};
  const Constants *known = nullptr;
  ExprId decided = 0;
  BlockIndex decidedAt = 0;
  Decision decision;
  /// Tables that outlast a walk mark their entries with its number.
  uint32_t walk = 0;
  std::vector<std::pair<uint32_t, uint32_t>> visits;
  llvm::DenseMap<ExprId, std::pair<uint32_t, uint32_t>> slots;
  Assignments assigned;
  llvm::SmallVector<BlockIndex> entered;
};

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_WALKER_H
