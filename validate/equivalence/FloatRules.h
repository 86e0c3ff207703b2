//===- FloatRules.h - What a module lets floats do --------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_FLOATRULES_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_FLOATRULES_H

#include "validate/equivalence/Subject.h"

namespace spvflow::equivalence {

/// How far an implementation may depart from IEEE 754 in one instruction.
enum class Latitude : uint8_t {
  None,
  /// A product and a sum may be fused, as in OpenCL without ContractionOff.
  Contraction,
  /// Reassociation, contraction and reciprocals are allowed, and NaN, infinity
  /// and the sign of zero need not be kept. This is the default in Vulkan.
  Fast,
};

class FloatRules {
public:
  explicit FloatRules(const Routine &routine);

  /// For an arithmetic instruction of the entry point.
  Latitude latitudeOf(const Instruction &inst) const;
  /// Whether the entry point rounds to nearest and keeps subnormal numbers.
  bool hasDefaultRounding() const { return isDefaultRounding; }
  /// Whether some float arithmetic of the entry point is allowed to give other
  /// bits than the interpreter's.
  bool isInexact() const { return inexact; }
  /// Whether some instruction has Latitude::Fast, or any FPFastMathMode.
  bool hasFastMath() const { return fastMath; }
  bool hasFusedOperations() const { return fused; }
  bool isFastEverywhere() const { return least == Latitude::Fast; }
  bool mayContractEverywhere() const { return least != Latitude::None; }

  /// Whether no instruction of `other` has a freedom that one of these lacks.
  bool allowsAllOf(const FloatRules &other) const {
    return isFastEverywhere() || (!other.hasFlags && other.most <= least);
  }
  /// A number that is the same for instructions under the same rules. It is
  /// zero for one that has a shader's default, or that has no rounding to do.
  uint64_t rulesOf(const Instruction &inst) const;

private:
  const Declarations &declarations;
  Latitude base, least, most = Latitude::None;
  bool isDefaultRounding;
  bool inexact = false, fastMath = false, fused = false, hasFlags = false;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_FLOATRULES_H
