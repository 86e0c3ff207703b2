//===- Queries.cpp - Decides conditions, cheaply if it can ----------------===//

#include "validate/equivalence/symbolic/Queries.h"

namespace spvflow::equivalence {

bool Queries::agree(Term care, Term a, Term b) {
  if (a == b || care == kFalse)
    return true;
  bool hasChoices =
      terms[a].depth || terms[b].depth || terms.sortOf(a) == kBoolean;
  return hasChoices && terms.ite(care, a, b) == b;
}

Term Queries::differ(Term care, Term a, Term b) {
  if (agree(care, a, b))
    return kFalse;
  return terms.both(care,
                    terms.negation(terms.equal(terms.simplifyUnder(a, care),
                                               terms.simplifyUnder(b, care))));
}

Answer Queries::ask(llvm::ArrayRef<Term> formulas, Precision precision,
                    bool isOptional, llvm::ArrayRef<Term> watched) {
  auto [entry, isNew] =
      answers.try_emplace({formulas.vec(), precision, watched.vec()});
  if (isNew)
    entry->second =
        solver.check(terms, formulas, precision,
                     deadline.share(isOptional                      ? 0.1
                                    : precision == Precision::Exact ? 0.8
                                                                    : 0.3),
                     watched);
  return entry->second;
}

Answer Queries::check(Term formula, const Assumptions &assumptions,
                      bool isOptional, llvm::ArrayRef<Term> watched) {
  if (terms.hasFailed())
    return {};
  if (formula == kFalse)
    return {Answer::Unsatisfiable};
  if (!attempt.strategy.usesSolver)
    return {};
  // The assumptions are many, and are seldom needed.
  Answer answer = ask(formula, Precision::Abstract, isOptional, watched);
  if (answer.kind == Answer::Unsatisfiable)
    return answer;
  std::vector<Term> formulas = assumptions;
  formulas.push_back(formula);
  if (!assumptions.empty() && answer.kind == Answer::Satisfiable)
    answer = ask(formulas, Precision::Abstract, isOptional, watched);
  if (answer.kind == Answer::Unsatisfiable)
    return answer;

  bool isAbstracted = llvm::any_of(terms.coneOf(formula), [&](Term term) {
    Operator op = terms[term].op;
    return op == Operator::Product || isDivision(op) || op == Operator::FLess ||
           op == Operator::FEqual || (!isOptional && isFloatArithmetic(op));
  });
  if (!isAbstracted && answer.kind == Answer::Satisfiable)
    return answer;
  Answer exact = ask(formulas, Precision::Exact, isOptional, watched);
  return exact.kind == Answer::Unknown && isOptional ? answer : exact;
}

} // namespace spvflow::equivalence
