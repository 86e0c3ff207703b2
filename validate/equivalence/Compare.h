//===- Compare.h - Whether one module refines another -----------*- C++ -*-===//
//
// docs/spv-equiv.md says what is proved. The cheap steps come first:
//
//   Interface             the entry points must expect the same things
//   validate/prover       the two may be the same, instruction for instruction
//   Search                both are run on launches from Generator, by Runner
//   symbolic/             a proof for all inputs, or values for Search to run
//   Shrink                a counterexample is made small
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_COMPARE_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_COMPARE_H

#include "spvflow/validate/Equivalence.h"
#include "validate/equivalence/Subject.h"

namespace spvflow::equivalence {

/// An Equivalence whose messages are still a Finding.
struct Comparison {
  Equivalence::Verdict verdict = Equivalence::Equivalent;
  std::string entry;
  /// An error if the modules differ, and a warning if that is unknown.
  Finding finding;
  std::vector<std::string> assumptions;
  std::optional<runtime::Launch> counterexample;
  unsigned agreeingLaunches = 0;
};

/// Fails if there is no entry point to compare, or a launch does not fit.
llvm::Expected<Comparison> compare(Subject &before, Subject &after,
                                   const EquivalenceOptions &options);

llvm::StringRef verdictName(Equivalence::Verdict verdict);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_COMPARE_H
