//===- Compare.cpp - Finds where two results differ -----------------------===//

#include "runtime/launch/Compare.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cmath>
#include <cstring>

namespace spvflow::runtime {

/// The default for both tolerances. It covers the error that a driver's math
/// functions and fused operations add up to in a short kernel.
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

bool areNear(ElementType type, uint64_t expected, uint64_t actual,
             const Tolerance &tolerance) {
  if (expected == actual || !isFloat(type))
    return expected == actual;
  auto [absolute, relative] = boundsFor(type, tolerance);
  double a = decodeFloat(type, expected), b = decodeFloat(type, actual);
  return std::isfinite(a) && std::isfinite(b)
             ? std::fabs(a - b) <= absolute + relative * std::fabs(a)
             : std::isnan(a) && std::isnan(b);
}

constexpr std::pair<Content, ElementType> kFloatContents[] = {
    {Content::F16, ElementType::F16},
    {Content::BF16, ElementType::BF16},
    {Content::F32, ElementType::F32},
    {Content::F64, ElementType::F64}};

Content contentOf(ElementType floatType) {
  for (auto [content, type] : kFloatContents)
    if (type == floatType)
      return content;
  return Content::Plain;
}

uint64_t readScalar(const Data &data, Scalar scalar) {
  uint64_t bits = 0;
  std::memcpy(&bits, &data.bytes[scalar.offset], infoOf(scalar.type).bytes);
  return bits;
}

void writeScalar(Data &data, Scalar scalar, uint64_t bits) {
  std::memcpy(&data.bytes[scalar.offset], &bits, infoOf(scalar.type).bytes);
}

/// The scalar that starts at `offset`. A byte of a mixed element stands alone.
static Scalar scalarAt(const Data &data, llvm::ArrayRef<Content> contents,
                       size_t offset) {
  Content content = contents.empty() ? Content::Plain : contents[offset];
  ElementType type = data.type;
  for (auto [floatContent, floatType] : kFloatContents)
    if (content == floatContent)
      type = floatType;
  size_t size = infoOf(type).bytes;
  bool isWhole =
      offset + size <= data.bytes.size() &&
      (content != Content::Plain || offset % size == 0) &&
      (contents.empty() || llvm::all_equal(contents.slice(offset, size)));
  return {offset, isWhole ? type : ElementType::U8};
}

static llvm::ArrayRef<Content> contentsOf(const Outcome &outcome,
                                          size_t input) {
  if (input >= outcome.contents.size() ||
      outcome.contents[input].size() < outcome.values[input].bytes.size())
    return {};
  return outcome.contents[input];
}

void forEachScalar(const Outcome &outcome, size_t input,
                   llvm::function_ref<void(Scalar)> visit) {
  const Data &data = outcome.values[input];
  llvm::ArrayRef<Content> contents = contentsOf(outcome, input);
  for (size_t offset = 0; offset < data.bytes.size();) {
    if (!contents.empty() && contents[offset] == Content::Padding) {
      ++offset;
      continue;
    }
    Scalar scalar = scalarAt(data, contents, offset);
    visit(scalar);
    offset += infoOf(scalar.type).bytes;
  }
}

/// One of the values of `expected`, with the scalars of `actual` that differ.
static Data withDifferences(const Outcome &expected, size_t input,
                            const Data &actual, const Tolerance &tolerance) {
  Data merged = expected.values[input];
  forEachScalar(expected, input, [&](Scalar scalar) {
    uint64_t bits = readScalar(actual, scalar);
    if (!areNear(scalar.type, readScalar(merged, scalar), bits, tolerance))
      writeScalar(merged, scalar, bits);
  });
  return merged;
}

/// The absolute error, which is infinite if one of the two is a NaN.
static long double errorOf(ElementType type, uint64_t expected,
                           uint64_t actual) {
  auto number = [&](uint64_t bits) -> long double {
    if (isFloat(type))
      return decodeFloat(type, bits);
    if (infoOf(type).kind == 'u')
      return bits;
    return llvm::SignExtend64(bits, 8 * infoOf(type).bytes);
  };
  long double error = std::fabs(number(actual) - number(expected));
  return std::isnan(error) ? INFINITY : error;
}

static std::string summarize(size_t differing, size_t count, size_t worst,
                             const std::string &error) {
  if (differing == 1)
    return llvm::formatv("; 1 of {0} elements differs, by {1}", count, error);
  return llvm::formatv(
      "; {0} of {1} elements differ, and the largest error is {2}, at element "
      "{3}",
      differing, count, error, worst);
}

std::optional<std::string> findDifference(const Data &expected,
                                          const Data &actual,
                                          const Tolerance &tolerance) {
  ElementType type = expected.type;
  if (!interchangeable(type, actual.type) ||
      expected.bytes.size() > actual.bytes.size())
    return "it is " + formatType(actual) + ", expected " + formatType(expected);
  std::string first;
  size_t differing = 0, count = elementCount(expected), worst = 0;
  long double largest = 0;
  for (size_t index = 0; index < count; ++index) {
    uint64_t wanted = elementAt(expected, index);
    uint64_t found = elementAt(actual, index);
    if (areNear(type, wanted, found, tolerance))
      continue;
    if (differing++ == 0)
      first = llvm::formatv("element {0} is {1}, expected {2}", index,
                            formatElement(type, found),
                            formatElement(type, wanted));
    if (long double error = errorOf(type, wanted, found); error > largest) {
      largest = error;
      worst = index;
    }
  }
  if (!differing)
    return std::nullopt;
  if (!isFloat(type))
    return first + summarize(differing, count, worst,
                             std::to_string(static_cast<uint64_t>(largest)));
  auto [absolute, relative] = boundsFor(type, tolerance);
  return llvm::formatv(
      "{0} (--atol {1} --rtol {2}){3}", first, spell(absolute), spell(relative),
      summarize(differing, count, worst,
                llvm::to_string(llvm::format("%Lg", largest))));
}

std::optional<std::string> findDifference(const Outcome &expected,
                                          const Outcome &actual,
                                          const Tolerance &tolerance) {
  if (expected.values.size() != actual.values.size())
    return "only one of them has a result";
  for (auto [index, wanted, found] :
       llvm::enumerate(expected.values, actual.values)) {
    std::optional<std::string> difference =
        findDifference(wanted, found, tolerance);
    if (difference && !contentsOf(expected, index).empty() &&
        wanted.bytes.size() == found.bytes.size())
      difference = findDifference(
          wanted, withDifferences(expected, index, found, tolerance),
          tolerance);
    if (difference)
      return llvm::formatv("input {0}: {1}", index, *difference);
  }
  return std::nullopt;
}

} // namespace spvflow::runtime
