//===- Numbers.h - Scalars as doubles, and back -----------------*- C++ -*-===//
//
// A double holds every value of every float type exactly. Normal numbers of 16
// bits are converted here because APFloat takes twenty times as long.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_OPS_NUMBERS_H
#define SPVFLOW_RUNTIME_INTERPRETER_OPS_NUMBERS_H

#include "runtime/interpreter/Lanes.h"
#include "runtime/interpreter/Types.h"
#include "runtime/launch/Data.h"

#include <cmath>

namespace spvflow::interpreter {

/// A float of 16 bits with this many bits of fraction.
template <unsigned fractionBits>
struct NarrowFloat {
  static constexpr unsigned kShift = 52 - fractionBits;
  static constexpr uint64_t kBias = (1 << (14 - fractionBits)) - 1;
  /// The difference between the biases, in the place of a double's exponent.
  static constexpr uint64_t kRebias = (1023 - kBias) << 52;
  static constexpr uint64_t kLeastNormal = 1 << fractionBits;
  static constexpr uint64_t kInfinity = (2 * kBias + 1) << fractionBits;

  static double decode(runtime::ElementType format, uint64_t bits) {
    uint64_t magnitude = bits & 0x7fff, sign = bits >> 15 << 63;
    if (magnitude == 0)
      return std::bit_cast<double>(sign);
    if (magnitude < kLeastNormal || magnitude >= kInfinity)
      return runtime::decodeFloat(format, bits);
    return std::bit_cast<double>(sign | ((magnitude << kShift) + kRebias));
  }

  static uint64_t encode(runtime::ElementType format, double value) {
    auto bits = std::bit_cast<uint64_t>(value);
    uint64_t sign = bits >> 63 << 15, wide = (bits & INT64_MAX) - kRebias;
    if (value == 0)
      return sign;
    if (wide >> kShift < kLeastNormal || wide >> kShift >= kInfinity)
      return runtime::encodeFloat(format, value);
    // Rounds to nearest, and a tie to even.
    uint64_t half = uint64_t{1} << (kShift - 1);
    return sign | (wide + half - 1 + (wide >> kShift & 1)) >> kShift;
  }
};

inline double toDouble(runtime::ElementType format, uint64_t bits) {
  switch (format) {
  case runtime::ElementType::F32:
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  case runtime::ElementType::F16:
    return NarrowFloat<10>::decode(format, bits);
  case runtime::ElementType::BF16:
    return NarrowFloat<7>::decode(format, bits);
  default:
    return runtime::decodeFloat(format, bits);
  }
}

inline uint64_t fromDouble(runtime::ElementType format, double value) {
  switch (format) {
  case runtime::ElementType::F32:
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  case runtime::ElementType::F16:
    return NarrowFloat<10>::encode(format, value);
  case runtime::ElementType::BF16:
    return NarrowFloat<7>::encode(format, value);
  default:
    return runtime::encodeFloat(format, value);
  }
}

/// The meaning of an FPRoundingMode.
inline llvm::RoundingMode roundingModeOf(uint32_t word) {
  using enum llvm::RoundingMode;
  constexpr llvm::RoundingMode kModes[] = {NearestTiesToEven, TowardZero,
                                           TowardPositive, TowardNegative};
  return kModes[word % std::size(kModes)];
}

/// A float or a signed integer as a double.
inline double numberOf(const Type &scalar, Cell cell) {
  if (scalar.kind == Type::Float)
    return toDouble(scalar.format, cell.bits);
  return static_cast<double>(
      llvm::SignExtend64(cell.bits, std::max(scalar.width, 1U)));
}

/// `value` as a float, an integer or a Boolean.
inline Cell cellOf(const Type &scalar, double value) {
  if (scalar.kind == Type::Float)
    return {fromDouble(scalar.format, value)};
  // Only exponents and truth values come this way.
  auto integer = std::fabs(value) < 0x1p31 ? static_cast<int64_t>(value) : 0;
  return {integer & llvm::maskTrailingOnes<uint64_t>(scalar.width)};
}

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_OPS_NUMBERS_H
