//===- Terms.h - Hash-consed terms ------------------------------*- C++ -*-===//
//
// Terms stand for Booleans, bit vectors of up to 64 bits, and memories. They
// are normalized as they are built, so that most equal values are the same term
// and need no solver:
//
//   Terms.cpp       choices are ordered decision diagrams, oldest test first
//   Arithmetic.cpp  integers are polynomials, and loads see through stores
//   Floats.cpp      floats are folded, and reassociated where that is allowed
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_TERMS_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_TERMS_H

#include "validate/equivalence/Deadline.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Allocator.h"

#include <map>
#include <vector>

namespace spvflow::equivalence {

/// A term's operands have smaller numbers than it has.
using Term = uint32_t;
constexpr Term kFalse = 0, kTrue = 1;

struct Sort {
  /// 1 for a Boolean. For a memory, the width of each element.
  uint8_t width;
  /// A memory maps 64-bit addresses to elements.
  bool isMemory = false;

  bool operator==(const Sort &) const = default;
  unsigned code() const { return width * 2 + isMemory; }
};
constexpr Sort kBoolean{1}, kWord{64};

enum class Operator : uint8_t {
  Constant,
  /// An uninterpreted function, or without operands a free variable.
  Apply,
  /// Its operand, hidden from normalization so that terms stay small.
  Box,
  /// A test that is no Ite itself, and two results.
  Ite,
  /// A constant, followed by pairs of a constant factor and a term.
  Sum,
  Product,
  UDiv,
  URem,
  SDiv,
  SRem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  /// The payload is the lowest bit.
  Extract,
  /// The high part comes first.
  Concat,
  ZeroExtend,
  SignExtend,
  Equal,
  ULess,
  SLess,
  FAdd,
  FMul,
  FDiv,
  FLess,
  FEqual,
  /// A memory whose elements are all the same.
  Fill,
  Load,
  Store,
};

inline bool isDivision(Operator op) {
  using enum Operator;
  return op == UDiv || op == URem || op == SDiv || op == SRem;
}
inline bool isShift(Operator op) {
  return op == Operator::Shl || op == Operator::LShr || op == Operator::AShr;
}
inline bool isFloatArithmetic(Operator op) {
  return op == Operator::FAdd || op == Operator::FMul || op == Operator::FDiv;
}

struct TermNode {
  Operator op;
  Sort sort;
  /// A constant's bits, or a function's number.
  uint64_t payload = 0;
  llvm::ArrayRef<Term> operands;
  /// The most tests on a path through a decision diagram.
  uint32_t depth = 0;
  /// Whether this is a constant, or a choice among constants.
  bool isEnumerable = false;
};

class Terms {
public:
  explicit Terms(Deadline deadline);

  /// By value, since building a term moves the others.
  TermNode operator[](Term term) const { return nodes[term]; }
  Sort sortOf(Term term) const { return nodes[term].sort; }
  unsigned widthOf(Term term) const { return nodes[term].sort.width; }
  std::optional<uint64_t> valueOf(Term term) const {
    if (nodes[term].op != Operator::Constant)
      return std::nullopt;
    return nodes[term].payload;
  }
  /// The terms that `roots` are built from, operands first.
  std::vector<Term> coneOf(llvm::ArrayRef<Term> roots) const;

  /// Once there is a problem, terms are meaningless and nothing is proved.
  void giveUp(const llvm::Twine &reason);
  bool hasFailed() const { return !reason.empty(); }
  const std::string &problem() const { return reason; }
  /// Counts work against the limits of time and size. False after a failure.
  bool step(uint64_t cost = 1);

  /// Builds the term as it is given.
  Term make(Operator op, Sort sort, llvm::ArrayRef<Term> operands,
            uint64_t payload = 0);
  Term constant(unsigned width, uint64_t bits);
  Term zero(Sort sort);
  /// Functions with the same name but other sorts are unrelated.
  Term apply(const llvm::Twine &name, Sort sort,
             llvm::ArrayRef<Term> operands = {});

  Term ite(Term condition, Term ifTrue, Term ifFalse);
  Term negation(Term a) { return ite(a, kFalse, kTrue); }
  Term both(Term a, Term b) { return ite(a, b, kFalse); }
  Term either(Term a, Term b) { return ite(a, kTrue, b); }
  /// Like `ite`, but boxes results that already hold many choices.
  Term select(Term condition, Term ifTrue, Term ifFalse);
  Term boxIfDeep(Term term);
  /// A term that equals `term` wherever `care` holds, and is usually smaller.
  Term simplifyUnder(Term term, Term care);
  /// Replaces each result of a decision diagram.
  Term mapLeaves(Term term, llvm::function_ref<Term(Term)> map);
  /// Each result of a decision diagram, with the condition that chooses it.
  llvm::SmallVector<std::pair<Term, Term>, 1> casesOf(Term term);

  Term add(Term a, Term b);
  Term subtract(Term a, Term b) { return add(a, scale(b, -1)); }
  Term scale(Term a, uint64_t factor);
  Term multiply(Term a, Term b);
  /// From UDiv to AShr.
  Term binary(Operator op, Term a, Term b);
  Term extract(Term a, unsigned low, unsigned width);
  Term concat(Term high, Term low);
  /// Extends or truncates.
  Term resize(Term a, unsigned width, bool isSigned);
  Term equal(Term a, Term b);
  Term less(Term a, Term b, bool isSigned);

  Term fill(Term element);
  Term load(Term memory, Term address);
  Term store(Term memory, Term address, Term element);

private:
  struct NodeInfo {
    static TermNode getEmptyKey() { return {Operator::Constant, {0}, 0}; }
    static TermNode getTombstoneKey() { return {Operator::Constant, {0}, 1}; }
    static unsigned getHashValue(const TermNode &node);
    static bool isEqual(const TermNode &a, const TermNode &b);
  };
  struct Polynomial {
    uint64_t constant = 0;
    /// The factor of each term.
    std::map<Term, uint64_t> parts;
  };
  static constexpr Term kNoTest = ~0U;
  static constexpr unsigned kMaxLoadNesting = 64;

  /// Gives up unless the two have one sort.
  bool haveSameSort(Term a, Term b);
  /// The same, and the sort must be that of a bit vector.
  bool areIntegers(Term a, Term b);
  Term firstTestOf(Term term) const;
  Term cofactor(Term term, Term test, bool outcome) const;
  /// If one operand is a choice among constants and the other is a constant,
  /// applies `operation` to each of those.
  std::optional<Term> lift(Term a, Term b,
                           llvm::function_ref<Term(Term, Term)> operation);
  Polynomial polynomialOf(Term term) const;
  Term termOf(unsigned width, const Polynomial &polynomial);
  Term productOf(Term a, Term b);
  std::optional<Term> simplifyBinary(Operator op, Term a, Term b);
  /// Whether two addresses differ by a constant other than zero.
  bool areDistinct(Term a, Term b) const;

  Deadline deadline;
  std::string reason;
  uint64_t steps = 0, nextCheck = 0;
  unsigned loadNesting = 0;
  llvm::BumpPtrAllocator allocator;
  std::vector<TermNode> nodes;
  llvm::DenseMap<TermNode, Term, NodeInfo> numbers;
  llvm::StringMap<uint64_t> functions;
  llvm::DenseMap<std::tuple<Term, Term, Term>, Term> iteCache;
  llvm::DenseMap<std::pair<Term, Term>, Term> careCache, loadCache;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_TERMS_H
