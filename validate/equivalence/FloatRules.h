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

private:
  const Declarations &declarations;
  Latitude base;
  bool isDefaultRounding;
  bool inexact = false, fastMath = false, fused = false;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_FLOATRULES_H
