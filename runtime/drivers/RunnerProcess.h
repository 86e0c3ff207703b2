//===- RunnerProcess.h - The child process that holds a driver --*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNERPROCESS_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNERPROCESS_H

#include "runtime/drivers/Drivers.h"
#include "runtime/launch/Limits.h"
#include "support/ChildProcess.h"

namespace spvflow::runtime {

std::string runnerPath(const DeviceOptions &options);

class RunnerProcess {
public:
  static llvm::Expected<std::unique_ptr<RunnerProcess>>
  start(const DriverSetup &setup, const DeviceOptions &options,
        runner::Greeting &greeting);

  ~RunnerProcess();

  /// Lets the runner release its handles and exit.
  llvm::Error finish();

  /// A crash or a hang is a LaunchError, after which the process is gone.
  llvm::Expected<runner::Reply> exchange(runner::Request &request);
  /// What the driver has printed during the last exchange.
  std::string output() const { return child.output(kMaxPrintedBytes); }

private:
  explicit RunnerProcess(std::chrono::milliseconds timeLimit)
      : timeLimit(timeLimit) {}

  void startClock();
  llvm::Error explainSilence();
  llvm::Error explainEnd(ExitState end, bool hung);

  std::chrono::milliseconds timeLimit;
  ChildProcess child;
};

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNERPROCESS_H
