//===- Queries.h - Decides conditions, cheaply if it can --------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_QUERIES_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_QUERIES_H

#include "validate/equivalence/symbolic/Attempt.h"
#include "validate/equivalence/symbolic/Solver.h"

namespace spvflow::equivalence {

/// What holds whenever a segment runs and the first side is defined.
using Assumptions = std::vector<Term>;

class Queries {
public:
  Queries(Attempt &attempt, Solver &solver, Deadline deadline)
      : attempt(attempt), terms(attempt.terms), solver(solver),
        deadline(deadline) {}

  /// Whether the two terms are plainly equal wherever `care` holds.
  bool agree(Term care, Term a, Term b);
  /// The condition that `care` holds and the two terms differ.
  Term differ(Term care, Term a, Term b);

  /// Whether `formula` can hold. Without the solver, only what normalization
  /// has shown is known. A query that the proof can do without `isOptional`,
  /// and gets little time.
  Answer check(Term formula, const Assumptions &assumptions, bool isOptional,
               llvm::ArrayRef<Term> watched = {});
  bool isImpossible(Term formula, const Assumptions &assumptions,
                    bool isOptional = false) {
    return check(formula, assumptions, isOptional).kind ==
           Answer::Unsatisfiable;
  }

private:
  Answer ask(llvm::ArrayRef<Term> formulas, Precision precision,
             bool isOptional, llvm::ArrayRef<Term> watched);

  Attempt &attempt;
  Terms &terms;
  Solver &solver;
  Deadline deadline;
  /// By the formulas, the precision and the watched terms.
  std::map<std::tuple<std::vector<Term>, Precision, std::vector<Term>>, Answer>
      answers;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_QUERIES_H
