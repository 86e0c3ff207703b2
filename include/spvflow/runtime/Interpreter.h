//===- Interpreter.h - Executes the SPIR-V dialect --------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_H
#define SPVFLOW_RUNTIME_INTERPRETER_H

#include "spvflow/runtime/Launch.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::runtime {

struct InterpreterOptions {
  /// For the whole grid. An op costs about one step for each scalar it handles.
  uint64_t maxSteps = 50'000'000;
  /// A power of two up to 128, used unless the module requires a size.
  uint32_t subgroupSize = 32;
  /// Runs the last invocation first. A result that changes with this depends on
  /// a data race or on the order of atomics.
  bool reverseOrder = false;
  /// Makes it a fault to load, other than atomically, what another invocation
  /// has stored with no barrier in between.
  bool detectRaces = false;
};

/// Runs a compute entry point of `module`, which must verify and is not
/// changed. Only a malformed raw op or decoration is reported as a diagnostic.
Outcome interpret(mlir::spirv::ModuleOp module, const Launch &launch,
                  const InterpreterOptions &options = {});

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_INTERPRETER_H
