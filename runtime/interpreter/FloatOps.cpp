//===- FloatOps.cpp - Floating-point instructions and math ----------------===//
//
// Operands are widened to double and the result is rounded once. For narrower
// types, that makes the four basic operations and the square root exact.
//
// Outside a function's domain OpenCL gives NaN and GLSL an undefined value.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Semantics.h"

#include <cmath>
#include <numbers>

using spvflow::runtime::ElementType;
using std::numbers::pi;

namespace spvflow::interpreter {
namespace {

using R = FloatResult;
using X = const Floats &;

constexpr Semantics op(llvm::StringRef names, R (*compute)(X),
                       void (*run)(const Step &) = runComponentwise) {
  return {.names = names, .run = run, .onFloats = compute};
}

template <double (*function)(double)>
R unary(X x) {
  return function(x.a);
}
template <double (*function)(double, double)>
R binary(X x) {
  return function(x.a, x.b);
}

R onlyIf(bool defined, double value) { return defined ? R(value) : R(); }
bool unordered(X x) { return std::isunordered(x.a, x.b); }

llvm::APFloat narrow(X x, double value) {
  const llvm::fltSemantics &semantics = runtime::semanticsOf(x.format);
  return {semantics,
          llvm::APInt(llvm::APFloat::getSizeInBits(semantics),
                      runtime::encodeFloat(x.format, value), false, true)};
}

R fusedMultiplyAdd(X x) {
  if (x.format == ElementType::F32)
    return std::fmaf(static_cast<float>(x.a), static_cast<float>(x.b),
                     static_cast<float>(x.c));
  return std::fma(x.a, x.b, x.c);
}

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
  return x.second ? exponent : fraction;
}

R fractionAndWhole(X x) {
  double whole = 0, fraction = std::modf(x.a, &whole);
  return x.second ? whole : fraction;
}

R fractionAndFloor(X x) {
  if (x.second || std::isnan(x.a))
    return std::floor(x.a);
  return std::isinf(x.a) ? std::copysign(0.0, x.a)
                         : std::fmin(x.a - std::floor(x.a),
                                     *nextAfter({1, 0, 0, x.format}));
}

R scaleByPowerOfTwo(X x) {
  return std::ldexp(x.a,
                    static_cast<int>(std::fmin(std::fmax(x.b, -1e4), 1e4)));
}

R smoothStep(X x) {
  double t = std::clamp((x.c - x.a) / (x.b - x.a), 0.0, 1.0);
  return onlyIf(x.a < x.b, t * t * (3 - 2 * t));
}

R nthRoot(X x) {
  bool odd = std::fmod(x.b, 2) != 0;
  if (x.b == 0 || (x.a < 0 && !odd))
    return NAN;
  return std::copysign(std::pow(std::fabs(x.a), 1 / x.b), odd ? x.a : 1);
}

R byMagnitude(X x, bool larger) {
  if (unordered(x) || std::fabs(x.a) == std::fabs(x.b))
    return larger ? std::fmax(x.a, x.b) : std::fmin(x.a, x.b);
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

double clamp(X x) { return std::fmin(std::fmax(x.a, x.b), x.c); }

} // namespace

llvm::ArrayRef<Semantics> floatSemantics() {
  // clang-format off
  static constexpr Semantics table[] = {
    op("FAdd", [](X x) -> R { return x.a + x.b; }),
    op("FSub", [](X x) -> R { return x.a - x.b; }),
    op("FMul VectorTimesScalar MatrixTimesScalar", [](X x) -> R { return x.a * x.b; }),
    op("FDiv CL.native_divide CL.half_divide", [](X x) -> R { return x.a / x.b; }),
    op("FNegate", [](X x) -> R { return -x.a; }),
    op("FRem", [](X x) { return onlyIf(x.b != 0, std::fmod(x.a, x.b)); }),
    op("FMod", floorModulo),

    op("FOrdEqual", [](X x) -> R { return x.a == x.b; }),
    op("FOrdNotEqual LessOrGreater", [](X x) -> R { return std::islessgreater(x.a, x.b); }),
    op("FOrdLessThan", [](X x) -> R { return x.a < x.b; }),
    op("FOrdLessThanEqual", [](X x) -> R { return x.a <= x.b; }),
    op("FOrdGreaterThan", [](X x) -> R { return x.a > x.b; }),
    op("FOrdGreaterThanEqual", [](X x) -> R { return x.a >= x.b; }),
    op("FUnordEqual", [](X x) -> R { return !std::islessgreater(x.a, x.b); }),
    op("FUnordNotEqual", [](X x) -> R { return x.a != x.b; }),
    op("FUnordLessThan", [](X x) -> R { return !(x.a >= x.b); }),
    op("FUnordLessThanEqual", [](X x) -> R { return !(x.a > x.b); }),
    op("FUnordGreaterThan", [](X x) -> R { return !(x.a <= x.b); }),
    op("FUnordGreaterThanEqual", [](X x) -> R { return !(x.a < x.b); }),
    op("Ordered", [](X x) -> R { return !unordered(x); }),
    op("Unordered IsNan", [](X x) -> R { return unordered(x); }),
    op("IsInf", [](X x) -> R { return std::isinf(x.a); }),
    op("IsFinite", [](X x) -> R { return std::isfinite(x.a); }),
    op("IsNormal", [](X x) -> R { return narrow(x, x.a).isNormal(); }),
    op("SignBitSet", [](X x) -> R { return std::signbit(x.a); }),

    op("GL.FAbs CL.fabs", unary<std::fabs>),
    op("GL.Floor CL.floor", unary<std::floor>),
    op("GL.Ceil CL.ceil", unary<std::ceil>),
    op("GL.Trunc CL.trunc", unary<std::trunc>),
    op("GL.RoundEven CL.rint", unary<std::nearbyint>),
    op("CL.round", unary<std::round>),
    // GLSL leaves the direction of a tie open, and drivers round it to even.
    op("GL.Round", unary<std::nearbyint>),
    op("GL.Fract", [](X x) -> R { return x.a - std::floor(x.a); }),
    op("CL.fract", fractionAndFloor, runTwoResults),
    op("GL.Modf GL.ModfStruct CL.modf", fractionAndWhole, runTwoResults),
    op("GL.Frexp GL.FrexpStruct CL.frexp", fractionAndExponent, runTwoResults),
    op("GL.Ldexp CL.ldexp", scaleByPowerOfTwo),
    op("GL.FSign CL.sign", [](X x) -> R { return x.a == 0 ? x.a : (x.a > 0) - (x.a < 0); }),
    op("CL.copysign", binary<std::copysign>),
    op("CL.nextafter", nextAfter),
    op("CL.logb", unary<std::logb>),
    op("CL.ilogb", [](X x) { return onlyIf(std::isfinite(x.a) && x.a != 0, std::logb(x.a)); }),
    op("CL.fmod", binary<std::fmod>),
    op("CL.remainder", binary<std::remainder>),
    op("CL.fdim", binary<std::fdim>),

    op("GL.NMin CL.fmin", binary<std::fmin>),
    op("GL.NMax CL.fmax", binary<std::fmax>),
    op("GL.FMin CL.fmin_common", [](X x) { return onlyIf(!unordered(x), std::fmin(x.a, x.b)); }),
    op("GL.FMax CL.fmax_common", [](X x) { return onlyIf(!unordered(x), std::fmax(x.a, x.b)); }),
    op("CL.minmag", [](X x) { return byMagnitude(x, false); }),
    op("CL.maxmag", [](X x) { return byMagnitude(x, true); }),
    op("GL.FClamp", [](X x) { return onlyIf(x.b <= x.c && !std::isnan(x.a), clamp(x)); }),
    op("GL.NClamp CL.fclamp", [](X x) { return onlyIf(!(x.b > x.c), clamp(x)); }),
    op("GL.FMix", [](X x) -> R { return x.a * (1 - x.c) + x.b * x.c; }),
    op("CL.mix", [](X x) -> R { return x.a + (x.b - x.a) * x.c; }),
    op("GL.Step CL.step", [](X x) -> R { return x.b < x.a ? 0 : 1; }),
    op("GL.SmoothStep CL.smoothstep", smoothStep),
    op("GL.Fma CL.fma CL.mad", fusedMultiplyAdd),

    op("CL.sqrt CL.native_sqrt CL.half_sqrt", unary<std::sqrt>),
    op("GL.Sqrt", [](X x) { return onlyIf(!(x.a < 0), std::sqrt(x.a)); }),
    op("CL.rsqrt CL.native_rsqrt CL.half_rsqrt", [](X x) -> R { return 1 / std::sqrt(x.a); }),
    op("GL.InverseSqrt", [](X x) { return onlyIf(!(x.a <= 0), 1 / std::sqrt(x.a)); }),
    op("CL.native_recip CL.half_recip", [](X x) -> R { return 1 / x.a; }),
    op("CL.cbrt", unary<std::cbrt>),
    op("CL.rootn", nthRoot),
    op("CL.hypot", binary<std::hypot>),
    op("CL.pow CL.pown", binary<std::pow>),
    op("CL.powr CL.native_powr CL.half_powr", [](X x) -> R { return std::exp2(x.b * std::log2(x.a)); }),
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
    op("CL.tgamma", unary<std::tgamma>),

    op("GL.Radians CL.radians", [](X x) -> R { return x.a * (pi / 180); }),
    op("GL.Degrees CL.degrees", [](X x) -> R { return x.a * (180 / pi); }),
    op("GL.Sin CL.sin CL.native_sin CL.half_sin", unary<std::sin>),
    op("GL.Cos CL.cos CL.native_cos CL.half_cos", unary<std::cos>),
    op("GL.Tan CL.tan CL.native_tan CL.half_tan", unary<std::tan>),
    op("CL.sincos", [](X x) -> R { return x.second ? std::cos(x.a) : std::sin(x.a); }, runTwoResults),
    op("CL.sinpi", sinePi),
    op("CL.cospi", cosinePi),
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
