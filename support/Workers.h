//===- Workers.h - Jobs in processes that may crash or hang -----*- C++ -*-===//

#ifndef SPVFLOW_SUPPORT_WORKERS_H
#define SPVFLOW_SUPPORT_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <functional>
#include <string>

namespace spvflow {

struct JobOutcome {
  enum Kind : uint8_t { Finished, Crashed, TimedOut };
  Kind kind;
  /// What a finished job returned, or how a crashed one's process ended.
  std::string text;
  /// What the job last stored in its `progress`.
  unsigned progress;
  std::chrono::duration<double> elapsed;
};

struct WorkerOptions {
  unsigned processes = 1;
  /// For each job, by the wall clock; zero for none.
  std::chrono::duration<double> timeLimit{0};
  /// Gives the workers a TMPDIR that is removed at the end, since one that is
  /// killed cannot remove its own files.
  bool hasTemporaryFiles = false;
  /// Keeps the caller's handlers for interrupts, which otherwise end the
  /// process.
  bool leavesInterrupts = false;
  /// Asked whenever a job ends or a signal arrives. Once it is true, the jobs
  /// that have not ended are dropped.
  std::function<bool()> isCancelled;
};

/// Runs jobs 0 to `count` - 1 in forked workers, and calls `finish` in this
/// process as each one ends. A worker takes job after job, and is replaced if
/// it dies. Whatever a worker started ends with it, on an interrupt too.
///
/// Fails only if no worker can be started. No other thread may be running.
llvm::Error runInWorkers(
    size_t count, const WorkerOptions &options,
    llvm::function_ref<std::string(size_t job, volatile unsigned &progress)>
        work,
    llvm::function_ref<void(size_t job, JobOutcome)> finish);

} // namespace spvflow

#endif // SPVFLOW_SUPPORT_WORKERS_H
