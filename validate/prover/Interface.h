//===- Interface.h - What two modules declare -------------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_PROVER_INTERFACE_H
#define SPVFLOW_VALIDATE_PROVER_INTERFACE_H

#include "validate/prover/Prove.h"
#include "validate/prover/Terms.h"

namespace spvflow::validate::prover {

/// Guesses which variables and functions stand for each other, by what they are
/// and what they are called. A wrong guess can only make the proof fail.
Pairing pairSymbols(Both<const ProgramModel *> programs);

/// Compares all but the functions' blocks. On success, paired functions have
/// the same parameters, and either both have blocks or neither has.
Proof compareInterfaces(Terms &terms, const Pairing &pairing);

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_INTERFACE_H
