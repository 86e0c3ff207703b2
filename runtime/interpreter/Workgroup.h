//===- Workgroup.h - Runs workgroups, one at a time -------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_WORKGROUP_H
#define SPVFLOW_RUNTIME_INTERPRETER_WORKGROUP_H

#include "runtime/interpreter/Dispatch.h"
#include "runtime/interpreter/Subgroup.h"

#include <atomic>

namespace spvflow::interpreter {

class RaceDetector;
struct Worker;

/// The state of the workgroup that one thread is running. It serves for any
/// number of them in turn, and keeps its memory in between.
class Workgroup {
public:
  Workgroup(Dispatch &dispatch, uint64_t memoryLimit);
  ~Workgroup();

  /// Runs the workgroup that is number `turn` in the launch's order.
  void run(uint64_t turn);

  bool hasStopped() const { return stopped; }
  /// Ends the launch, unless it has ended already.
  void stop(runtime::Status status, llvm::StringRef rule, mlir::Operation *op,
            const llvm::Twine &message, mlir::Operation *related = nullptr);
  /// A fault that the undefined value from `origin` causes. While races are
  /// detected the workgroup goes on, in case one explains the value.
  void stopOnUndefined(uint32_t invocation, mlir::Operation *op,
                       uint32_t origin, const llvm::Twine &message);
  /// Stops a speculation, which has no use for a message.
  void abandon() { stopped = true; }
  /// " (invocation 1,0,0 of group 0,0,0)", or nothing if there is only one.
  std::string attribution(uint32_t invocation) const;

  /// Spends steps. Returns whether the launch goes on.
  bool charge(uint64_t steps, mlir::Operation *op) {
    stepsUsed += steps;
    if (stepsUsed > stepLimit.load(std::memory_order_relaxed))
      exhaustBudget(op);
    return !stopped;
  }
  void exhaustBudget(mlir::Operation *op);
  /// Counts memory against the limit. Returns whether the launch goes on.
  bool reserve(uint64_t bytes, mlir::Operation *op);
  void release(uint64_t bytes) { memoryUsed -= bytes; }

  /// The object with this number that invocations share; null if making it ends
  /// the launch.
  Object *sharedObject(uint32_t number);
  /// Gives `object` the contents that global variable `number` starts with.
  bool initialize(Object &object, uint32_t number, unsigned lanes);

  Dispatch &dispatch;
  runtime::Extent id = {};
  Log log;
  /// Why the launch has ended.
  runtime::Outcome failure;

  /// In all the workgroups so far.
  uint64_t stepsUsed = 0;
  /// What `stepsUsed` may reach. Another thread sets it to zero to stop this
  /// one.
  std::atomic<uint64_t> stepLimit;

  /// Null unless races are detected.
  std::unique_ptr<RaceDetector> races;
  /// Null unless workgroups run on several threads.
  Worker *worker = nullptr;

private:
  /// Resumes each subgroup. Returns the first that then waits, if any does.
  Subgroup *runRound(bool isFirst);
  void runCollective(Subgroup &leader);
  bool checkConverged(const Subgroup &leader);

  /// By SubgroupId; null for one that has finished or not yet started.
  llvm::SmallVector<std::unique_ptr<Subgroup>> subgroups;
  /// Those that are free to be started again.
  llvm::SmallVector<std::unique_ptr<Subgroup>> idle;
  /// Workgroup memory by object number. Its address is zero until this
  /// workgroup uses it.
  std::vector<std::unique_ptr<Object>> objects;

  uint64_t memoryLimit;
  uint64_t memoryUsed = 0;
  bool stopped = false;
  /// Whether `failure` holds what stopOnUndefined has put off.
  bool hasDeferredFault = false;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_WORKGROUP_H
