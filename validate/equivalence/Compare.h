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

/// Lets a campaign that compares many pairs spend less on each.
struct Effort {
  /// The most generated launches for an entry point.
  unsigned launches = 600;
  /// Without a symbolic proof, the verdict does not depend on the machine's
  /// speed unless the time runs out.
  bool isSymbolic = true;
};

/// Fails if there is no entry point to compare, or a launch does not fit.
llvm::Expected<Comparison> compare(Subject &before, Subject &after,
                                   const EquivalenceOptions &options,
                                   Effort effort = {});

llvm::StringRef verdictName(Equivalence::Verdict verdict);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_COMPARE_H
