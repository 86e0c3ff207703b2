//===- FloatOps.cpp - Floating-point instructions and math ----------------===//
//
// Operands are widened to double and the result is rounded once. For narrower
// types, that makes the four basic operations and the square root exact.
//
// Outside a function's domain OpenCL gives NaN and GLSL an undefined value.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/ops/Componentwise.h"
#include "runtime/interpreter/ops/Numbers.h"

#include <cmath>
#include <numbers>

using spvflow::runtime::ElementType;
using std::numbers::pi;

namespace spvflow::interpreter {
namespace {

using R = FloatResult;
using X = const Floats &;

constexpr Semantics op(llvm::StringRef names, R (*compute)(X),
                       uint16_t weight = 3) {
  return {.names = names,
          .run = runComponentwise,
          .prepare = prepareComponentwise,
          .onFloats = compute,
          .weight = weight};
}

constexpr Semantics twoResults(llvm::StringRef names, R (*compute)(X),
                               uint16_t weight = 4) {
  return {.names = names,
          .run = runTwoResults,
          .onFloats = compute,
          .weight = weight};
}

template <typename Operation, bool isComparison>
void prepareInlined(Preparation &preparation) {
  prepareComponentwise(preparation);
  auto isSingle = [](const Slot &slot) {
    return slot.type->scalar().format == ElementType::F32;
  };
  Instruction &inst = preparation.inst;
  if (hasComponents(preparation) && llvm::all_of(inst.operands, isSingle) &&
      (isComparison ? inst.result.type->scalar().kind == Type::Bool
                    : isSingle(inst.result)))
    inst.execute =
        fastestVersionOf<runInlinedFloats<Operation, isComparison>>();
}

/// A frequent instruction, which gets a vectorized loop of its own for f32.
template <bool isComparison = false, typename Operation>
constexpr Semantics hot(llvm::StringRef names, Operation compute) {
  return {.names = names,
          .run = runComponentwise,
          .prepare = prepareInlined<Operation, isComparison>,
          .onFloats = compute};
}
constexpr bool kComparison = true;

/// The C library finds a remainder one bit of the quotient at a time.
template <bool hasDivisor>
void runLongDivision(const Lane &lane) {
  auto exponent = [&](size_t operand, size_t index) {
    double number =
        numberOf(lane.type(operand).scalar(), lane.component(operand, index));
    return std::isfinite(number) && number != 0 ? std::ilogb(number) : 0;
  };
  for (size_t index = 0; index < lane.resultType().cells; ++index)
    lane.charge(std::max(
        exponent(0, index) - (hasDivisor ? exponent(1, index) : 0), 0));
  runComponentwise(lane);
}

template <bool hasDivisor = true>
constexpr Semantics division(llvm::StringRef name, R (*compute)(X)) {
  return {.names = name,
          .run = runLongDivision<hasDivisor>,
          .onFloats = compute,
          .weight = 3};
}

template <double (*function)(double)>
R unary(X x) {
  return function(x.a);
}
template <double (*function)(double, double)>
R binary(X x) {
  return function(x.a, x.b);
}

R onlyIf(bool defined, double value) { return {value, defined}; }
bool unordered(X x) { return std::isunordered(x.a, x.b); }

/// These pass over a NaN, and take -0 to be less than +0.
double minimum(double a, double b) {
  return std::isnan(a) || b < a || (b == a && std::signbit(b)) ? b : a;
}
double maximum(double a, double b) {
  return std::isnan(a) || b > a || (b == a && std::signbit(a)) ? b : a;
}

/// GLSL's FMin and FMax may give either operand if just one is a NaN.
R unlessOneIsNan(X x, double value) {
  return onlyIf(std::isnan(x.a) == std::isnan(x.b), value);
}

/// OpenCL's common functions are undefined for infinities too.
R ifFinite(X x, double value) {
  return onlyIf(std::isfinite(x.a) && std::isfinite(x.b), value);
}

llvm::APFloat narrow(X x, double value) {
  const llvm::fltSemantics &semantics = runtime::semanticsOf(x.format);
  return {semantics, llvm::APInt(llvm::APFloat::getSizeInBits(semantics),
                                 fromDouble(x.format, value), false, true)};
}

constexpr auto fusedMultiplyAdd = [](X x) -> R {
  if (x.format == ElementType::F32)
    return std::fmaf(static_cast<float>(x.a), static_cast<float>(x.b),
                     static_cast<float>(x.c));
  return std::fma(x.a, x.b, x.c);
};

R floorModulo(X x) {
  double rest = std::fmod(x.a, x.b);
  return onlyIf(x.b != 0,
                rest != 0 && (rest < 0) != (x.b < 0) ? rest + x.b : rest);
}

R nextAfter(X x) {
  if (unordered(x) || x.a == x.b)
    return unordered(x) ? NAN : x.b;
  llvm::APFloat value = narrow(x, x.a);
  value.next(/*nextDown=*/x.b < x.a);
  return value.convertToDouble();
}

R fractionAndExponent(X x) {
  int exponent = 0;
  double fraction = std::frexp(x.a, &exponent);
  return x.second ? (std::isfinite(x.a) ? exponent : 0) : fraction;
}

R fractionAndWhole(X x) {
  double whole = 0, fraction = std::modf(x.a, &whole);
  return x.second ? whole : fraction;
}

R fractionAndFloor(X x) {
  if (x.second || std::isnan(x.a) || x.a == 0)
    return std::floor(x.a);
  return std::isinf(x.a) ? std::copysign(0.0, x.a)
                         : std::fmin(x.a - std::floor(x.a),
                                     nextAfter({1, 0, 0, x.format}).value);
}

R scaleByPowerOfTwo(X x) {
  return std::ldexp(x.a,
                    static_cast<int>(std::fmin(std::fmax(x.b, -1e4), 1e4)));
}

/// GLSL leaves it undefined if the product overflows, or the exponent is too
/// large. With one that is too small, a device may give zero.
R scaleInShader(X x) {
  const llvm::fltSemantics &semantics = runtime::semanticsOf(x.format);
  double product = scaleByPowerOfTwo(x).value;
  double rounded = toDouble(x.format, fromDouble(x.format, product));
  return onlyIf(x.b <= llvm::APFloat::semanticsMaxExponent(semantics) + 1 &&
                    (x.b >= llvm::APFloat::semanticsMinExponent(semantics) ||
                     rounded == 0) &&
                    std::isinf(rounded) == std::isinf(x.a),
                product);
}

/// For zero and NaN each device has its own choice of two values.
R integerExponent(X x) {
  return onlyIf(x.a != 0 && !std::isnan(x.a),
                std::isinf(x.a) ? INT32_MAX : std::logb(x.a));
}

/// Where `pow` has special cases that exp2(y * log2(x)) lacks, this gives NaN.
R powerOfPositive(X x) {
  if (unordered(x) || x.a < 0 || (x.a == 1 && std::isinf(x.b)) ||
      (x.b == 0 && (x.a == 0 || std::isinf(x.a))))
    return NAN;
  return std::pow(std::fabs(x.a), x.b);
}

R smoothStep(X x) {
  double t = std::clamp((x.c - x.a) / (x.b - x.a), 0.0, 1.0);
  return onlyIf(x.a < x.b, t * t * (3 - 2 * t));
}

R nthRoot(X x) {
  bool odd = std::fmod(x.b, 2) != 0;
  if (x.b == 0 || (x.a < 0 && !odd))
    return NAN;
  // The rounding error of 1 / n in a double would be amplified by log(x).
  auto root = static_cast<double>(std::pow(std::fabs(x.a), 1.0L / x.b));
  return std::copysign(root, odd ? x.a : 1);
}

R byMagnitude(X x, bool larger) {
  if (unordered(x) || std::fabs(x.a) == std::fabs(x.b))
    return larger ? maximum(x.a, x.b) : minimum(x.a, x.b);
  return (std::fabs(x.a) > std::fabs(x.b)) == larger ? x.a : x.b;
}

/// These reduce the argument exactly, so that their zeros are zero.
R sinePi(X x) {
  double rest = std::remainder(x.a, 1);
  if (rest == 0)
    return std::copysign(0, x.a);
  return std::sin(pi * rest) * (std::fmod(x.a - rest, 2) == 0 ? 1 : -1);
}

R cosinePi(X x) {
  return std::sin(pi * (0.5 - std::fabs(std::remainder(x.a, 2))));
}

/// The second result is the sign of the gamma function, or zero at a pole.
R logOfGamma(X x) {
  int sign = 0;
  double value = lgamma_r(x.a, &sign);
  if (!x.second)
    return value;
  return onlyIf(!std::isnan(x.a),
                x.a <= 0 && x.a == std::floor(x.a) ? 0 : sign);
}

/// OpenCL gives seven bits of the quotient, where C promises only three.
R remainderAndQuotient(X x) {
  double rest = std::remainder(x.a, x.b), divisor = std::fabs(x.b);
  if (!x.second || std::isnan(rest))
    return x.second ? 0 : rest;
  double low = std::fmod(std::fabs(x.a), 128 * divisor);
  double quotient =
      std::round(low / divisor - std::remainder(low, divisor) / divisor);
  return std::fmod(quotient, 128) *
         (std::signbit(x.a) == std::signbit(x.b) ? 1 : -1);
}

double clamp(X x) { return minimum(maximum(x.a, x.b), x.c); }

} // namespace

llvm::ArrayRef<Semantics> floatSemantics() {
  // clang-format off
  static constexpr Semantics table[] = {
    hot("FAdd", [](X x) -> R { return x.a + x.b; }),
    hot("FSub", [](X x) -> R { return x.a - x.b; }),
    hot("FMul VectorTimesScalar MatrixTimesScalar", [](X x) -> R { return x.a * x.b; }),
    hot("FDiv CL.native_divide CL.half_divide", [](X x) -> R { return x.a / x.b; }),
    hot("FNegate", [](X x) -> R { return -x.a; }),
    division("FRem", [](X x) { return onlyIf(x.b != 0, std::fmod(x.a, x.b)); }),
    division("FMod", floorModulo),

    hot<kComparison>("FOrdEqual", [](X x) -> R { return x.a == x.b; }),
    hot<kComparison>("FOrdNotEqual LessOrGreater", [](X x) -> R { return std::islessgreater(x.a, x.b); }),
    hot<kComparison>("FOrdLessThan", [](X x) -> R { return x.a < x.b; }),
    hot<kComparison>("FOrdLessThanEqual", [](X x) -> R { return x.a <= x.b; }),
    hot<kComparison>("FOrdGreaterThan", [](X x) -> R { return x.a > x.b; }),
    hot<kComparison>("FOrdGreaterThanEqual", [](X x) -> R { return x.a >= x.b; }),
    hot<kComparison>("FUnordEqual", [](X x) -> R { return !std::islessgreater(x.a, x.b); }),
    hot<kComparison>("FUnordNotEqual", [](X x) -> R { return x.a != x.b; }),
    hot<kComparison>("FUnordLessThan", [](X x) -> R { return !(x.a >= x.b); }),
    hot<kComparison>("FUnordLessThanEqual", [](X x) -> R { return !(x.a > x.b); }),
    hot<kComparison>("FUnordGreaterThan", [](X x) -> R { return !(x.a <= x.b); }),
    hot<kComparison>("FUnordGreaterThanEqual", [](X x) -> R { return !(x.a < x.b); }),
    hot<kComparison>("Ordered", [](X x) -> R { return !unordered(x); }),
    hot<kComparison>("Unordered IsNan", [](X x) -> R { return unordered(x); }),
    op("IsInf", [](X x) -> R { return std::isinf(x.a); }),
    op("IsFinite", [](X x) -> R { return std::isfinite(x.a); }),
    op("IsNormal", [](X x) -> R { return narrow(x, x.a).isNormal(); }, 6),
    op("SignBitSet", [](X x) -> R { return std::signbit(x.a); }),

    hot("GL.FAbs CL.fabs", [](X x) -> R { return std::fabs(x.a); }),
    op("GL.Floor CL.floor", unary<std::floor>),
    op("GL.Ceil CL.ceil", unary<std::ceil>),
    op("GL.Trunc CL.trunc", unary<std::trunc>),
    op("GL.RoundEven CL.rint", unary<std::nearbyint>),
    op("CL.round", unary<std::round>),
    // GLSL leaves the direction of a tie open, and drivers round it to even.
    op("GL.Round", unary<std::nearbyint>),
    op("GL.Fract", [](X x) -> R { return x.a - std::floor(x.a); }),
    twoResults("CL.fract", fractionAndFloor),
    twoResults("GL.Modf GL.ModfStruct CL.modf", fractionAndWhole),
    twoResults("CL.frexp", fractionAndExponent),
    twoResults("GL.Frexp GL.FrexpStruct", [](X x) { return onlyIf(std::isfinite(x.a), fractionAndExponent(x).value); }),
    op("CL.ldexp", scaleByPowerOfTwo),
    op("GL.Ldexp", scaleInShader, 6),
    op("GL.FSign CL.sign", [](X x) -> R { return x.a == 0 ? x.a : (x.a > 0) - (x.a < 0); }),
    op("CL.copysign", binary<std::copysign>),
    op("CL.nextafter", nextAfter, 12),
    op("CL.logb", unary<std::logb>),
    op("CL.ilogb", integerExponent),
    division("CL.fmod", binary<std::fmod>),
    division("CL.remainder", binary<std::remainder>),
    twoResults("CL.remquo", remainderAndQuotient, 400),
    op("CL.fdim", binary<std::fdim>),

    hot("GL.NMin", [](X x) -> R { return minimum(x.a, x.b); }),
    hot("GL.NMax", [](X x) -> R { return maximum(x.a, x.b); }),
    hot("GL.FMin", [](X x) { return unlessOneIsNan(x, minimum(x.a, x.b)); }),
    hot("GL.FMax", [](X x) { return unlessOneIsNan(x, maximum(x.a, x.b)); }),
    // Of two zeros, OpenCL gives the first.
    hot("CL.fmin", [](X x) -> R { return std::isnan(x.a) || x.b < x.a ? x.b : x.a; }),
    hot("CL.fmax", [](X x) -> R { return std::isnan(x.a) || x.a < x.b ? x.b : x.a; }),
    op("CL.fmin_common", [](X x) { return ifFinite(x, x.b < x.a ? x.b : x.a); }),
    op("CL.fmax_common", [](X x) { return ifFinite(x, x.a < x.b ? x.b : x.a); }),
    op("CL.minmag", [](X x) { return byMagnitude(x, false); }),
    op("CL.maxmag", [](X x) { return byMagnitude(x, true); }),
    op("GL.FClamp", [](X x) { return onlyIf(x.b <= x.c && !std::isnan(x.a), clamp(x)); }),
    op("GL.NClamp CL.fclamp", [](X x) { return onlyIf(!(x.b > x.c), clamp(x)); }),
    op("GL.FMix", [](X x) -> R { return x.a * (1 - x.c) + x.b * x.c; }),
    op("CL.mix", [](X x) { return onlyIf(x.c >= 0 && x.c <= 1, x.a + (x.b - x.a) * x.c); }),
    op("GL.Step CL.step", [](X x) -> R { return x.b < x.a ? 0 : 1; }),
    op("GL.SmoothStep CL.smoothstep", smoothStep),
    hot("GL.Fma CL.fma CL.mad FmaKHR", fusedMultiplyAdd),

    op("CL.sqrt CL.native_sqrt CL.half_sqrt", unary<std::sqrt>),
    op("GL.Sqrt", [](X x) { return onlyIf(!(x.a < 0), std::sqrt(x.a)); }),
    op("CL.rsqrt CL.native_rsqrt CL.half_rsqrt", [](X x) -> R { return 1 / std::sqrt(x.a); }),
    op("GL.InverseSqrt", [](X x) { return onlyIf(!(x.a <= 0), 1 / std::sqrt(x.a)); }),
    op("CL.native_recip CL.half_recip", [](X x) -> R { return 1 / x.a; }),
    op("CL.cbrt", unary<std::cbrt>),
    op("CL.rootn", nthRoot, 80),
    op("CL.hypot", binary<std::hypot>),
    op("CL.pow CL.pown", binary<std::pow>),
    op("CL.powr CL.native_powr CL.half_powr", powerOfPositive),
    op("GL.Pow", [](X x) { return onlyIf(x.a > 0 || (x.a == 0 && x.b > 0), std::pow(x.a, x.b)); }),
    op("GL.Exp CL.exp CL.native_exp CL.half_exp", unary<std::exp>),
    op("GL.Exp2 CL.exp2 CL.native_exp2 CL.half_exp2", unary<std::exp2>),
    op("CL.exp10 CL.native_exp10 CL.half_exp10", [](X x) -> R { return std::pow(10, x.a); }),
    op("CL.expm1", unary<std::expm1>),
    op("CL.log CL.native_log CL.half_log", unary<std::log>),
    op("CL.log2 CL.native_log2 CL.half_log2", unary<std::log2>),
    op("CL.log10 CL.native_log10 CL.half_log10", unary<std::log10>),
    op("CL.log1p", unary<std::log1p>),
    op("GL.Log", [](X x) { return onlyIf(!(x.a <= 0), std::log(x.a)); }),
    op("GL.Log2", [](X x) { return onlyIf(!(x.a <= 0), std::log2(x.a)); }),
    op("CL.erf", unary<std::erf>),
    op("CL.erfc", unary<std::erfc>),
    op("CL.tgamma", unary<std::tgamma>, 24),
    op("CL.lgamma", logOfGamma, 24),
    twoResults("CL.lgamma_r", logOfGamma, 48),

    op("GL.Radians CL.radians", [](X x) -> R { return x.a * (pi / 180); }),
    op("GL.Degrees CL.degrees", [](X x) -> R { return x.a * (180 / pi); }),
    op("GL.Sin CL.sin CL.native_sin CL.half_sin", unary<std::sin>),
    op("GL.Cos CL.cos CL.native_cos CL.half_cos", unary<std::cos>),
    op("GL.Tan CL.tan CL.native_tan CL.half_tan", unary<std::tan>),
    twoResults("CL.sincos", [](X x) -> R { return x.second ? std::cos(x.a) : std::sin(x.a); }),
    division<false>("CL.sinpi", sinePi),
    division<false>("CL.cospi", cosinePi),
    division<false>("CL.tanpi", [](X x) -> R { return sinePi(x).value / cosinePi(x).value; }),
    op("CL.asin", unary<std::asin>),
    op("CL.acos", unary<std::acos>),
    op("GL.Asin", [](X x) { return onlyIf(std::fabs(x.a) <= 1, std::asin(x.a)); }),
    op("GL.Acos", [](X x) { return onlyIf(std::fabs(x.a) <= 1, std::acos(x.a)); }),
    op("GL.Atan CL.atan", unary<std::atan>),
    op("CL.atan2", binary<std::atan2>),
    op("GL.Atan2", [](X x) { return onlyIf(x.a != 0 || x.b != 0, std::atan2(x.a, x.b)); }),
    op("CL.asinpi", [](X x) -> R { return std::asin(x.a) / pi; }),
    op("CL.acospi", [](X x) -> R { return std::acos(x.a) / pi; }),
    op("CL.atanpi", [](X x) -> R { return std::atan(x.a) / pi; }),
    op("CL.atan2pi", [](X x) -> R { return std::atan2(x.a, x.b) / pi; }),
    op("GL.Sinh CL.sinh", unary<std::sinh>),
    op("GL.Cosh CL.cosh", unary<std::cosh>),
    op("GL.Tanh CL.tanh", unary<std::tanh>),
    op("GL.Asinh CL.asinh", unary<std::asinh>),
    op("CL.acosh", unary<std::acosh>),
    op("CL.atanh", unary<std::atanh>),
    op("GL.Acosh", [](X x) { return onlyIf(x.a >= 1, std::acosh(x.a)); }),
    op("GL.Atanh", [](X x) { return onlyIf(std::fabs(x.a) < 1, std::atanh(x.a)); }),
  };
  // clang-format on
  return table;
}

} // namespace spvflow::interpreter
