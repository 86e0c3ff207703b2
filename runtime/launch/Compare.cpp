//===- Compare.cpp - Finds where two results differ -----------------------===//

#include "runtime/launch/Compare.h"

#include <cmath>
#include <cstring>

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

static std::pair<double, double> boundsFor(ElementType type,
                                           const Tolerance &tolerance) {
  return {tolerance.absolute.value_or(defaultTolerance(type)),
          tolerance.relative.value_or(defaultTolerance(type))};
}

static bool areNear(ElementType type, uint64_t due, uint64_t got,
                    const Tolerance &tolerance) {
  auto [absolute, relative] = boundsFor(type, tolerance);
  double a = decodeFloat(type, due), b = decodeFloat(type, got);
  return std::isfinite(a) && std::isfinite(b)
             ? std::fabs(a - b) <= absolute + relative * std::fabs(a)
             : std::isnan(a) && std::isnan(b);
}

constexpr int kContentToType =
    static_cast<int>(ElementType::F16) - static_cast<int>(Content::F16);

Content contentOf(ElementType floatType) {
  return static_cast<Content>(static_cast<int>(floatType) - kContentToType);
}

/// `actual`, with the bytes of `expected` wherever a difference is allowed.
static Data excuse(const Data &expected, llvm::ArrayRef<Content> contents,
                   Data actual, const Tolerance &tolerance) {
  contents = contents.take_front(actual.bytes.size());
  for (size_t at = 0, size = 1; at < contents.size();
       at += std::exchange(size, 1)) {
    bool isAllowed = contents[at] == Content::Padding;
    if (contents[at] > Content::Padding) {
      auto type = static_cast<ElementType>(static_cast<int>(contents[at]) +
                                           kContentToType);
      llvm::ArrayRef<Content> run =
          contents.drop_front(at).take_front(infoOf(type).bytes);
      if (run.size() != infoOf(type).bytes || !llvm::all_equal(run))
        continue;
      uint64_t due = 0, got = 0;
      size = run.size();
      std::memcpy(&due, &expected.bytes[at], size);
      std::memcpy(&got, &actual.bytes[at], size);
      isAllowed = areNear(type, due, got, tolerance);
    }
    if (isAllowed)
      std::memcpy(&actual.bytes[at], &expected.bytes[at], size);
  }
  return actual;
}

std::optional<std::string> findDifference(const Data &expected,
                                          const Data &actual,
                                          const Tolerance &tolerance) {
  ElementType type = expected.type;
  if (!interchangeable(type, actual.type) ||
      expected.bytes.size() > actual.bytes.size())
    return "it is " + formatType(actual) + ", expected " + formatType(expected);
  for (size_t index = 0, end = elementCount(expected); index < end; ++index) {
    uint64_t due = elementAt(expected, index), got = elementAt(actual, index);
    if (due == got)
      continue;
    std::string allowance;
    if (isFloat(type)) {
      if (areNear(type, due, got, tolerance))
        continue;
      auto [absolute, relative] = boundsFor(type, tolerance);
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
  for (auto [index, due, got] :
       llvm::enumerate(expected.values, actual.values)) {
    std::optional<std::string> difference = findDifference(due, got, tolerance);
    if (difference && index < expected.contents.size())
      difference = findDifference(
          due, excuse(due, expected.contents[index], got, tolerance),
          tolerance);
    if (difference)
      return llvm::formatv("input {0}: {1}", index, *difference);
  }
  return std::nullopt;
}

} // namespace spvflow::runtime
