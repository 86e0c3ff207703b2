//===- Compare.cpp - Finds where two results differ -----------------------===//

#include "spvflow/runtime/Compare.h"

#include <cmath>

namespace spvflow::runtime {

/// Both tolerances: room for the error that drivers' math functions and fused
/// operations add up to in a short kernel.
static double defaultTolerance(ElementType type) {
  switch (type) {
  case ElementType::BF16:
    return 2e-2;
  case ElementType::F16:
    return 4e-3;
  case ElementType::F32:
    return 1e-5;
  default:
    return 1e-12;
  }
}

static std::string spell(double number) {
  return formatElement(ElementType::F64, encodeFloat(ElementType::F64, number));
}

std::optional<std::string> findDifference(const Data &expected,
                                          const Data &actual,
                                          const Tolerance &tolerance) {
  ElementType type = expected.type;
  if (!interchangeable(type, actual.type) ||
      expected.bytes.size() > actual.bytes.size())
    return "it is " + formatType(actual) + ", expected " + formatType(expected);
  double absolute = tolerance.absolute.value_or(defaultTolerance(type));
  double relative = tolerance.relative.value_or(defaultTolerance(type));
  for (size_t index = 0, end = elementCount(expected); index < end; ++index) {
    uint64_t due = elementAt(expected, index), got = elementAt(actual, index);
    if (due == got)
      continue;
    std::string allowance;
    if (isFloat(type)) {
      double a = decodeFloat(type, due), b = decodeFloat(type, got);
      if (std::isfinite(a) && std::isfinite(b)
              ? std::fabs(a - b) <= absolute + relative * std::fabs(a)
              : std::isnan(a) && std::isnan(b))
        continue;
      allowance = llvm::formatv(" (--atol {0} --rtol {1})", spell(absolute),
                                spell(relative));
    }
    return llvm::formatv("element {0} is {1}, expected {2}{3}", index,
                         formatElement(type, got), formatElement(type, due),
                         allowance);
  }
  return std::nullopt;
}

std::optional<std::string> findDifference(const Outcome &expected,
                                          const Outcome &actual,
                                          const Tolerance &tolerance) {
  if (expected.values.size() != actual.values.size())
    return "only one of them has a result";
  for (auto [index, due, got] : llvm::enumerate(expected.values, actual.values))
    if (auto difference = findDifference(due, got, tolerance))
      return llvm::formatv("input {0}: {1}", index, *difference);
  return std::nullopt;
}

} // namespace spvflow::runtime
