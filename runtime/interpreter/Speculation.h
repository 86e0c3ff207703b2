//===- Speculation.h - Runs workgroups on threads, to the same effect *- C++
//-*-===//
//
// Threads take batches of workgroups in the launch's order. Before a thread
// touches a buffer that workgroups write, it claims the bytes. While no thread
// touches what another has written, the result is that of running the
// workgroups one after another. An atomic waits until all earlier batches are
// done, so that atomics keep that order too.
//
// A conflict, a fault or a limit abandons the speculation: the buffers are put
// back, and the caller runs the same workgroups on its own thread. So every
// message comes from a sequential run.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_SPECULATION_H
#define SPVFLOW_RUNTIME_INTERPRETER_SPECULATION_H

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/Workgroup.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace spvflow::interpreter {

class Speculation;

/// Which thread has touched each element of a buffer, and how.
class Claims {
public:
  explicit Claims(const Object &buffer);

  /// Returns false if the access conflicts with another thread's.
  bool claim(unsigned thread, AccessKind kind, uint64_t offset, uint64_t size);

private:
  /// The base-2 logarithm of the bytes that one claim covers.
  unsigned shift;
  /// Eight claims in each.
  std::vector<std::atomic<uint64_t>> words;
};

/// One thread of a speculation.
struct Worker {
  Worker(Speculation &speculation, Dispatch &dispatch, unsigned index,
         uint64_t memoryLimit);

  /// Must come before an access to an object with Sharing::Launch. Returns
  /// false, and abandons the workgroup, if the access may not happen.
  bool admit(Object &object, AccessKind kind, uint64_t offset, uint64_t size);

  Speculation &speculation;
  Workgroup workgroup;
  unsigned index;
  /// The first workgroup of its batch; the greatest value once it is done.
  uint64_t batch = 0;
  /// Whether all earlier batches are known to be done.
  bool isOldest = false;
};

class Speculation {
public:
  /// Whether the workgroups from `turn` on are worth threads, judging by those
  /// that `sequential` has run.
  static bool isWorthwhile(const Workgroup &sequential, uint64_t turn);

  Speculation(Workgroup &sequential, uint64_t firstTurn);

  /// Runs all the workgroups from `firstTurn` on. If that fails it has no
  /// effect, and returns the turn of a workgroup that stood in the way.
  std::optional<uint64_t> run();

  /// Waits until all batches before the worker's are done. Returns false if the
  /// speculation fails first.
  bool awaitEarlierBatches(const Worker &worker);

private:
  void work(Worker &worker);
  bool takeBatch(Worker &worker, uint64_t stepsOfLast);
  /// The caller holds the mutex.
  void fail(uint64_t turn);

  Workgroup &sequential;
  Dispatch &dispatch;
  uint64_t batchSize;
  std::vector<std::unique_ptr<Worker>> workers;

  /// Guards the members below, and each worker's `batch`.
  std::mutex mutex;
  std::condition_variable batchDone;
  uint64_t nextTurn;
  uint64_t stepsUsed;
  std::optional<uint64_t> obstacle;
  /// By the first workgroup of the batch; only those that are not empty.
  std::map<uint64_t, Log> logs;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_SPECULATION_H
