//===- Interpreter.h - Executes the SPIR-V dialect --------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_H
#define SPVFLOW_RUNTIME_INTERPRETER_H

#include "spvflow/runtime/Launch.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::runtime {

/// An op that the traced invocation has executed.
struct TraceEvent {
  mlir::Operation *op;
  /// As in Outcome::location.
  std::string location;
  /// The op's result, what a store writes, or what a branch chooses by. Empty
  /// if the op has none of these.
  std::string value;
};

/// Bytes that an op has written to one of the launch's buffers.
struct StoreEvent {
  mlir::Operation *op;
  size_t input;
  uint64_t offset;
  llvm::ArrayRef<uint8_t> bytes;
};

/// Watches a launch. It is called on the thread that calls `interpret`.
class InterpreterObserver {
public:
  virtual ~InterpreterObserver() = default;

  /// Called between workgroups. The count starts again from a lower number if
  /// workgroups that ran on threads turn out to depend on each other.
  virtual void onProgress(uint64_t /*groupsDone*/, uint64_t /*groups*/) {}
  /// See InterpreterOptions::tracedInvocation.
  virtual void onOp(const TraceEvent &) {}
  /// See InterpreterOptions::reportStores.
  virtual void onStore(const StoreEvent &) {}
};

struct InterpreterOptions {
  /// The budget for the whole grid. A step is about one scalar operation of one
  /// invocation, or a simple one of eight. Zero gives each workgroup a budget
  /// of its own, which an endless loop uses up in about a second.
  uint64_t maxSteps = 0;
  /// A power of two up to 128, used unless the module requires a size.
  uint32_t subgroupSize = 32;
  /// Runs the last invocation first. A result that changes with this depends on
  /// a data race or on the order of atomics.
  bool reverseOrder = false;
  /// Makes a data race a fault.
  bool detectRaces = false;
  /// The most threads to run workgroups on; zero means one for each core. The
  /// outcome does not depend on it. Race detection, tracing and `reportStores`
  /// use one thread.
  unsigned threads = 1;
  InterpreterObserver *observer = nullptr;
  /// The global id of the invocation whose ops the observer is told of.
  std::optional<Extent> tracedInvocation;
  /// Tells the observer of each store to a buffer, atomic ones included.
  bool reportStores = false;
};

/// Runs a compute entry point of `module`, which must verify and is not
/// changed. Only a malformed raw op or decoration is reported as a diagnostic.
Outcome interpret(mlir::spirv::ModuleOp module, const Launch &launch,
                  const InterpreterOptions &options = {});

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_INTERPRETER_H
