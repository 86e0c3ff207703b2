//===- RunnerProcess.cpp - The child process that holds a driver ----------===//
//
// LLVM's subprocesses cannot be handed a socket, hence posix_spawn.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/RunnerProcess.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Signature.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace std::chrono_literals;
using llvm::Error;
using llvm::StringRef;

namespace spvflow::runtime {
namespace {

std::vector<char *> environmentWith(std::vector<std::string> &settings) {
  std::vector<char *> all;
  for (char **entry = environ; *entry; ++entry)
    if (llvm::none_of(settings, [&](StringRef setting) {
          return setting.split('=').first == StringRef(*entry).split('=').first;
        }))
      all.push_back(*entry);
  for (std::string &setting : settings)
    all.push_back(setting.data());
  all.push_back(nullptr);
  return all;
}

std::string tailOf(int file) {
  char text[2000];
  off_t size = lseek(file, 0, SEEK_END);
  ssize_t count =
      pread(file, text, sizeof text, std::max<off_t>(size - sizeof text, 0));
  return StringRef(text, std::max<ssize_t>(count, 0)).trim().str();
}

} // namespace

std::string runnerPath(const DeviceOptions &options) {
  if (!options.runnerPath.empty())
    return options.runnerPath;
  std::string program = llvm::sys::fs::getMainExecutable("", nullptr);
  using llvm::sys::path::parent_path;
  return (parent_path(parent_path(program)) + "/libexec/spvflow/spvflow-runner")
      .str();
}

Error RunnerProcess::spawn(const DriverSetup &setup,
                           const DeviceOptions &options) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return makeError("cannot make a socket: {0}", llvm::sys::StrError());
  channel.socket = sockets[0];
  if (!options.showDriverOutput)
    output = memfd_create("driver-output", MFD_CLOEXEC);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output >= 0)
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, sockets[1], runner::kSocket);
  std::string path = runnerPath(options), api = setup.api;
  std::vector<std::string> settings = setup.environment;
  char *arguments[] = {path.data(), api.data(), nullptr};
  int error = posix_spawn(&pid, path.c_str(), &actions, nullptr, arguments,
                          environmentWith(settings).data());
  posix_spawn_file_actions_destroy(&actions);
  close(sockets[1]);
  if (!error)
    return Error::success();
  pid = 0;
  return makeError("cannot start {0}: {1}", path, llvm::sys::StrError(error));
}

llvm::Expected<std::unique_ptr<RunnerProcess>>
RunnerProcess::start(const DriverSetup &setup, const DeviceOptions &options,
                     runner::Greeting &greeting) {
  std::unique_ptr<RunnerProcess> process(new RunnerProcess(options.timeLimit));
  if (Error error = process->spawn(setup, options))
    return error;
  process->startClock();
  if (!process->channel.receive(greeting))
    return process->explainSilence();
  return process;
}

/// The extra time lets a runner report a time-out by itself.
void RunnerProcess::startClock() {
  channel.deadline = runner::Channel::Clock::now() + timeLimit + 1s;
}

llvm::Expected<runner::Reply>
RunnerProcess::exchange(runner::Request &request) {
  if (output >= 0 && ftruncate(output, 0) == 0)
    lseek(output, 0, SEEK_SET);
  startClock();
  runner::Reply reply;
  if (!channel.send(request) || !channel.receive(reply))
    return explainSilence();
  return reply;
}

int RunnerProcess::reap(std::chrono::milliseconds patience) {
  int status = 0;
  auto deadline = runner::Channel::Clock::now() + patience;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    if (runner::Channel::Clock::now() >= deadline) {
      kill(pid, SIGKILL);
      llvm::sys::RetryAfterSignal(-1, waitpid, pid, &status, 0);
      break;
    }
    std::this_thread::sleep_for(500us);
  }
  pid = 0;
  return status;
}

Error RunnerProcess::explainSilence() {
  bool hung = channel.expired();
  return explainEnd(reap(hung ? 0s : 2s), hung);
}

Error RunnerProcess::explainEnd(int status, bool hung) {
  std::string message;
  if (hung)
    message = llvm::formatv("the driver did not finish within {0} ms",
                            timeLimit.count());
  else if (WIFSIGNALED(status))
    message =
        llvm::formatv("the driver crashed: {0}", strsignal(WTERMSIG(status)));
  else
    message = llvm::formatv("the driver ended its process with status {0}",
                            WEXITSTATUS(status));
  if (std::string text = output < 0 ? "" : tailOf(output); !text.empty())
    message += "; it printed:\n" + text;
  return llvm::make_error<LaunchError>(
      hung ? Status::Exhausted : Status::Failed, message);
}

Error RunnerProcess::finish() {
  if (!pid)
    return Error::success();
  shutdown(channel.socket, SHUT_WR);
  int status = reap(std::max<std::chrono::milliseconds>(timeLimit, 5s));
  return status ? explainEnd(status, /*hung=*/false) : Error::success();
}

RunnerProcess::~RunnerProcess() {
  llvm::consumeError(finish());
  for (int file : {channel.socket, output})
    if (file >= 0)
      close(file);
}

} // namespace spvflow::runtime
