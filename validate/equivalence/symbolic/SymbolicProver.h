//===- SymbolicProver.h - Proofs for all inputs -----------------*- C++ -*-===//
//
// The files of this folder, from the bottom up:
//
//   Terms, Floats, Solver     normalized terms, and Z3
//   Program, Convergence      an entry point as one graph, and its
//   reconvergence Memory, Access            storage and pointers Executor,
//   Step, *Ops      symbolic execution of one side Invariant, Obligations what
//   is assumed and shown at each pair of loops Product                   the
//   induction over both sides Witness                   values for a
//   counterexample
//
// This file tries the strategies in turn.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_SYMBOLICPROVER_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_SYMBOLICPROVER_H

#include "runtime/launch/Signature.h"
#include "validate/equivalence/symbolic/Attempt.h"
#include "validate/equivalence/symbolic/Solver.h"

namespace spvflow::equivalence {

struct SymbolicProof {
  /// Where the proof stopped; nothing if it succeeded.
  std::optional<Finding> failure;
  std::vector<std::string> assumptions;
  bool relaxesFloats = false;
};

class SymbolicProver {
public:
  /// The interfaces of the two must not differ.
  explicit SymbolicProver(Both<const Routine *> routines);

  SymbolicProof prove(bool usesSolver, Deadline deadline);

  /// Asks the solver for values on which the two may differ within `maxTrips`
  /// iterations of each loop, and puts them into a blank launch.
  std::optional<runtime::Launch>
  suggestLaunch(const runtime::Signature &signature, runtime::Launch blank,
                unsigned maxTrips, Deadline deadline);
  bool hasLoops() const;

private:
  /// Repeats `run` for as long as it asks to start again.
  void attempt(Strategy strategy, Deadline deadline,
               llvm::function_ref<void(Attempt &)> run);
  SymbolicProof tryStrategy(Strategy strategy, Deadline deadline);
  std::vector<Strategy> listStrategies(bool usesSolver) const;

  Both<const Routine *> routines;
  Both<std::optional<Program>> programs;
  /// Why no proof can be tried.
  std::optional<Finding> obstacle;
  Choices choices;
  Solver solver;
  bool hasAliases = false;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_SYMBOLICPROVER_H
