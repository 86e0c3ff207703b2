//===- Dispatch.h - One launch of the interpreter ---------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_DISPATCH_H
#define SPVFLOW_RUNTIME_INTERPRETER_DISPATCH_H

#include "runtime/interpreter/Executable.h"

#include "llvm/ADT/MapVector.h"

namespace spvflow::interpreter {

class Workgroup;

constexpr const char *kDeviceName = "interpreter";

/// What workgroups report besides their stores. Logs are joined in the order of
/// the workgroups, whichever threads ran those.
struct Log {
  bool empty() const { return warnings.empty() && !caveat && printed.empty(); }
  void append(Log later);
  /// Drops what would take `printed` over its limit.
  void print(llvm::StringRef text);

  llvm::MapVector<mlir::Operation *, runtime::Warning> warnings;
  /// See Outcome::caveat.
  const char *caveat = nullptr;
  std::string printed;
};

/// What all the workgroups of a launch share.
class Dispatch {
public:
  /// The executable's entry point has been read.
  explicit Dispatch(Executable &executable);

  /// Runs the launch, which must fit the entry point.
  runtime::Outcome run();

  /// The id of the workgroup that is number `turn` in the launch's order.
  runtime::Extent groupIdOf(uint64_t turn) const;
  void reportProgress(uint64_t groupsDone) const;

  Executable &executable;
  const runtime::InterpreterOptions &options;
  const runtime::Extent groupSize;
  const uint32_t groupInvocations;
  const uint64_t groupCount;
  const uint32_t subgroupSize;
  /// The lanes in a register: the subgroup size, unless the group is smaller.
  const unsigned width;

  Function *entry = nullptr;
  /// The cells of all the entry point's parameters.
  llvm::SmallVector<Cell> arguments;
  /// Those with Sharing::Launch, by number; null until one is needed.
  std::vector<std::unique_ptr<Object>> objects;

private:
  void checkLimits(Workgroup &workgroup) const;
  void createInputs();
  void readArguments();
  void runGroups(Workgroup &workgroup);
  runtime::Outcome collectResults();
};

/// The coordinates of item `index` of `extent`, x varying fastest.
runtime::Extent coordinatesOf(uint64_t index, runtime::Extent extent);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_DISPATCH_H
