//===- Capabilities.h - What a capability brings with it --------*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_CAPABILITIES_H
#define SPVFLOW_DIALECT_CAPABILITIES_H

#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"

namespace spvflow::dialect {

/// Calls `visit` with the number of a declared capability, and with that of
/// each one that the dialect knows it to imply.
template <typename Visit>
void forEachEnabledCapability(uint32_t declared, Visit visit) {
  visit(declared);
  if (auto known = mlir::spirv::symbolizeCapability(declared))
    for (auto implied : mlir::spirv::getRecursiveImpliedCapabilities(*known))
      visit(static_cast<uint32_t>(implied));
}

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_CAPABILITIES_H
