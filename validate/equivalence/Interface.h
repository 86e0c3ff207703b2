//===- Interface.h - Compares what entry points expect ----------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_INTERFACE_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_INTERFACE_H

#include "validate/equivalence/Subject.h"

namespace spvflow::equivalence {

/// Finds a reason why the second entry point cannot be used in place of the
/// first: another execution mode or parameter, or a variable that the first
/// lacks or declares otherwise. It may drop whatever it does not use.
std::optional<Finding> findInterfaceDifference(Both<const Routine *> routines);

/// Finds a change of declarations whose effect the proof does not model, such
/// as a lost `Coherent`.
std::optional<Finding> findUnmodelledChange(Both<const Routine *> routines);

/// Whether the module declares the execution mode for the entry point.
bool hasMode(const Routine &routine, spv::ExecutionMode mode);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_INTERFACE_H
