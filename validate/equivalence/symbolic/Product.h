//===- Product.h - Proves two programs equal by induction -------*- C++ -*-===//
//
// Each loop has a cut point. From a pair of cut points, both sides run one
// segment and must arrive at another pair, or both at the end. Every pair has
// an Invariant, and the segments are run again until no invariant changes. That
// is an induction over the number of segments, so it holds for any number of
// iterations, and the second side ends whenever the first does.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_PRODUCT_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_PRODUCT_H

#include "validate/equivalence/symbolic/Attempt.h"
#include "validate/equivalence/symbolic/Solver.h"

namespace spvflow::equivalence {

/// Returns nothing if the second program refines the first, and otherwise where
/// the proof stopped.
std::optional<Finding> proveProduct(Attempt &attempt,
                                    Both<const Program *> programs,
                                    Solver &solver, Deadline deadline);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_PRODUCT_H
