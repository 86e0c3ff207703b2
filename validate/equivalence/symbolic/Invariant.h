//===- Invariant.h - What holds at a pair of cut points ---------*- C++ -*-===//
//
// The invariant starts as the state in which the pair is first reached, and is
// weakened until every arrival satisfies it. Each part of a cell either keeps
// its first term, or belongs to a class of parts that are always equal. A class
// is a free variable, which takes a new value at each arrival.
//
// The terms that are kept come from the first arrival, so they never mention
// the pair's own variables, and stay true when those change.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_INVARIANT_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_INVARIANT_H

#include "validate/equivalence/symbolic/Queries.h"

namespace spvflow::equivalence {

class Invariant {
public:
  /// `number` sets this pair's variables apart from all others.
  Invariant(Attempt &attempt, Queries &queries, unsigned number)
      : attempt(attempt), terms(attempt.terms), queries(queries),
        number(number) {}

  struct Arrival {
    Both<const State *> states;
    Term path;
    /// The facts at the start of the segment that arrives.
    llvm::ArrayRef<Term> facts;
    const Assumptions &assumptions;
  };

  /// Forgets the kept terms, since earlier invariants may have changed.
  void startPass() { isReached = false; }
  /// Returns true if the invariant had to be weakened.
  bool admit(const Arrival &arrival);

  bool isReached = false;
  Both<State> states;
  /// Conditions that hold at each arrival.
  std::vector<Term> facts;

private:
  /// The bits or the undefinedness of one cell.
  struct Part {
    Side side;
    Register reg;
    uint32_t cell;
    bool isUndefinedness;

    auto operator<=>(const Part &) const = default;
  };
  /// Parts of one class that are equal at an arrival.
  struct Group {
    Term value;
    std::vector<Part> parts;
    Both<bool> hasSide = {};
    /// Its values in the solver's models.
    std::vector<uint64_t> samples;
  };

  static Term termOf(const Both<const State *> &from, Part part);
  /// When the part's value matters.
  Term careFor(const Arrival &arrival, Part part);
  void forEachPart(llvm::function_ref<void(Part)> visit) const;
  bool dropDeadRegisters(const Arrival &arrival);
  bool freeChangedParts(const Arrival &arrival);
  std::vector<Group> groupEqual(const Arrival &arrival,
                                std::vector<Part> parts);
  void mergeProvablyEqual(const Arrival &arrival, std::vector<Group> &groups);
  bool splitClasses(const Arrival &arrival);
  bool keepCommonFacts(const Arrival &arrival);
  void instantiate(const Arrival &arrival);

  Attempt &attempt;
  Terms &terms;
  Queries &queries;
  unsigned number, classCount = 0;
  std::map<Part, unsigned> classes;
  Both<std::set<Register>> dead;
  std::set<Term> refutedFacts;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_INVARIANT_H
