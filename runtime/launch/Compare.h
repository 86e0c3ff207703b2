//===- Compare.h - Finds where two results differ ---------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_COMPARE_H
#define SPVFLOW_RUNTIME_LAUNCH_COMPARE_H

#include "runtime/launch/Data.h"

namespace spvflow::runtime {

/// Floats match where |actual - expected| <= absolute + relative * |expected|.
/// NaN matches NaN. What is not set has a default for each type.
struct Tolerance {
  std::optional<double> absolute;
  std::optional<double> relative;

  bool isDefault() const { return !absolute && !relative; }
};

/// Whether two scalars, given as bits, match. Integers must be equal.
bool areNear(ElementType type, uint64_t expected, uint64_t actual,
             const Tolerance &tolerance);

struct Scalar {
  /// In bytes, from the start of its buffer.
  size_t offset;
  ElementType type;
};
uint64_t readScalar(const Data &data, Scalar scalar);
void writeScalar(Data &data, Scalar scalar, uint64_t bits);

/// Visits the scalars of one of the interpreter's values. A float that was
/// stored in a buffer of another type counts as a float, and padding is
/// skipped.
void forEachScalar(const Outcome &outcome, size_t input,
                   llvm::function_ref<void(Scalar)> visit);

/// Nothing if `actual` starts with the elements of `expected`; or else a phrase
/// such as "element 3 is 20, expected 10; 1 of 4 elements differs, by 10".
/// Integers must match exactly.
std::optional<std::string> findDifference(const Data &expected,
                                          const Data &actual,
                                          const Tolerance &tolerance);

Content contentOf(ElementType floatType);

/// The same for all the values of an outcome: "input 1: element 3 is ...". The
/// `contents` of `expected` excuse padding, and floats that are near enough.
std::optional<std::string> findDifference(const Outcome &expected,
                                          const Outcome &actual,
                                          const Tolerance &tolerance);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_COMPARE_H
