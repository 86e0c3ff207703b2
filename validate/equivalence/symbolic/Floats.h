//===- Floats.h - Terms for floats ------------------------------*- C++ -*-===//
//
// A float is its bits. The exact operations only use identities of IEEE 754
// that hold for all values, the sign and payload of a NaN aside. The relaxed
// ones treat floats as real numbers, and give each polynomial one spelling.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_FLOATS_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_FLOATS_H

#include "validate/equivalence/symbolic/Terms.h"

#include <set>

namespace spvflow::equivalence {

class Floats {
public:
  explicit Floats(Terms &terms) : terms(terms) {}

  std::optional<double> valueOf(Term term) const;
  Term constant(unsigned width, double value);
  /// A constant for a value whose last bits depend on how it was computed. It
  /// is a constant that has been seen before, if one is that close.
  Term approximate(unsigned width, double value);
  /// Makes a constant of a module a candidate for `approximate`.
  void noteConstant(Term term);

  Term negate(Term a);
  /// `op` is FAdd, FMul or FDiv.
  Term exact(Operator op, Term a, Term b);
  Term relaxed(Operator op, Term a, Term b);

  Term less(Term a, Term b);
  Term equal(Term a, Term b);
  Term isNan(Term a) { return terms.negation(equal(a, a)); }

private:
  /// The exponent of each factor.
  using Monomial = std::map<Term, int>;
  /// The coefficient of each monomial.
  using Polynomial = std::map<Monomial, double>;

  /// The operand of a negation.
  std::optional<Term> negated(Term term) const;
  Polynomial polynomialOf(Term term) const;
  Term termOf(unsigned width, const Polynomial &polynomial);
  /// Nothing if the result would be large, or a coefficient out of range.
  std::optional<Polynomial> combine(Operator op, Term a, Term b);

  Terms &terms;
  std::map<Term, Polynomial> polynomials;
  std::set<std::pair<unsigned, double>> known;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_FLOATS_H
