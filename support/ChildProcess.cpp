//===- ChildProcess.cpp - The one way to run a child process --------------===//

#include "support/ChildProcess.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <utility>

using namespace std::chrono_literals;

namespace spvflow {
namespace {
std::error_code errorOf(int number) {
  return {number, std::generic_category()};
}

std::string_view nameOf(std::string_view setting) {
  return setting.substr(0, setting.find('='));
}

/// The null-terminated array that exec takes.
std::vector<char *> pointersTo(std::vector<std::string> &strings) {
  std::vector<char *> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](std::string &text) { return text.data(); });
  return pointers;
}

/// A process whose standard streams are closed gets their numbers for new
/// files. There a file would receive what the process prints, and `spawn` would
/// put the child's streams over it. Returns the file's new number.
int moveAboveInherited(int file) {
  if (file < 0 || file > Channel::kInherited)
    return file;
  int moved = fcntl(file, F_DUPFD_CLOEXEC, Channel::kInherited + 1);
  if (moved < 0)
    return file;
  close(file);
  return moved;
}

ExitState stateOf(int status) {
  if (WIFSIGNALED(status))
    return {.signal = WTERMSIG(status)};
  return {.status = WEXITSTATUS(status)};
}
} // namespace

std::string ExitState::describe() const {
  if (signal)
    return "signal " + std::to_string(signal) + ", " + strsignal(signal);
  return "exit status " + std::to_string(status);
}

ChildProcess::~ChildProcess() {
  kill();
  closeFiles();
}

void ChildProcess::closeFiles() {
  for (int *file : {&ours.socket, &outputFile})
    if (*file >= 0)
      close(std::exchange(*file, -1));
}

std::error_code ChildProcess::connect(int &theirs) {
  closeFiles();
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return errorOf(errno);
  ours = {moveAboveInherited(sockets[0])};
  theirs = moveAboveInherited(sockets[1]);
  return {};
}

std::error_code ChildProcess::spawn(Command command) {
  int theirs = -1;
  if (std::error_code failure = connect(theirs))
    return failure;
  if (command.capturesOutput)
    outputFile = moveAboveInherited(memfd_create("child-output", MFD_CLOEXEC));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (outputFile >= 0)
    posix_spawn_file_actions_adddup2(&actions, outputFile, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, theirs, Channel::kInherited);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);

  std::vector<std::string> settings = command.environment;
  for (char **entry = environ; *entry; ++entry)
    if (!std::ranges::count(command.environment, nameOf(*entry), nameOf))
      settings.emplace_back(*entry);
  int error = posix_spawn(&pid, command.arguments[0].c_str(), &actions, nullptr,
                          pointersTo(command.arguments).data(),
                          pointersTo(settings).data());
  posix_spawn_file_actions_destroy(&actions);
  close(theirs);
  if (error)
    pid = 0;
  return errorOf(error);
}

std::error_code
ChildProcess::fork(const std::function<void(const Channel &)> &body) {
  int theirs = -1;
  if (std::error_code failure = connect(theirs))
    return failure;
  pid_t child = ::fork();
  if (child == 0) {
    closeFiles();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    body(Channel{theirs});
    _exit(0);
  }
  std::error_code failure = errorOf(child < 0 ? errno : 0);
  close(theirs);
  pid = std::max(child, 0);
  return failure;
}

// Where the process ignores SIGCHLD, waitpid fails once the child has ended,
// and the child counts as having succeeded.

ExitState ChildProcess::wait() {
  int status = 0;
  while (pid && waitpid(pid, &status, 0) < 0 && errno == EINTR)
    continue;
  pid = 0;
  return stateOf(status);
}

ExitState ChildProcess::wait(std::chrono::milliseconds patience) {
  int status = 0;
  auto deadline = Channel::Clock::now() + patience;
  while (pid && waitpid(pid, &status, WNOHANG) == 0) {
    if (Channel::Clock::now() >= deadline) {
      ::kill(pid, SIGKILL);
      ExitState state = wait();
      state.timedOut = true;
      return state;
    }
    std::this_thread::sleep_for(500us);
  }
  pid = 0;
  return stateOf(status);
}

std::string ChildProcess::output(size_t maxBytes) const {
  off_t size = lseek(outputFile, 0, SEEK_END);
  if (size <= 0)
    return {};
  std::string text(std::min<size_t>(size, maxBytes), 0);
  ssize_t count =
      pread(outputFile, text.data(), text.size(), size - text.size());
  text.resize(std::max<ssize_t>(count, 0));
  return text;
}

void ChildProcess::discardOutput() const {
  if (ftruncate(outputFile, 0) == 0)
    lseek(outputFile, 0, SEEK_SET);
}

} // namespace spvflow
