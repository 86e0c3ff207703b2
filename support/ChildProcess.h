//===- ChildProcess.h - The one way to run a child process ------*- C++ -*-===//
//
// A child is a program or a copy of this process. Either way it has a Channel
// to its parent, which llvm::sys::ExecuteNoWait could not give it. This file
// uses no LLVM, so that a library that loads none can share it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SUPPORT_CHILDPROCESS_H
#define SPVFLOW_SUPPORT_CHILDPROCESS_H

#include "support/Channel.h"

#include <functional>
#include <system_error>
#include <vector>

namespace spvflow {

struct ExitState {
  /// The signal that ended the process, or else zero and its exit status.
  int signal = 0;
  int status = 0;
  /// It was killed because it had not ended in time.
  bool timedOut = false;

  bool succeeded() const { return !signal && !status; }
  /// "signal 9, Killed" or "exit status 1".
  std::string describe() const;
};

struct Command {
  /// The program's path, and then its arguments.
  std::vector<std::string> arguments;
  /// "NAME=VALUE" settings that add to our environment or override it.
  std::vector<std::string> environment;
  /// Keeps what the program prints for ChildProcess::output. Otherwise both of
  /// its streams go to our standard error.
  bool capturesOutput = true;
};

class ChildProcess {
public:
  ChildProcess() = default;
  ChildProcess(const ChildProcess &) = delete;
  ChildProcess &operator=(const ChildProcess &) = delete;
  /// Kills a child that is still running.
  ~ChildProcess();

  /// Starts a program, with no standard input. Safe in a threaded process.
  std::error_code spawn(Command command);
  /// Runs `body` in a copy of this process, which then exits with 0, or is
  /// killed when the calling thread ends. A lock that another thread holds now
  /// stays locked in the copy.
  std::error_code fork(const std::function<void(const Channel &)> &body);

  /// Zero if no child is running.
  pid_t id() const { return pid; }
  Channel &channel() { return ours; }

  ExitState wait();
  /// Kills the child if it has not ended within `patience`.
  ExitState wait(std::chrono::milliseconds patience);
  ExitState kill() { return wait(std::chrono::milliseconds(0)); }

  /// The last `maxBytes` of what a spawned program has printed.
  std::string output(size_t maxBytes) const;
  void discardOutput() const;

private:
  /// Leaves the child's end of a new channel in `theirs`.
  std::error_code connect(int &theirs);
  void closeFiles();

  pid_t pid = 0;
  Channel ours{-1};
  int outputFile = -1;
};

} // namespace spvflow

#endif // SPVFLOW_SUPPORT_CHILDPROCESS_H
