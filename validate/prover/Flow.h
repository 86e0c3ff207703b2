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

/// Options for normalizing differences between translators that no run can
/// observe.
struct Reading {
  /// Treat a conditional branch as unconditional if its edges are equal once
  /// empty blocks are skipped, and not only if they are equal as written.
  bool skipsIdleChoices;
  /// Hoist the initializer of every variable that is declared outside all
  /// cycles, and not only of those in the entry block.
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
struct BodyEdge {
  NodeId branch = 0;
  uint32_t index = 0;
  std::optional<uint64_t> literal;
};

/// An edge after empty blocks are skipped, so it may stand for a path of edges.
struct FlowEdge {
  BodyEdge start;
  /// The edge, at the end of that path, that passes the arguments.
  BodyEdge carrier;
  BlockIndex target;
  llvm::SmallVector<ExprId, 2> arguments;
};

struct FlowBlock {
  /// Sorted.
  llvm::SmallVector<ExprId, 2> phis;
  /// Its range of the flow's steps.
  uint32_t begin = 0, end = 0;
  /// Zero unless there is a choice.
  ExprId condition = 0;
  /// The edge for all other values, then the others in the order of their
  /// values.
  llvm::SmallVector<FlowEdge, 1> edges;
  /// Whether no path from its branch reaches a step.
  bool isEndless = false;

  const FlowEdge &edgeFor(uint64_t value) const;
};

class Flow {
public:
  /// With `reconvergence`, a choice is kept if its edges leave invocations
  /// diverged, even where they lead to the same block.
  Flow(Terms &terms, Expressions &expressions, Side side, const Body &body,
       Reading reading, const cfg::Reconvergence *reconvergence);

  cfg::Graph graph() const;
  /// Appends the blocks of the body that an edge from `block` enters.
  void appendPath(BlockIndex block, const FlowEdge &edge,
                  llvm::SmallVectorImpl<BlockIndex> &path) const;

  const ProgramModel &program;
  const Body &body;
  /// Null if the function has no convergent instruction.
  const cfg::Reconvergence *reconvergence;
  /// By block; empty for one that no path reaches.
  std::vector<FlowBlock> blocks;
  std::vector<Step> steps;
  llvm::SmallVector<ExprId, 4> parameters;
};

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_FLOW_H
