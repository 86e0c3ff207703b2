//===- Capabilities.h - What a module's capabilities enable -----*- C++ -*-===//

#ifndef SPVFLOW_BINARY_CAPABILITIES_H
#define SPVFLOW_BINARY_CAPABILITIES_H

#include "llvm/ADT/DenseSet.h"

#include <spirv/unified1/spirv.hpp11>

namespace spvflow::binary {

/// The capabilities that a module declares, and all that those imply.
class Capabilities {
public:
  void declare(uint32_t capability);
  bool has(spv::Capability capability) const {
    return enabled.contains(static_cast<uint32_t>(capability));
  }
  /// Whether the module is a shader, whose control flow must be structured.
  bool isShader() const { return has(spv::Capability::Shader); }

private:
  /// The keys are wide, so that no word is one that the set reserves.
  llvm::SmallDenseSet<uint64_t, 16> enabled;
};

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_CAPABILITIES_H
