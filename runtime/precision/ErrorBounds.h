//===- ErrorBounds.h - The error allowed in an instruction ------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_PRECISION_ERRORBOUNDS_H
#define SPVFLOW_RUNTIME_PRECISION_ERRORBOUNDS_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace spvflow::runtime {

/// The result `r` of an instruction may be off by `ulps` units in its last
/// place, and by an amount that `formula` gives. There, `x` is the first
/// operand, `y` the second, and `u` the machine epsilon.
struct ErrorBound {
  enum Formula : uint8_t {
    /// factor * u
    Absolute,
    /// factor * u * |r|, but nothing where the result is exact.
    RoundedSum,
    RoundedProduct,
    /// factor * u * the instruction's result for the operands' magnitudes.
    SumOfTerms,
    /// factor * u * |r| * |x|
    Exponential,
    /// factor * u * (1 + |r|) * (2 + |x|), for a sum of two exponentials.
    Hyperbolic,
    /// factor * u * the sum of the two ends' magnitudes * (1 + |weight|)
    Blend,
    /// factor * u * |r| * (|y| + |log r|)
    Power,
    /// factor * u * max(1, |x| / pi). Vulkan sets no bound beyond pi.
    Sine,
    /// That, times 1 + r * r.
    Tangent,
    /// factor * u * |x|, plus |y| if the quotient is that close to an integer.
    Remainder,
  };

  double ulps = 0;
  Formula formula = Absolute;
  double factor = 0;
};

/// The bound of Vulkan or OpenCL for an instruction, named as its op is after
/// the dialect's prefix: "FDiv", "GL.Asin". Nothing if the result is
/// determined. `width` is 16 for relaxed precision.
std::optional<ErrorBound> vulkanErrorBound(llvm::StringRef name,
                                           unsigned width);
std::optional<ErrorBound> openclErrorBound(llvm::StringRef name,
                                           unsigned width);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_PRECISION_ERRORBOUNDS_H
