//===- Workers.cpp - Jobs in processes that may crash or hang -------------===//
//
// Each worker leads a process group and talks to the parent over a socket:
//
//   parent --job number--> worker --result--> parent
//
// The parent sleeps in poll() until a result or the nearest deadline. A job's
// progress is a word of shared memory, so storing it costs no system call.
//
//===----------------------------------------------------------------------===//

#include "support/Workers.h"
#include "support/ChildProcess.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <sys/mman.h>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace spvflow {
namespace {

using Work = function_ref<std::string(size_t, volatile unsigned &)>;

constexpr int kInterrupts[] = {SIGHUP, SIGINT, SIGTERM};

struct Worker {
  ChildProcess process;
  volatile unsigned *progress = nullptr;
  std::optional<size_t> job;
  Clock::time_point start;
};

/// The workers that an interrupt must end.
ArrayRef<Worker> liveWorkers;

/// The interrupt that is to end this process, once it has cleaned up.
volatile std::sig_atomic_t fatalSignal = 0;
/// The workers' TMPDIR, if they have one of their own.
SmallString<128> temporaryFolder;

void endWorkers(int number) {
  for (const Worker &worker : liveWorkers)
    if (pid_t group = worker.process.id())
      kill(-group, SIGKILL);
  std::signal(number, SIG_DFL);
  fatalSignal = number;
  if (temporaryFolder.empty())
    raise(number);
}

void serve(const Channel &parent, volatile unsigned &progress, Work work) {
  setsid();
  for (int number : kInterrupts)
    std::signal(number, SIG_DFL);
  if (!temporaryFolder.empty())
    setenv("TMPDIR", std::exchange(temporaryFolder, {}).c_str(),
           /*overwrite=*/1);
  for (size_t job = 0; parent.receive(job);)
    if (!parent.send(work(job, progress)))
      return;
}

Error start(Worker &worker, Work work) {
  outs().flush();
  return errorCodeToError(worker.process.fork(
      [&](const Channel &parent) { serve(parent, *worker.progress, work); }));
}

/// Ends the worker and what it started, and says how the worker ended.
std::string stop(Worker &worker) {
  kill(-worker.process.id(), SIGKILL);
  // It may not lead its group yet.
  return worker.process.kill().describe();
}

/// Takes the result of a worker whose socket is ready, or else times it out.
JobOutcome collect(Worker &worker, bool ready) {
  JobOutcome outcome{JobOutcome::Finished};
  if (!ready || !worker.process.channel().receive(outcome.text)) {
    outcome.kind = ready ? JobOutcome::Crashed : JobOutcome::TimedOut;
    outcome.text = stop(worker);
  }
  outcome.progress = *worker.progress;
  outcome.elapsed = Clock::now() - worker.start;
  return outcome;
}

/// The milliseconds that the worker's job has left, or a day if that is less.
int timeLeft(const Worker &worker, const WorkerOptions &options) {
  constexpr double kDay = 24 * 3600e3;
  if (!worker.job || options.timeLimit.count() <= 0)
    return kDay;
  std::chrono::duration<double, std::milli> left =
      options.timeLimit - (Clock::now() - worker.start);
  return std::clamp(std::ceil(left.count()), 0.0, kDay);
}

Error dispatch(MutableArrayRef<Worker> workers, size_t count,
               const WorkerOptions &options, Work work,
               function_ref<void(size_t, JobOutcome)> finish) {
  std::vector<pollfd> sockets(workers.size());
  for (size_t next = 0, done = 0; done < count;) {
    int wait = std::numeric_limits<int>::max();
    for (auto [worker, socket] : zip(workers, sockets)) {
      if (!worker.job && next < count) {
        if (Error error =
                worker.process.id() ? Error::success() : start(worker, work))
          return error;
        *worker.progress = 0;
        worker.start = Clock::now();
        worker.job = next;
        // If the worker is dead, the poll below says so.
        (void)worker.process.channel().send(next++);
      }
      socket = {worker.job ? worker.process.channel().socket : -1, POLLIN, 0};
      wait = std::min(wait, timeLeft(worker, options));
    }
    poll(sockets.data(), sockets.size(), fatalSignal ? 0 : wait);
    if (fatalSignal)
      break;
    // Reporting may block, so see who is late before anything is reported.
    SmallVector<std::pair<size_t, JobOutcome>> ended;
    for (auto [worker, socket] : zip(workers, sockets))
      if (worker.job && (socket.revents || timeLeft(worker, options) == 0))
        ended.emplace_back(*std::exchange(worker.job, std::nullopt),
                           collect(worker, socket.revents != 0));
    done += ended.size();
    for (auto &[job, outcome] : ended)
      finish(job, std::move(outcome));
    if (options.isCancelled && options.isCancelled())
      break;
  }
  return Error::success();
}

} // namespace

Error runInWorkers(size_t count, const WorkerOptions &options, Work work,
                   function_ref<void(size_t, JobOutcome)> finish) {
  if (count == 0)
    return Error::success();
  std::vector<Worker> workers(std::clamp<size_t>(options.processes, 1, count));
  size_t sharedSize = workers.size() * sizeof(unsigned);
  void *shared = mmap(nullptr, sharedSize, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return errorCodeToError(errnoAsErrorCode());
  for (auto [index, worker] : enumerate(workers))
    worker.progress = static_cast<unsigned *>(shared) + index;

  liveWorkers = workers;
  if (options.hasTemporaryFiles &&
      sys::fs::createUniqueDirectory("spvflow", temporaryFolder))
    temporaryFolder.clear();
  SmallVector<void (*)(int)> handlers;
  for (int number : kInterrupts) {
    if (options.leavesInterrupts)
      break;
    handlers.push_back(std::signal(number, endWorkers));
    if (handlers.back() == SIG_IGN)
      std::signal(number, SIG_IGN);
  }
  scope_exit cleanUp([&] {
    for (Worker &worker : workers)
      if (worker.process.id())
        stop(worker);
    if (!temporaryFolder.empty())
      (void)sys::fs::remove_directories(std::exchange(temporaryFolder, {}));
    if (fatalSignal)
      raise(fatalSignal);
    for (auto [number, handler] : zip(kInterrupts, handlers))
      std::signal(number, handler);
    liveWorkers = {};
    munmap(shared, sharedSize);
  });
  return dispatch(workers, count, options, work, finish);
}

} // namespace spvflow
