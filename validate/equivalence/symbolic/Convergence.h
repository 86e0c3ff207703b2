//===- Convergence.h - Which invocations run together -----------*- C++ -*-===//
//
// Two invocations run an instruction together if they are in the same iteration
// of each loop construct around it, and took the same edges at each branch that
// has not yet reconverged. A construct reconverges at its merge block, a loop
// also at its continue target, and any other branch at its immediate
// post-dominator.
//
// Each such loop and branch is a scope, for which the executor keeps a history.
// Reaching an instruction often implies the edge taken, and then no history is
// needed. That is so for every `if` of structured code.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_CONVERGENCE_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_CONVERGENCE_H

#include "validate/equivalence/symbolic/Program.h"

#include "llvm/ADT/BitVector.h"

namespace spvflow::equivalence {

struct ConvergenceScope {
  /// A loop's header, or the block that ends in the branch.
  BlockIndex block;
  /// A loop's history counts iterations. A branch's lists the edges taken.
  bool isLoop;
  /// The blocks that run before it reconverges.
  llvm::BitVector members;
  /// Those for which the history decides who runs together.
  llvm::BitVector dependents;
};

/// The scopes on which some block of `observers` depends, outermost first.
std::vector<ConvergenceScope>
findConvergenceScopes(const Program &program, const llvm::BitVector &observers);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_CONVERGENCE_H
