//===- RunnerProcess.cpp - The child process that holds a driver ----------===//

#include "runtime/drivers/RunnerProcess.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Signature.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstring>

using namespace std::chrono_literals;
using llvm::Error;
using llvm::StringRef;

namespace spvflow::runtime {

std::string runnerPath(const DeviceOptions &options) {
  if (!options.runnerPath.empty())
    return options.runnerPath;
  std::string program = llvm::sys::fs::getMainExecutable("", nullptr);
  using llvm::sys::path::parent_path;
  StringRef folder = parent_path(program);
  if (folder.ends_with("/libexec/spvflow"))
    return (folder + "/spvflow-runner").str();
  return (parent_path(folder) + "/libexec/spvflow/spvflow-runner").str();
}

llvm::Expected<std::unique_ptr<RunnerProcess>>
RunnerProcess::start(const DriverSetup &setup, const DeviceOptions &options,
                     runner::Greeting &greeting) {
  std::unique_ptr<RunnerProcess> process(new RunnerProcess(options.timeLimit));
  std::string path = runnerPath(options);
  if (std::error_code failure =
          process->child.spawn({.arguments = {path, setup.api},
                                .environment = setup.environment,
                                .capturesOutput = !options.showDriverOutput}))
    return makeError("cannot start {0}: {1}", path, failure.message());
  process->startClock();
  if (!process->child.channel().receive(greeting))
    return process->explainSilence();
  return process;
}

/// The extra time lets a runner report a time-out by itself.
void RunnerProcess::startClock() {
  child.channel().deadline = Channel::Clock::now() + timeLimit + 1s;
}

llvm::Expected<runner::Reply>
RunnerProcess::exchange(runner::Request &request) {
  child.discardOutput();
  startClock();
  runner::Reply reply;
  if (!child.channel().send(request) || !child.channel().receive(reply))
    return explainSilence();
  return reply;
}

Error RunnerProcess::explainSilence() {
  bool hung = child.channel().expired();
  return explainEnd(child.wait(hung ? 0s : 2s), hung);
}

Error RunnerProcess::explainEnd(ExitState end, bool hung) {
  std::string message;
  if (hung)
    message = llvm::formatv("the driver did not finish within {0} ms",
                            timeLimit.count());
  else if (end.signal)
    message = llvm::formatv("the driver crashed: {0}", strsignal(end.signal));
  else
    message = llvm::formatv("the driver ended its process with status {0}",
                            end.status);
  if (std::string text = StringRef(child.output(2000)).trim().str();
      !text.empty())
    message += "; it printed:\n" + text;
  return llvm::make_error<LaunchError>(
      hung ? Status::Exhausted : Status::Failed, message);
}

Error RunnerProcess::finish() {
  if (!child.id())
    return Error::success();
  shutdown(child.channel().socket, SHUT_WR);
  ExitState end =
      child.wait(std::max<std::chrono::milliseconds>(timeLimit, 5s));
  return end.succeeded() ? Error::success() : explainEnd(end, /*hung=*/false);
}

RunnerProcess::~RunnerProcess() { llvm::consumeError(finish()); }

} // namespace spvflow::runtime
