//===- DerivedLaunch.h - Launches for a file that states none ---*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DERIVEDLAUNCH_H
#define SPVFLOW_RUNTIME_DERIVEDLAUNCH_H

#include "spvflow/runtime/Interpreter.h"
#include "spvflow/runtime/Trial.h"

namespace spvflow::runtime {

/// Seeded launches for each compute entry point. Only those are kept that the
/// interpreter runs to the end within a small budget, so a driver is never
/// given one that leaves its buffers or hangs. Without any, says why.
llvm::Expected<std::vector<StoredLaunch>>
deriveLaunches(mlir::spirv::ModuleOp module);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DERIVEDLAUNCH_H
