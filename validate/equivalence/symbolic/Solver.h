//===- Solver.h - Asks Z3 about terms ---------------------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_SOLVER_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_SOLVER_H

#include "validate/equivalence/symbolic/Terms.h"

#include <memory>

namespace spvflow::equivalence {

struct Answer {
  enum Kind : uint8_t { Unsatisfiable, Satisfiable, Unknown };

  Kind kind = Unknown;
  /// If satisfiable, the bits of each watched term in one model.
  std::vector<uint64_t> values;
};

enum class Precision : uint8_t {
  /// Products, quotients and float operations are uninterpreted. That is fast,
  /// and enough when both sides compute them alike.
  Abstract,
  /// Integers have their meaning, and so have floats if there are only a few.
  Exact,
};

/// A context of Z3, which is made for the first query. It is for one thread.
class Solver {
public:
  Solver();
  ~Solver();

  /// Whether Z3 is installed. This loads it.
  static bool isAvailable();

  /// Whether the Boolean terms `formulas` can all hold. No memory is watched.
  Answer check(const Terms &terms, llvm::ArrayRef<Term> formulas,
               Precision precision, Deadline deadline,
               llvm::ArrayRef<Term> watched = {});

private:
  class Context;
  std::unique_ptr<Context> context;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_SOLVER_H
