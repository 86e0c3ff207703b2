//===- Convergence.h - Which invocations run together -----------*- C++ -*-===//
//
// Once the product shows that each invocation runs the same steps on both
// sides, its states and moves are the paired paths that cfg::compareConvergence
// needs. A call counts as one convergent step if its callee has any, since
// invocations reconverge on return.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_CONVERGENCE_H
#define SPVFLOW_VALIDATE_PROVER_CONVERGENCE_H

#include "validate/prover/Product.h"
#include "validate/prover/Prove.h"

namespace spvflow::validate::prover {

/// Knows which instructions of a program observe convergence.
class ConvergentSteps {
public:
  explicit ConvergentSteps(const ProgramModel &program);

  /// The convergent instruction that `node` is or leads to by calls, or zero.
  /// A function without a body counts as one, since it may hold one.
  NodeId find(NodeId node) const;
  bool areIn(const Body &body) const {
    return byFunction.contains(body.function);
  }

private:
  const ProgramModel &program;
  llvm::DenseMap<NodeId, NodeId> byFunction;
};

cfg::Reconvergence reconvergenceOf(const ProgramModel &program,
                                   const Body &body);

/// For a product without a difference, whose flows know their reconvergence.
Proof checkConvergence(const Product &product, Both<const Flow *> flows,
                       const ConvergentSteps &sourceSteps, bool isDeserialized);

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_CONVERGENCE_H
