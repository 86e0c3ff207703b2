//===- Flow.h - A function as steps and choices -----------------*- C++ -*-===//
//
// Takes away what no run can observe, on one side and without a look at the
// other: unreachable code, branches on constants, phis of one value, and blocks
// that only pass control on.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_FLOW_H
#define SPVFLOW_VALIDATE_PROVER_FLOW_H

#include "validate/prover/Expressions.h"

namespace spvflow::validate::prover {

/// Where translators differ in ways that no run can observe, which way to look.
struct Reading {
  /// Take a choice for a plain branch if its edges come to the same thing, and
  /// not only if they are the same.
  bool skipsIdleChoices;
  /// Take a variable's initializer as given from the start wherever it is run
  /// at most once, and not only in the entry block.
  bool hoistsEveryInitializer;
};

/// An instruction that the other side must run at the same moment.
struct Step {
  NodeId node;
  Term head;
  llvm::SmallVector<ExprId, 2> operands;
  /// Zero if it has none.
  ExprId result;
};

/// Names an edge of the Body.
struct Passage {
  NodeId branch = 0;
  uint32_t index = 0;
  std::optional<uint64_t> literal;
};

struct Way {
  Passage start;
  /// The edge, at the end of the way, that passes the arguments.
  Passage carrier;
  BlockIndex target;
  llvm::SmallVector<ExprId, 2> arguments;
};

struct Stretch {
  /// Sorted.
  llvm::SmallVector<ExprId, 2> phis;
  /// Its range of the flow's steps.
  uint32_t begin = 0, end = 0;
  /// Zero unless there is a choice.
  ExprId condition = 0;
  /// The way for all other values, then the others in the order of their
  /// values.
  llvm::SmallVector<Way, 1> ways;
  /// The phis whose values, as they are here, a later choice may depend on.
  llvm::SmallVector<ExprId, 0> tested;

  /// Whether no way on from its branch ever comes to a step.
  bool isEndless = false;

  const Way &wayFor(uint64_t value) const;
};

class Flow {
public:
  Flow(Terms &terms, Expressions &expressions, Side side, const Body &body,
       Reading reading);

  const Program &program;
  const Body &body;
  /// By block; empty for one that no path reaches.
  std::vector<Stretch> stretches;
  std::vector<Step> steps;
  llvm::SmallVector<ExprId, 4> parameters;
};

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_FLOW_H
