//===- DebugPrintf.h - A shader's printed text, from Vulkan -----*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_DEBUGPRINTF_H
#define SPVFLOW_RUNTIME_DRIVERS_DEBUGPRINTF_H

#include "binary/Module.h"
#include "runtime/drivers/Drivers.h"

namespace spvflow::runtime {

bool callsDebugPrintf(const binary::Module &module);

/// Runs `request`, a launch of `module`, in a process of its own under
/// Khronos's validation layer, and returns what it prints.
llvm::Expected<std::string> collectDebugPrintf(const DriverDevice &device,
                                               DeviceOptions options,
                                               const binary::Module &module,
                                               runner::Request request);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DRIVERS_DEBUGPRINTF_H
