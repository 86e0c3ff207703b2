//===- Obligations.h - What must hold of two segments -----------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_OBLIGATIONS_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_OBLIGATIONS_H

#include "validate/equivalence/symbolic/Queries.h"

namespace spvflow::equivalence {

/// The conditions under which no fault of a segment occurs.
Assumptions absenceOfFaults(Terms &terms, const Segment &segment, bool areSoft);

/// A way in which the final states may differ.
struct Discrepancy {
  Term condition;
  /// Zero if the effects differ.
  uint32_t storage = 0;
  Term address = kFalse;
  Both<Term> values = {};
};
/// Where the second state may fail to refine the first, given `path`.
std::vector<Discrepancy> findDiscrepancies(Attempt &attempt, Queries &queries,
                                           Both<const State *> states,
                                           Term path);

/// Checks that the second segment adds no fault and no store that could race,
/// and that both end with the same effects and results. Otherwise says where
/// the proof stopped.
std::optional<Finding> checkSegments(Attempt &attempt, Queries &queries,
                                     Both<const Segment *> segments,
                                     const Assumptions &assumptions);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_OBLIGATIONS_H
