//===- Availability.cpp - What enables a part of SPIR-V -------------------===//

#include "binary/Availability.h"

#include "binary/Grammar.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spvflow::binary {
namespace {
struct AvailabilityRow {
  StringLiteral kind;
  uint32_t number;
  /// Each is negative if there is no such version.
  int minorVersion, lastMinorVersion;
  /// Names, separated by spaces.
  StringLiteral capabilities, extensions;
};

// Defines kAvailability, sorted by kind and number.
#include "binary/Availability.inc"
} // namespace

Availability availabilityOf(StringRef kind, uint32_t number) {
  const AvailabilityRow *row =
      partition_point(kAvailability, [&](const AvailabilityRow &each) {
        return each.kind != kind ? each.kind < kind : each.number < number;
      });
  Availability result;
  if (row == std::end(kAvailability) || row->kind != kind ||
      row->number != number)
    return result;
  result.minorVersion = row->minorVersion < 0
                            ? std::nullopt
                            : std::optional<unsigned>(row->minorVersion);
  if (row->lastMinorVersion >= 0)
    result.lastMinorVersion = row->lastMinorVersion;
  SplitString(row->extensions, result.extensions);
  SmallVector<StringRef> names;
  SplitString(row->capabilities, names);
  for (StringRef name : names)
    if (const Enumerant *capability = findEnumKind("Capability")->find(name))
      result.capabilities.push_back(capability->value);
  return result;
}

} // namespace spvflow::binary
