//===- Floats.cpp - Terms for floats --------------------------------------===//

#include "validate/equivalence/symbolic/Floats.h"

#include "runtime/launch/Data.h"

#include <cmath>

using spvflow::runtime::ElementType;

namespace spvflow::equivalence {
namespace {

constexpr size_t kMaxMonomials = 24;
constexpr int kMaxExponent = 8;

ElementType formatOf(unsigned width) {
  return width == 16   ? ElementType::F16
         : width == 32 ? ElementType::F32
                       : ElementType::F64;
}

double roundTo(unsigned width, double value) {
  return decodeFloat(formatOf(width), encodeFloat(formatOf(width), value));
}

/// A double has enough bits that rounding twice gives the right narrower float.
double compute(Operator op, double a, double b) {
  return op == Operator::FAdd ? a + b : op == Operator::FMul ? a * b : a / b;
}

} // namespace

std::optional<double> Floats::valueOf(Term term) const {
  std::optional<uint64_t> bits = terms.valueOf(term);
  if (!bits)
    return std::nullopt;
  return decodeFloat(formatOf(terms.widthOf(term)), *bits);
}

Term Floats::constant(unsigned width, double value) {
  return terms.constant(width, encodeFloat(formatOf(width), value));
}

void Floats::noteConstant(Term term) {
  if (std::optional<double> value = valueOf(term); value && !std::isnan(*value))
    known.emplace(terms.widthOf(term), std::fabs(*value));
}

Term Floats::approximate(unsigned width, double value) {
  double size = std::fabs(value);
  if (!std::isfinite(value) || (width < 64 && roundTo(width, value) == value))
    return constant(width, value);
  double error = size * (width == 16   ? 0x1p-10
                         : width == 32 ? 0x1p-22
                                       : 0x1p-51);
  double best = roundTo(width, size);
  if (!known.contains({width, best}))
    if (auto near = known.lower_bound({width, size - error});
        near != known.end() && *near <= std::pair(width, size + error))
      best = near->second;
  known.emplace(width, best);
  return constant(width, std::copysign(best, value));
}

Term Floats::negate(Term a) {
  unsigned width = terms.widthOf(a);
  return terms.binary(Operator::Xor, a,
                      terms.constant(width, uint64_t{1} << (width - 1)));
}

std::optional<Term> Floats::negated(Term term) const {
  TermNode node = terms[term];
  if (node.op == Operator::Xor &&
      terms.valueOf(node.operands[1]) == uint64_t{1} << (node.sort.width - 1))
    return node.operands[0];
  return std::nullopt;
}

Term Floats::exact(Operator op, Term a, Term b) {
  unsigned width = terms.widthOf(a);
  if (terms.sortOf(a) != terms.sortOf(b) || width < 16)
    terms.giveUp("an operand has the wrong type");
  if (terms.hasFailed())
    return a;
  if (op != Operator::FDiv && (valueOf(a) || (!valueOf(b) && a > b)))
    std::swap(a, b);
  std::optional<double> x = valueOf(a), y = valueOf(b);
  if (x && y)
    return constant(width, compute(op, *x, *y));
  if (op == Operator::FAdd)
    return y == 0 && std::signbit(*y) ? a : terms.make(op, Sort(width), {a, b});

  if (std::optional<Term> positive = negated(a))
    return negate(exact(op, *positive, b));
  if (std::optional<Term> positive = y < 0 && y ? negate(b) : negated(b))
    return negate(exact(op, a, *positive));
  if (y == 1)
    return a;
  if (int exponent = 0; op == Operator::FDiv && y &&
                        std::frexp(*y, &exponent) == 0.5 &&
                        std::abs(exponent) < 14)
    return exact(Operator::FMul, a, constant(width, 1 / *y));
  return terms.make(op, Sort(width), {a, b});
}

Floats::Polynomial Floats::polynomialOf(Term term) const {
  if (std::optional<double> value = valueOf(term);
      value && std::isfinite(*value))
    return *value == 0 ? Polynomial() : Polynomial{{Monomial(), *value}};
  if (auto found = polynomials.find(term); found != polynomials.end())
    return found->second;
  std::optional<Term> positive = negated(term);
  if (!positive)
    return {{Monomial{{term, 1}}, 1}};
  Polynomial result = polynomialOf(*positive);
  for (auto &[monomial, coefficient] : result)
    coefficient = -coefficient;
  return result;
}

Term Floats::termOf(unsigned width, const Polynomial &polynomial) {
  if (polynomial.empty())
    return constant(width, 0);
  // With the sign outside, a polynomial and its negation share a term.
  double sign = polynomial.begin()->second < 0 ? -1 : 1;
  Polynomial positive;
  std::optional<Term> sum;
  for (const auto &[monomial, coefficient] : polynomial) {
    Term product = constant(width, positive[monomial] = sign * coefficient);
    for (auto [factor, exponent] : monomial)
      for (int count = 0; count < std::abs(exponent); ++count)
        product = exact(exponent > 0 ? Operator::FMul : Operator::FDiv, product,
                        factor);
    sum = sum ? exact(Operator::FAdd, *sum, product) : product;
  }
  polynomials.try_emplace(*sum, std::move(positive));
  return sign < 0 ? negate(*sum) : *sum;
}

std::optional<Floats::Polynomial> Floats::combine(Operator op, Term a, Term b) {
  unsigned width = terms.widthOf(a);
  Polynomial left = polynomialOf(a), right = polynomialOf(b), result;
  if (op == Operator::FAdd) {
    result = std::move(left);
    for (const auto &[monomial, coefficient] : right)
      result[monomial] += coefficient;
  } else {
    if (op == Operator::FDiv && right.empty())
      return std::nullopt;
    if (left.size() * right.size() > kMaxMonomials)
      left = {{Monomial{{a, 1}}, 1}};
    if (right.size() > 1 &&
        (op == Operator::FDiv || left.size() * right.size() > kMaxMonomials))
      right = {{Monomial{{b, 1}}, 1}};
    for (const auto &[leftFactors, x] : left)
      for (const auto &[rightFactors, y] : right) {
        Monomial product = leftFactors;
        for (auto [factor, exponent] : rightFactors) {
          product[factor] += op == Operator::FDiv ? -exponent : exponent;
          if (std::abs(product[factor]) > kMaxExponent)
            return std::nullopt;
        }
        std::erase_if(product, [](auto power) { return power.second == 0; });
        result[product] += compute(op, x, y);
      }
  }
  std::erase_if(result, [](const auto &part) { return part.second == 0; });
  for (auto &[monomial, coefficient] : result) {
    coefficient = *valueOf(approximate(width, coefficient));
    if (!std::isfinite(coefficient) || coefficient == 0)
      return std::nullopt;
  }
  if (result.size() > kMaxMonomials)
    return std::nullopt;
  return result;
}

Term Floats::relaxed(Operator op, Term a, Term b) {
  if (terms.sortOf(a) != terms.sortOf(b) || (valueOf(a) && valueOf(b)))
    return exact(op, a, b);
  std::optional<Polynomial> result = combine(op, a, b);
  return result ? termOf(terms.widthOf(a), *result) : exact(op, a, b);
}

Term Floats::less(Term a, Term b) {
  if (terms.sortOf(a) != terms.sortOf(b))
    terms.giveUp("an operand has the wrong type");
  if (valueOf(a) && valueOf(b))
    return *valueOf(a) < *valueOf(b) ? kTrue : kFalse;
  return a == b ? kFalse : terms.make(Operator::FLess, kBoolean, {a, b});
}

Term Floats::equal(Term a, Term b) {
  if (terms.sortOf(a) != terms.sortOf(b))
    terms.giveUp("an operand has the wrong type");
  if (valueOf(a) && valueOf(b))
    return *valueOf(a) == *valueOf(b) ? kTrue : kFalse;
  return terms.make(Operator::FEqual, kBoolean,
                    {std::min(a, b), std::max(a, b)});
}

} // namespace spvflow::equivalence
