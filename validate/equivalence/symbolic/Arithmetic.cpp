//===- Arithmetic.cpp - Terms for integers and memories -------------------===//

#include "validate/equivalence/symbolic/Terms.h"

#include "llvm/ADT/APInt.h"

using llvm::APInt;

namespace spvflow::equivalence {
namespace {

/// Larger sums are not taken apart again, and larger products not expanded.
constexpr size_t kMaxSummands = 64, kMaxExpansion = 16, kMaxFactors = 8;

std::optional<APInt> fold(Operator op, const APInt &a, const APInt &b) {
  if (isDivision(op) ? b.isZero() : isShift(op) && b.uge(a.getBitWidth()))
    return std::nullopt;
  switch (op) {
  case Operator::UDiv:
    return a.udiv(b);
  case Operator::URem:
    return a.urem(b);
  case Operator::SDiv:
    return a.sdiv(b);
  case Operator::SRem:
    return a.srem(b);
  case Operator::And:
    return a & b;
  case Operator::Or:
    return a | b;
  case Operator::Xor:
    return a ^ b;
  case Operator::Shl:
    return a.shl(b);
  case Operator::LShr:
    return a.lshr(b);
  default:
    return a.ashr(b);
  }
}

} // namespace

bool Terms::areIntegers(Term a, Term b) {
  if (sortOf(a).isMemory || widthOf(a) == 1)
    giveUp("an operand has the wrong type");
  return haveSameSort(a, b);
}

std::optional<Term>
Terms::lift(Term a, Term b, llvm::function_ref<Term(Term, Term)> operation) {
  if (nodes[a].op == Operator::Ite && nodes[a].isEnumerable && valueOf(b))
    return mapLeaves(a, [&](Term leaf) { return operation(leaf, b); });
  if (nodes[b].op == Operator::Ite && nodes[b].isEnumerable && valueOf(a))
    return mapLeaves(b, [&](Term leaf) { return operation(a, leaf); });
  return std::nullopt;
}

Terms::Polynomial Terms::polynomialOf(Term term) const {
  const TermNode &node = nodes[term];
  if (node.op == Operator::Constant)
    return {node.payload};
  if (node.op != Operator::Sum || node.operands.size() > 2 * kMaxSummands)
    return {0, {{term, 1}}};
  Polynomial result{nodes[node.operands[0]].payload};
  for (size_t index = 1; index < node.operands.size(); index += 2)
    result.parts[node.operands[index + 1]] =
        nodes[node.operands[index]].payload;
  return result;
}

Term Terms::termOf(unsigned width, const Polynomial &polynomial) {
  llvm::SmallVector<Term, 8> operands{constant(width, polynomial.constant)};
  for (auto [term, factor] : polynomial.parts)
    if (factor & llvm::maxUIntN(width))
      operands.append({constant(width, factor), term});
  if (operands.size() == 1)
    return operands[0];
  if (operands.size() == 3 && valueOf(operands[0]) == 0U &&
      valueOf(operands[1]) == 1U)
    return operands[2];
  return make(Operator::Sum, Sort(width), operands);
}

Term Terms::add(Term a, Term b) {
  if (!areIntegers(a, b) || valueOf(b) == 0U)
    return a;
  if (auto lifted = lift(a, b, [&](Term x, Term y) { return add(x, y); }))
    return *lifted;
  Polynomial sum = polynomialOf(a), other = polynomialOf(b);
  sum.constant += other.constant;
  for (auto [term, factor] : other.parts)
    sum.parts[term] += factor;
  return termOf(widthOf(a), sum);
}

Term Terms::scale(Term a, uint64_t factor) {
  return multiply(a, constant(widthOf(a), factor));
}

Term Terms::productOf(Term a, Term b) {
  llvm::SmallVector<Term, 4> factors;
  for (Term term : {a, b})
    if (const TermNode &node = nodes[term];
        node.op == Operator::Product && node.operands.size() < kMaxFactors)
      llvm::append_range(factors, node.operands);
    else
      factors.push_back(term);
  llvm::sort(factors);
  return make(Operator::Product, sortOf(a), factors);
}

Term Terms::multiply(Term a, Term b) {
  if (!areIntegers(a, b))
    return a;
  if (auto lifted = lift(a, b, [&](Term x, Term y) { return multiply(x, y); }))
    return *lifted;
  Polynomial left = polynomialOf(a), right = polynomialOf(b);
  if (left.parts.size() * right.parts.size() > kMaxExpansion)
    return productOf(a, b);
  Polynomial product{left.constant * right.constant};
  for (auto [term, factor] : right.parts)
    product.parts[term] += factor * left.constant;
  for (auto [term, factor] : left.parts) {
    product.parts[term] += factor * right.constant;
    for (auto [otherTerm, otherFactor] : right.parts)
      product.parts[productOf(term, otherTerm)] += factor * otherFactor;
  }
  return termOf(widthOf(a), product);
}

/// Applies the identities for a constant `b`.
std::optional<Term> Terms::simplifyBinary(Operator op, Term a, Term b) {
  using enum Operator;
  unsigned width = widthOf(a);
  uint64_t value = *valueOf(b), ones = llvm::maxUIntN(width);
  if (op == UDiv && llvm::isPowerOf2_64(value))
    return binary(LShr, a, constant(width, llvm::Log2_64(value)));
  if (op == URem && llvm::isPowerOf2_64(value))
    return binary(And, a, constant(width, value - 1));
  if (op == Shl && value < width)
    return scale(a, uint64_t{1} << value);
  if (op == SRem && value == 1)
    return constant(width, 0);
  if ((op == SDiv && value == 1) || (op == And && value == ones) ||
      (op >= Or && value == 0))
    return a;
  if ((op == And && value == 0) || (op == Or && value == ones))
    return b;
  if (op == Xor && value == ones)
    return subtract(b, a);
  if (TermNode inner = nodes[a];
      op >= And && op <= Xor && inner.op == op && valueOf(inner.operands[1]))
    return binary(op, inner.operands[0], binary(op, inner.operands[1], b));
  return std::nullopt;
}

Term Terms::binary(Operator op, Term a, Term b) {
  if (!areIntegers(a, b))
    return a;
  if (auto lifted =
          lift(a, b, [&](Term x, Term y) { return binary(op, x, y); }))
    return *lifted;
  unsigned width = widthOf(a);
  if (valueOf(a) && valueOf(b))
    if (auto result =
            fold(op, APInt(width, *valueOf(a)), APInt(width, *valueOf(b))))
      return constant(width, result->getZExtValue());
  if (op == Operator::And || op == Operator::Or || op == Operator::Xor) {
    if (a == b)
      return op == Operator::Xor ? constant(width, 0) : a;
    if (valueOf(a) || (!valueOf(b) && a > b))
      std::swap(a, b);
  }
  if (valueOf(b))
    if (std::optional<Term> simpler = simplifyBinary(op, a, b))
      return *simpler;
  return make(op, Sort(width), {a, b});
}

Term Terms::extract(Term a, unsigned low, unsigned width) {
  if (width < 2 || low + width > widthOf(a))
    giveUp("an operand has the wrong type");
  if (!areIntegers(a, a) || width == widthOf(a))
    return a;
  TermNode node = nodes[a];
  if (node.op == Operator::Constant)
    return constant(width, node.payload >> low);
  if (node.isEnumerable)
    return mapLeaves(a, [&](Term leaf) { return extract(leaf, low, width); });
  if (node.op == Operator::Extract)
    return extract(node.operands[0], node.payload + low, width);
  if (node.op == Operator::Concat || node.op == Operator::ZeroExtend ||
      node.op == Operator::SignExtend) {
    unsigned lowWidth = widthOf(node.operands.back());
    if (low + width <= lowWidth)
      return extract(node.operands.back(), low, width);
    if (node.op == Operator::Concat && low >= lowWidth)
      return extract(node.operands[0], low - lowWidth, width);
  }
  return make(Operator::Extract, Sort(width), a, low);
}

Term Terms::concat(Term high, Term low) {
  unsigned lowWidth = widthOf(low), width = widthOf(high) + lowWidth;
  if (width > 64)
    giveUp("an operand has the wrong type");
  if (!areIntegers(high, high) || !areIntegers(low, low))
    return low;
  TermNode upper = nodes[high], lower = nodes[low];
  if (valueOf(high) && valueOf(low))
    return constant(width, upper.payload << lowWidth | lower.payload);
  if (valueOf(high) == 0U)
    return resize(low, width, /*isSigned=*/false);
  if (upper.op == Operator::Extract && upper.payload >= lowWidth &&
      extract(upper.operands[0], upper.payload - lowWidth, lowWidth) == low)
    return extract(upper.operands[0], upper.payload - lowWidth, width);
  return make(Operator::Concat, Sort(width), {high, low});
}

Term Terms::resize(Term a, unsigned width, bool isSigned) {
  if (width <= widthOf(a) || !areIntegers(a, a))
    return extract(a, 0, width);
  TermNode node = nodes[a];
  if (node.op == Operator::Constant)
    return constant(width, isSigned
                               ? llvm::SignExtend64(node.payload, widthOf(a))
                               : node.payload);
  if (node.isEnumerable)
    return mapLeaves(a,
                     [&](Term leaf) { return resize(leaf, width, isSigned); });
  Operator op = isSigned ? Operator::SignExtend : Operator::ZeroExtend;
  if (node.op == op || node.op == Operator::ZeroExtend)
    return make(node.op, Sort(width), node.operands);
  return make(op, Sort(width), a);
}

Term Terms::equal(Term a, Term b) {
  if (a == b || !haveSameSort(a, b))
    return kTrue;
  if (sortOf(a) == kBoolean)
    return ite(a, b, negation(b));
  if (areDistinct(a, b))
    return kFalse;
  if (auto lifted = lift(a, b, [&](Term x, Term y) { return equal(x, y); }))
    return *lifted;
  return make(Operator::Equal, kBoolean, {std::min(a, b), std::max(a, b)});
}

Term Terms::less(Term a, Term b, bool isSigned) {
  if (!areIntegers(a, b) || a == b || (!isSigned && valueOf(b) == 0U))
    return kFalse;
  if (valueOf(a) && valueOf(b)) {
    APInt x(widthOf(a), *valueOf(a)), y(widthOf(b), *valueOf(b));
    return (isSigned ? x.slt(y) : x.ult(y)) ? kTrue : kFalse;
  }
  if (auto lifted =
          lift(a, b, [&](Term x, Term y) { return less(x, y, isSigned); }))
    return *lifted;
  return make(isSigned ? Operator::SLess : Operator::ULess, kBoolean, {a, b});
}

bool Terms::areDistinct(Term a, Term b) const {
  // The operands of a sum after its constant.
  auto variablePart = [&](const Term &term) -> llvm::SmallVector<Term, 6> {
    const TermNode &node = nodes[term];
    if (node.op == Operator::Constant)
      return {};
    if (node.op != Operator::Sum)
      return {term};
    if (node.operands.size() == 3 && valueOf(node.operands[1]) == 1U)
      return {node.operands[2]};
    return llvm::to_vector<6>(node.operands.drop_front());
  };
  return a != b && variablePart(a) == variablePart(b);
}

Term Terms::fill(Term element) {
  return make(Operator::Fill, {sortOf(element).width, true}, element);
}

Term Terms::load(Term memory, Term address) {
  Sort sort{sortOf(memory).width};
  if (!sortOf(memory).isMemory || sortOf(address) != kWord)
    giveUp("an operand has the wrong type");
  while (step() && nodes[memory].op == Operator::Store &&
         areDistinct(nodes[memory].operands[1], address))
    memory = nodes[memory].operands[0];
  if (hasFailed())
    return zero(sort);
  TermNode node = nodes[memory];
  if (node.op == Operator::Fill)
    return node.operands[0];
  if (node.op == Operator::Store && node.operands[1] == address)
    return node.operands[2];
  if (node.op != Operator::Ite)
    return make(Operator::Load, sort, {memory, address});
  if (auto found = loadCache.find({memory, address}); found != loadCache.end())
    return found->second;
  // Past a long run of conditional stores, the solver is left to look.
  if (loadNesting >= kMaxLoadNesting)
    return make(Operator::Load, sort, {memory, address});
  ++loadNesting;
  Term result = mapLeaves(
      memory, [&](Term leaf) { return boxIfDeep(load(leaf, address)); });
  --loadNesting;
  return loadCache[{memory, address}] = result;
}

Term Terms::store(Term memory, Term address, Term element) {
  if (sortOf(memory) != Sort{sortOf(element).width, true} ||
      sortOf(address) != kWord)
    giveUp("an operand has the wrong type");
  TermNode node = nodes[memory];
  if (hasFailed() || (node.op == Operator::Fill && node.operands[0] == element))
    return memory;
  if (node.op == Operator::Store && node.operands[1] == address)
    return store(node.operands[0], address, element);
  return make(Operator::Store, node.sort, {memory, address, element});
}

} // namespace spvflow::equivalence
