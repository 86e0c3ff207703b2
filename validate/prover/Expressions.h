//===- Expressions.h - The values of a pair of functions --------*- C++ -*-===//
//
// An expression names a value at some moment, by what was last assigned: the
// latest result of a step, or the present value of a phi. A pure instruction
// that translators move or repeat is no step, but an expression in its
// operands. That holds wherever it is used, since in SSA form no operand can be
// assigned again between a definition and a use of it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_EXPRESSIONS_H
#define SPVFLOW_VALIDATE_PROVER_EXPRESSIONS_H

#include "validate/prover/Terms.h"

namespace spvflow::validate::prover {

/// Bounds the work on one function. Once it has a problem, loops end early and
/// no outcome counts.
class Budget {
public:
  explicit Budget(size_t nodes) : left(kBase + kPerNode * nodes) {}

  bool spend(size_t steps = 1) {
    if (steps > left)
      giveUp("this function needs more work than its size allows");
    left -= std::min(steps, left);
    return !reason;
  }
  void giveUp(const char *why) { reason = reason ? reason : why; }
  const char *problem() const { return reason; }

private:
  static constexpr size_t kBase = 4000000, kPerNode = 32;
  size_t left;
  const char *reason = nullptr;
};

/// Zero is none. Equal numbers are equal expressions of the same side.
using ExprId = uint32_t;

struct Expression {
  enum Kind : uint8_t {
    Undef,
    /// A constant, symbol, type or string; `head` is its term.
    Global,
    /// The address of a local variable; `head` is what it is declared as.
    Variable,
    /// The latest result of a step, or a parameter of the function.
    Result,
    Phi,
    /// A pure instruction, with the `head` of its node, on `operands`.
    Pure,
    /// Its one operand, after passing a phi that has decorations.
    Decorated,
    /// A result that had yet to be computed; it is equal to nothing.
    Future,
  };
  Kind kind = Undef;
  Side side = kSource;
  /// The first node that had this value.
  NodeId node = 0;
  Term head = 0;
  Term decorations = 0;
  llvm::SmallVector<ExprId, 2> operands;
  /// For the result of a step, the index of that step in its flow.
  std::optional<uint32_t> step;
  /// For a pure instruction, whose `head` leaves this decoration out.
  bool isNonUniform = false;
  /// A bit for each Kind that occurs in it.
  uint8_t kinds = 0;

  bool has(Kind part) const { return kinds >> part & 1; }
};

class Expressions {
public:
  explicit Expressions(size_t nodes) : budget(nodes) { all.reserve(nodes); }

  /// Adding an expression invalidates references to the others.
  ExprId add(Expression expression);
  const Expression &operator[](ExprId id) const { return all[id]; }

  /// Replaces each leaf of `kind` by what `replace` gives for it.
  ExprId substitute(ExprId id, Expression::Kind kind,
                    llvm::function_ref<ExprId(ExprId)> replace,
                    unsigned depth = 0);

  Budget budget;

private:
  std::vector<Expression> all{1};
  Numbering numbering;
  /// By number, for the expressions that are shared.
  std::vector<ExprId> shared{0};
};

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_EXPRESSIONS_H
