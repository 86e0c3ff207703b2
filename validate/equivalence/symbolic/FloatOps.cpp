//===- FloatOps.cpp - Floating-point instructions -------------------------===//

#include "validate/equivalence/symbolic/Step.h"

#include "runtime/launch/Data.h"

#include "llvm/ADT/APSInt.h"

#include <cmath>
#include <numbers>

namespace spvflow::equivalence {
namespace {

using X = llvm::ArrayRef<Term>;

Latitude latitudeOf(const Step &step) {
  return step.attempt.floatRules[step.side].latitudeOf(step.inst);
}

/// Whether the instruction rounds to nearest, as Floats assumes.
bool hasDefaultRounding(const Step &step) {
  const Decorations &decorations = step.declarations.decorations;
  return step.attempt.floatRules[step.side].hasDefaultRounding() &&
         !decorations.has(step.inst.result, spv::Decoration::FPRoundingMode) &&
         !decorations.has(step.inst.result,
                          spv::Decoration::SaturatedConversion);
}

Term arithmetic(const Step &step, Operator op, Term a, Term b) {
  Floats &floats = step.attempt.floats;
  if (isRelaxed(step))
    return floats.relaxed(op, a, b);
  Term result = floats.exact(op, a, b);
  return result == a || result == b ? result : markFloatRules(step, result);
}

Term subtract(const Step &step, Term a, Term b) {
  return arithmetic(step, Operator::FAdd, a, step.attempt.floats.negate(b));
}

bool runArithmetic(Step &step) {
  if (!hasDefaultRounding(step))
    return false;
  if (step.name == "FNegate")
    return step.mapComponents(1, [&](X x) {
      // Subtracting from zero gives a negated polynomial its one spelling.
      Floats &floats = step.attempt.floats;
      return Cell{
          isRelaxed(step) && !floats.valueOf(x[0])
              ? subtract(step, step.terms.zero(step.terms.sortOf(x[0])), x[0])
              : markFloatRules(step, floats.negate(x[0]))};
    });
  Operator op = step.name == "FAdd"   ? Operator::FAdd
                : step.name == "FDiv" ? Operator::FDiv
                                      : Operator::FMul;
  return step.mapComponents(2, [&](X x) {
    return Cell{step.name == "FSub" ? subtract(step, x[0], x[1])
                                    : arithmetic(step, op, x[0], x[1])};
  });
}

bool runComparison(Step &step) {
  Terms &terms = step.terms;
  Floats &floats = step.attempt.floats;
  llvm::StringRef name = step.name;
  if (!step.attempt.floatRules[step.side].hasDefaultRounding())
    return false;
  // Each comparison holds for some of the four ways in which floats relate.
  bool isDifferent = name.ends_with("NotEqual") || name == "LessOrGreater";
  bool ifLess = name.contains("Less") || isDifferent || name == "Ordered";
  bool ifGreater = name.contains("Greater") || isDifferent || name == "Ordered";
  bool ifEqual = (name.ends_with("Equal") && !isDifferent) || name == "Ordered";
  bool ifUnordered = name.contains("Unord");
  return step.mapComponents(2, [&](X x) {
    Term result = kFalse;
    auto add = [&](bool holds, auto relation) {
      if (holds != ifUnordered)
        result = terms.either(result, relation());
    };
    add(ifLess, [&] { return floats.less(x[0], x[1]); });
    add(ifGreater, [&] { return floats.less(x[1], x[0]); });
    add(ifEqual, [&] { return floats.equal(x[0], x[1]); });
    return Cell{
        markFloatRules(step, ifUnordered ? terms.negation(result) : result)};
  });
}

bool runClassification(Step &step) {
  Terms &terms = step.terms;
  return step.mapComponents(1, [&](X x) {
    unsigned width = terms.widthOf(x[0]);
    Term size = terms.binary(Operator::And, x[0],
                             terms.constant(width, llvm::maxIntN(width)));
    Term infinity = step.attempt.floats.constant(width, INFINITY);
    Term result = step.name == "IsNan"      ? step.attempt.floats.isNan(x[0])
                  : step.name == "IsInf"    ? terms.equal(size, infinity)
                  : step.name == "IsFinite" ? terms.less(size, infinity, false)
                                            : size;
    return Cell{markFloatRules(step, result)};
  });
}

/// Whether a fused operation may be read as a product and a sum. One that the
/// first side asks for by name must stay fused, unless floats are relaxed.
bool maySplit(const Step &step) {
  const FloatRules &before = step.attempt.floatRules[kBefore];
  return isRelaxed(step) ||
         (step.attempt.strategy.relaxesFloats &&
          before.mayContractEverywhere() &&
          (step.name == "CL.mad" || !before.hasFusedOperations()));
}

Cell unfolded(const Step &step, X x, bool isPartial) {
  Terms &terms = step.terms;
  Term bits = terms.apply(step.name, Sort(step.type.scalar().width), x);
  return {markFloatRules(step, bits),
          isPartial ? terms.apply(step.name + " is undefined", kBoolean, x)
                    : kFalse};
}

bool runFused(Step &step) {
  return hasDefaultRounding(step) && step.mapComponents(3, [&](X x) {
    if (!maySplit(step))
      return unfolded(step, x, /*isPartial=*/false);
    return Cell{arithmetic(step, Operator::FAdd,
                           arithmetic(step, Operator::FMul, x[0], x[1]), x[2])};
  });
}

bool runMix(Step &step) {
  return hasDefaultRounding(step) && step.mapComponents(3, [&](X x) {
    if (!isRelaxed(step))
      return unfolded(step, x, /*isPartial=*/false);
    Term change =
        arithmetic(step, Operator::FMul, subtract(step, x[1], x[0]), x[2]);
    return Cell{arithmetic(step, Operator::FAdd, x[0], change)};
  });
}

/// The order of the sums is open, so they are spelled out only if relaxed. A
/// vector on the left is one row, and a vector on the right one column.
bool runMatrixProduct(Step &step) {
  const Type &left = step.typeOf(0), &right = step.typeOf(1);
  if (!isRelaxed(step) || !hasDefaultRounding(step) || !left.isComposite() ||
      !right.isComposite() || left.scalar().hasOtherEncoding)
    return false;
  uint32_t inner = step.name == "OuterProduct" ? 1 : left.count;
  uint32_t rows = left.cells / inner, columns = right.cells / inner;
  for (uint32_t column = 0; column < columns; ++column)
    for (uint32_t row = 0; row < rows; ++row) {
      Cell sum{step.terms.constant(left.scalar().width, 0)};
      for (uint32_t index = 0; index < inner; ++index) {
        Cell a = step.cell(0, index * rows + row);
        Cell b = step.cell(1, column * inner + index);
        sum = {arithmetic(step, Operator::FAdd, sum.bits,
                          arithmetic(step, Operator::FMul, a.bits, b.bits)),
               step.terms.either(sum.undefined,
                                 step.terms.either(a.undefined, b.undefined))};
      }
      step.result.push_back(sum);
    }
  return true;
}

const llvm::fltSemantics &semanticsOf(unsigned width) {
  return width == 16   ? llvm::APFloat::IEEEhalf()
         : width == 32 ? llvm::APFloat::IEEEsingle()
                       : llvm::APFloat::IEEEdouble();
}

bool runConversion(Step &step) {
  Terms &terms = step.terms;
  unsigned width = step.type.scalar().width;
  bool toInteger = step.name.starts_with("ConvertFTo");
  return hasDefaultRounding(step) && step.mapComponents(1, [&](X x) {
    if (!terms[x[0]].isEnumerable)
      return unfolded(step, x, toInteger);
    auto fold = [&](Term operand) -> Cell {
      llvm::APInt bits(terms.widthOf(operand), *terms.valueOf(operand));
      if (toInteger) {
        llvm::APSInt value(width, /*isUnsigned=*/step.name.ends_with("U"));
        bool isExact = false;
        auto status =
            llvm::APFloat(semanticsOf(bits.getBitWidth()), bits)
                .convertToInteger(value, llvm::APFloat::rmTowardZero, &isExact);
        return {terms.constant(width, value.getZExtValue()),
                status == llvm::APFloat::opInvalidOp ? kTrue : kFalse};
      }
      if (step.name == "FConvert")
        return {step.attempt.floats.constant(
            width, *step.attempt.floats.valueOf(operand))};
      llvm::APFloat value(semanticsOf(width));
      value.convertFromAPInt(bits, step.name == "ConvertSToF",
                             llvm::APFloat::rmNearestTiesToEven);
      return {terms.constant(width, value.bitcastToAPInt().getZExtValue())};
    };
    return Cell{
        terms.mapLeaves(x[0], [&](Term leaf) { return fold(leaf).bits; }),
        terms.mapLeaves(x[0], [&](Term leaf) { return fold(leaf).undefined; })};
  });
}

enum Kind : uint8_t {
  /// Has one right result.
  Exact = 0,
  /// Only a module that allows relaxed floats lets it be folded.
  Approximate = 1,
  /// Undefined for some operands.
  Partial = 2,
};
struct Arguments {
  double a, b, c;
};

/// A function that is uninterpreted, except on finite constants for which
/// `fold` gives a finite result.
template <unsigned arity, unsigned kind, auto fold>
bool runFunction(Step &step) {
  Floats &floats = step.attempt.floats;
  return hasDefaultRounding(step) && step.mapComponents(arity, [&](X x) {
    double values[3] = {};
    bool isFoldable = !(kind & Approximate) || isRelaxed(step);
    for (auto [value, term] : llvm::zip(values, x))
      isFoldable &= std::isfinite(value = floats.valueOf(term).value_or(NAN));
    double result = isFoldable ? fold({values[0], values[1], values[2]}) : NAN;
    unsigned width = step.type.scalar().width;
    if (!std::isfinite(result))
      return unfolded(step, x, kind & Partial);
    return Cell{kind & Approximate ? floats.approximate(width, result)
                                   : floats.constant(width, result)};
  });
}

template <unsigned kind, double (*function)(double)>
bool unary(Step &step) {
  return runFunction<1, kind, [](Arguments x) { return function(x.a); }>(step);
}

double onlyIf(bool isDefined, double value) { return isDefined ? value : NAN; }

double quantize(double value) {
  using runtime::ElementType;
  double half =
      decodeFloat(ElementType::F16, encodeFloat(ElementType::F16, value));
  return std::fabs(half) < 0x1p-14 ? std::copysign(0.0, value) : half;
}

double smoothStep(Arguments x) {
  double t = std::fmin(std::fmax((x.c - x.a) / (x.b - x.a), 0), 1);
  return onlyIf(x.a < x.b, t * t * (3 - 2 * t));
}

} // namespace

bool isRelaxed(const Step &step) {
  return step.attempt.strategy.relaxesFloats &&
         (latitudeOf(step) == Latitude::Fast ||
          step.attempt.floatRules[kBefore].isFastEverywhere());
}

Term markFloatRules(const Step &step, Term result) {
  const Both<FloatRules> &rules = step.attempt.floatRules;
  if (rules[kBefore].allowsAllOf(rules[kAfter]) || step.terms.valueOf(result))
    return result;
  uint64_t own = rules[step.side].rulesOf(step.inst);
  return own ? step.terms.apply("under rules " + llvm::Twine(own),
                                step.terms.sortOf(result), result)
             : result;
}

llvm::ArrayRef<Semantics> floatSemantics() {
  using A = Arguments;
  using std::numbers::pi;
  constexpr unsigned kRough = Approximate | Partial;
  // clang-format off
  static constexpr Semantics table[] = {
    {"FAdd FSub FMul FDiv FNegate VectorTimesScalar MatrixTimesScalar", runArithmetic},
    {"FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan "
     "FOrdGreaterThanEqual FUnordEqual FUnordNotEqual FUnordLessThan "
     "FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual "
     "LessOrGreater Ordered Unordered", runComparison},
    {"IsNan IsInf IsFinite GL.FAbs CL.fabs", runClassification},
    {"GL.Fma CL.fma CL.mad FmaKHR", runFused},
    {"GL.FMix", runMix},
    {"Dot MatrixTimesVector VectorTimesMatrix MatrixTimesMatrix OuterProduct", runMatrixProduct},
    {"FConvert ConvertSToF ConvertUToF ConvertFToS ConvertFToU", runConversion},

    {"QuantizeToF16", unary<Exact, quantize>},
    {"GL.Floor CL.floor", unary<Exact, std::floor>},
    {"GL.Ceil CL.ceil", unary<Exact, std::ceil>},
    {"GL.Trunc CL.trunc", unary<Exact, std::trunc>},
    {"GL.RoundEven CL.rint", unary<Exact, std::nearbyint>},
    {"GL.Round", unary<Approximate, std::nearbyint>},
    {"GL.Fract", runFunction<1, Exact, [](A x) { return x.a - std::floor(x.a); }>},
    {"GL.FSign", runFunction<1, Exact, [](A x) { return x.a == 0 ? x.a : std::copysign(1.0, x.a); }>},
    {"GL.Step", runFunction<2, Exact, [](A x) { return x.b < x.a ? 0.0 : 1.0; }>},
    {"GL.NMin CL.fmin", runFunction<2, Exact, [](A x) { return x.b < x.a ? x.b : x.a; }>},
    {"GL.NMax CL.fmax", runFunction<2, Exact, [](A x) { return x.a < x.b ? x.b : x.a; }>},
    {"GL.FMin", runFunction<2, Partial, [](A x) { return x.b < x.a ? x.b : x.a; }>},
    {"GL.FMax", runFunction<2, Partial, [](A x) { return x.a < x.b ? x.b : x.a; }>},
    {"GL.FClamp GL.NClamp CL.fclamp", runFunction<3, Partial, [](A x) { return onlyIf(x.b <= x.c, std::min(std::max(x.a, x.b), x.c)); }>},
    {"FRem", runFunction<2, Partial, [](A x) { return std::fmod(x.a, x.b); }>},
    {"FMod", runFunction<2, kRough, [](A x) { return x.a - x.b * std::floor(x.a / x.b); }>},
    {"GL.SmoothStep", runFunction<3, kRough, smoothStep>},

    {"GL.Sqrt", unary<kRough, std::sqrt>},
    {"GL.InverseSqrt", runFunction<1, kRough, [](A x) { return 1 / std::sqrt(x.a); }>},
    {"GL.Pow", runFunction<2, kRough, [](A x) { return onlyIf(x.a > 0 || (x.a == 0 && x.b > 0), std::pow(x.a, x.b)); }>},
    {"GL.Exp", unary<Approximate, std::exp>},
    {"GL.Exp2", unary<Approximate, std::exp2>},
    {"GL.Log", unary<kRough, std::log>},
    {"GL.Log2", unary<kRough, std::log2>},
    {"GL.Radians", runFunction<1, Approximate, [](A x) { return x.a * (pi / 180); }>},
    {"GL.Degrees", runFunction<1, Approximate, [](A x) { return x.a * (180 / pi); }>},
    {"GL.Sin", unary<Approximate, std::sin>},
    {"GL.Cos", unary<Approximate, std::cos>},
    {"GL.Tan", unary<Approximate, std::tan>},
    {"GL.Asin", unary<kRough, std::asin>},
    {"GL.Acos", unary<kRough, std::acos>},
    {"GL.Atan", unary<Approximate, std::atan>},
    {"GL.Atan2", runFunction<2, kRough, [](A x) { return onlyIf(x.a != 0 || x.b != 0, std::atan2(x.a, x.b)); }>},
    {"GL.Sinh", unary<Approximate, std::sinh>},
    {"GL.Cosh", unary<Approximate, std::cosh>},
    {"GL.Tanh", unary<Approximate, std::tanh>},
    {"GL.Asinh", unary<Approximate, std::asinh>},
    {"GL.Acosh", unary<kRough, std::acosh>},
    {"GL.Atanh", unary<kRough, std::atanh>},
  };
  // clang-format on
  return table;
}

} // namespace spvflow::equivalence
