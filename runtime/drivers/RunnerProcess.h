//===- RunnerProcess.h - The child process that holds a driver --*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNERPROCESS_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNERPROCESS_H

#include "runtime/drivers/Drivers.h"

#include <sys/types.h>

namespace spvflow::runtime {

std::string runnerPath(const DeviceOptions &options);

class RunnerProcess {
public:
  static llvm::Expected<std::unique_ptr<RunnerProcess>>
  start(const DriverSetup &setup, const DeviceOptions &options,
        runner::Greeting &greeting);

  RunnerProcess(const RunnerProcess &) = delete;
  RunnerProcess &operator=(const RunnerProcess &) = delete;
  ~RunnerProcess();

  /// Lets the runner release its handles and exit.
  llvm::Error finish();

  /// A crash or a hang is a LaunchError, after which the process is gone.
  llvm::Expected<runner::Reply> exchange(runner::Request &request);

private:
  explicit RunnerProcess(std::chrono::milliseconds timeLimit)
      : timeLimit(timeLimit) {}

  llvm::Error spawn(const DriverSetup &setup, const DeviceOptions &options);
  void startClock();
  /// Waits for the exit, kills if it does not come, and returns the status.
  int reap(std::chrono::milliseconds patience);
  llvm::Error explainSilence();
  llvm::Error explainEnd(int status, bool hung);

  std::chrono::milliseconds timeLimit;
  pid_t pid = 0;
  runner::Channel channel{-1};
  /// A file with what the driver has printed during this request, or -1.
  int output = -1;
};

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNERPROCESS_H
