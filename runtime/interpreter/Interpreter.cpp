//===- Interpreter.cpp - Executes the SPIR-V dialect ----------------------===//

#include "runtime/interpreter/Dispatch.h"
#include "runtime/launch/Bindings.h"

namespace spvflow::runtime {

Outcome interpret(mlir::spirv::ModuleOp module, const Launch &launch,
                  const InterpreterOptions &options) {
  InterpreterOptions amended = options;
  amended.detectRaces |= launch.detectRaces;
  if (launch.subgroupSize)
    amended.subgroupSize = launch.subgroupSize;
  if (!launch.bindings.empty())
    return runBound(
        signatureOf(module, launch), launch, interpreter::kDeviceName,
        [&](const Launch &bound) { return interpret(module, bound, amended); });
  interpreter::Executable executable(module, launch, amended);
  if (llvm::Error error = executable.readEntryPoint())
    return outcomeOf(std::move(error), interpreter::kDeviceName);
  if (llvm::Error error = checkLaunch(executable.signature, launch))
    return outcomeOf(std::move(error), interpreter::kDeviceName);
  return interpreter::Dispatch(executable).run();
}

} // namespace spvflow::runtime
