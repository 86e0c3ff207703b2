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
};

/// Nothing if `actual` starts with the elements of `expected`; or else a phrase
/// such as "element 3 is 20, expected 10". Integers must match exactly.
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
