//===- ErrorBounds.cpp - The error allowed in an instruction --------------===//
//
// The figures are those of "Precision and Operation of SPIR-V Instructions" in
// the Vulkan specification, and of "Relative Error as ULPs" in the OpenCL
// SPIR-V environment, which Level Zero adopts. Where Vulkan says that an
// instruction inherits its precision from a formula, the row has a first-order
// estimate of that formula's error.
//
//===----------------------------------------------------------------------===//

#include "runtime/precision/ErrorBounds.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace spvflow::runtime {
namespace {

using enum ErrorBound::Formula;

struct Row {
  /// Separated by spaces.
  llvm::StringLiteral names;
  ErrorBound bound;
};

/// Both APIs leave the order of additions open in these, and whether a product
/// is rounded before it is added to something.
constexpr Row kCommon[] = {
    {"FMul", {0, RoundedProduct, 1}},
    {"Dot", {0, SumOfTerms, 7}},
    {"GroupFAdd GroupNonUniformFAdd", {0, SumOfTerms, 32}},
    {"GroupFMulKHR KHR.GroupFMul GroupNonUniformFMul", {32}},
};

constexpr Row kVulkan[] = {
    {"FAdd FSub", {0, RoundedSum, 1}},
    {"VectorTimesScalar", {1}},
    {"FDiv", {2.5}},
    {"FRem FMod", {0, Remainder, 4}},
    {"MatrixTimesVector VectorTimesMatrix GL.Cross", {4}},
    {"GL.FMix", {0, Blend, 2}},
    {"GL.Fma", {0, SumOfTerms, 2}},
    {"GL.InverseSqrt GL.Radians GL.Degrees", {2}},
    {"GL.Sqrt", {4.5}},
    {"GL.Length GL.Distance GL.Normalize GL.Reflect GL.Refract", {8}},
    {"GL.Exp GL.Exp2", {3, Exponential, 2}},
    {"GL.Sinh GL.Cosh", {1, Hyperbolic, 2}},
    {"GL.Pow", {3, Power, 6.5}},
    {"GL.Log GL.Log2", {3, Absolute, 4}},
    {"GL.Tanh GL.Asinh GL.Acosh GL.Atanh GL.SmoothStep", {10, Absolute, 10}},
    {"GL.Sin GL.Cos", {0, Sine, 4096}},
    {"GL.Tan", {2.5, Tangent, 5793}},
    {"GL.Atan GL.Atan2 GL.Asin GL.Acos", {4096}},
};

/// The rows that differ for 16-bit floats.
constexpr Row kVulkanHalf[] = {
    {"GL.Exp GL.Exp2", {1, Exponential, 2}},
    {"GL.Log GL.Log2", {3, Absolute, 8}},
    {"GL.Sin GL.Cos", {0, Sine, 8}},
    {"GL.Tan", {2.5, Tangent, 12}},
    {"GL.Atan GL.Atan2", {5}},
    {"GL.Asin GL.Acos", {10}},
};

/// For 32-bit floats. The bounds for other widths are no larger.
constexpr Row kOpenCL[] = {
    {"FDiv", {2.5}},
    {"CL.mad", {0, SumOfTerms, 2}},
    {"CL.cbrt CL.degrees CL.log1p CL.radians CL.rsqrt", {2}},
    {"CL.exp CL.exp2 CL.exp10 CL.expm1 CL.log CL.log2 CL.log10 CL.sqrt", {3}},
    {"CL.acos CL.acosh CL.asin CL.asinh CL.cos CL.cosh CL.cospi CL.cross "
     "CL.hypot CL.sin CL.sincos CL.sinh CL.sinpi",
     {4}},
    {"CL.acospi CL.asinpi CL.atan CL.atanh CL.atanpi CL.tan CL.tanh", {5}},
    {"CL.atan2 CL.atan2pi CL.tanpi", {6}},
    {"CL.distance CL.length CL.normalize", {10.5}},
    {"CL.erf CL.erfc CL.pow CL.pown CL.powr CL.rootn CL.tgamma", {16}},
    {"CL.smoothstep", {0, Absolute, 84}},
    {"CL.mix", {0, Absolute, 8389}},
    {"CL.fast_distance CL.fast_length CL.fast_normalize", {8200}},
};

std::optional<ErrorBound> findBound(llvm::ArrayRef<Row> rows, StringRef name) {
  for (const Row &row : rows)
    if (llvm::is_contained(llvm::split(row.names, ' '), name))
      return row.bound;
  return std::nullopt;
}

} // namespace

std::optional<ErrorBound> vulkanErrorBound(StringRef name, unsigned width) {
  std::optional<ErrorBound> bound =
      width == 16 ? findBound(kVulkanHalf, name) : std::nullopt;
  if (!bound)
    bound = findBound(kVulkan, name);
  return bound ? bound : findBound(kCommon, name);
}

std::optional<ErrorBound> openclErrorBound(StringRef name, unsigned width) {
  if (width == 64 && (name == "FDiv" || name == "CL.sqrt"))
    return std::nullopt;
  if (name.starts_with("CL.half_"))
    return ErrorBound{8192};
  // OpenCL sets no bound for these. They get that of the half_ functions, also
  // where the result is near zero.
  if (name.starts_with("CL.native_") || name.starts_with("CL.lgamma"))
    return width == 32 ? ErrorBound{8192, Absolute, 8192}
                       : ErrorBound{16, Absolute, 16};
  if (name == "CL.mix" && width != 32)
    return ErrorBound{4, Absolute, 4};
  std::optional<ErrorBound> bound = findBound(kOpenCL, name);
  return bound ? bound : findBound(kCommon, name);
}

} // namespace spvflow::runtime
