//===- Availability.h - What enables a part of SPIR-V -----------*- C++ -*-===//
//
// The versions, capabilities and extensions that the grammar of SPIRV-Headers
// gives for each instruction and enumerant.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_BINARY_AVAILABILITY_H
#define SPVFLOW_BINARY_AVAILABILITY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace spvflow::binary {

struct Availability {
  /// The N of the first version 1.N that has it without an extension.
  std::optional<unsigned> minorVersion = 0;
  /// Any one of these enables it. For a capability, those that it implies.
  llvm::SmallVector<uint32_t, 4> capabilities;
  /// Any one of these brings it to the versions that lack it.
  llvm::SmallVector<llvm::StringRef, 2> extensions;
  /// The N of the last version 1.N that has it, if it was removed.
  std::optional<unsigned> lastMinorVersion;
};

/// The `kind` of core instructions, and of those of GLSL.std.450.
constexpr llvm::StringLiteral kCoreOpcodes = "Op", kGlslOpcodes = "GLSL";

/// `kind` is one of the above or an enumeration, such as "BuiltIn". What the
/// grammar lacks counts as always available.
Availability availabilityOf(llvm::StringRef kind, uint32_t number);

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_AVAILABILITY_H
