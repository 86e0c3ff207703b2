//===- Witness.h - Asks the solver for a launch -----------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_WITNESS_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_WITNESS_H

#include "runtime/launch/Signature.h"
#include "validate/equivalence/symbolic/Attempt.h"
#include "validate/equivalence/symbolic/Solver.h"

namespace spvflow::equivalence {

/// Fills in a blank launch with values on which the first invocation's results
/// may differ, and returns whether there are such. They prove nothing until
/// they have been run. The attempt's strategy must be Bounded.
bool findWitness(Attempt &attempt, Both<const Program *> programs,
                 Solver &solver, Deadline deadline,
                 const runtime::Signature &signature, runtime::Launch &launch);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_WITNESS_H
