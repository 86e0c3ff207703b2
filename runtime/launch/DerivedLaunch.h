//===- DerivedLaunch.h - Launches for a file that states none ---*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_DERIVEDLAUNCH_H
#define SPVFLOW_RUNTIME_LAUNCH_DERIVEDLAUNCH_H

#include "runtime/launch/HostLaunches.h"
#include "spvflow/runtime/Interpreter.h"

namespace spvflow::runtime {

/// Seeded launches for each compute entry point. Only those are kept that the
/// interpreter runs to the end within a small budget, so a driver is never
/// given one that leaves its buffers or hangs. Without any, says why.
///
/// `quick` makes do with one small launch each, whose result may depend on the
/// interpreter's order of invocations. The sizes of `hostLaunches` are tried
/// first.
llvm::Expected<std::vector<StoredLaunch>>
deriveLaunches(mlir::spirv::ModuleOp module, bool quick,
               llvm::ArrayRef<HostLaunch> hostLaunches = {});

/// Whether `outcome`, the interpreter's, might be another if the invocations
/// ran in another order.
bool dependsOnOrder(mlir::spirv::ModuleOp module, const TestCase &testCase,
                    InterpreterOptions options, const Outcome &outcome);

constexpr const char *kDependsOnOrder =
    "the result depends on the order of the invocations";

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_DERIVEDLAUNCH_H
