//===- Speculation.cpp - Runs workgroups on threads, to the same effect ---===//

#include "runtime/interpreter/Speculation.h"
#include "runtime/launch/Data.h"

#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

namespace spvflow::interpreter {
namespace {

/// Less work than this does not repay starting threads.
constexpr uint64_t kMinSteps = 500'000;
/// The work that a thread takes at a time.
constexpr uint64_t kBatchSteps = 50'000;
/// The number of a thread must fit in a claim.
constexpr unsigned kMaxThreads = 64;

/// The values of a claim. Those from kFirstOwned on come in pairs for each
/// thread: only it has read the element, or it has written it.
constexpr uint8_t kUntouched = 0, kReadByMany = 1, kAtomic = 2, kFirstOwned = 4;

/// What `claim` becomes by an access; nothing if the two conflict.
std::optional<uint8_t> afterAccess(uint8_t claim, unsigned thread,
                                   AccessKind kind) {
  uint8_t read = kFirstOwned + 2 * thread, written = read + 1;
  if (claim == written)
    return claim;
  if (isAtomic(kind) && (claim == kUntouched || claim == kAtomic))
    return kAtomic;
  if (claim == kUntouched || claim == read)
    return kind == AccessKind::Load ? read : written;
  bool isOnlyRead =
      claim == kReadByMany || (claim >= kFirstOwned && claim % 2 == 0);
  if (kind == AccessKind::Load && isOnlyRead)
    return kReadByMany;
  return std::nullopt;
}

unsigned threadCount(const runtime::InterpreterOptions &options) {
  unsigned count = options.threads
                       ? options.threads
                       : llvm::hardware_concurrency().compute_thread_count();
  return std::min(count, kMaxThreads);
}

} // namespace

Claims::Claims(const Object &buffer)
    : shift(llvm::Log2_32(runtime::infoOf(buffer.element).bytes)),
      words((buffer.size >> shift) / 8 + 1) {}

bool Claims::claim(unsigned thread, AccessKind kind, uint64_t offset,
                   uint64_t size) {
  uint64_t end = ((offset + size - 1) >> shift) + 1;
  for (uint64_t first = offset >> shift; first < end; first = (first | 7) + 1) {
    std::atomic<uint64_t> &word = words[first / 8];
    uint64_t before = word.load(std::memory_order_relaxed), after = 0;
    do {
      auto claims = std::bit_cast<std::array<uint8_t, 8>>(before);
      for (uint64_t at = first; at < std::min(end, (first | 7) + 1); ++at) {
        std::optional<uint8_t> next = afterAccess(claims[at % 8], thread, kind);
        if (!next)
          return false;
        claims[at % 8] = *next;
      }
      after = std::bit_cast<uint64_t>(claims);
    } while (after != before && !word.compare_exchange_weak(
                                    before, after, std::memory_order_relaxed));
  }
  return true;
}

Worker::Worker(Speculation &speculation, Dispatch &dispatch, unsigned index,
               uint64_t memoryLimit)
    : speculation(speculation), workgroup(dispatch, memoryLimit), index(index) {
  workgroup.worker = this;
}

bool Worker::admit(Object &object, AccessKind kind, uint64_t offset,
                   uint64_t size) {
  bool isAdmitted = !isStore(kind);
  if (object.claims) {
    if (isAtomic(kind) && !isOldest)
      isOldest = speculation.awaitEarlierBatches(*this);
    isAdmitted = (isOldest || !isAtomic(kind)) &&
                 object.claims->claim(index, kind, offset, size);
  }
  if (!isAdmitted)
    workgroup.abandon();
  return isAdmitted;
}

bool Speculation::isWorthwhile(const Workgroup &sequential, uint64_t turn) {
  const Dispatch &dispatch = sequential.dispatch;
  const runtime::InterpreterOptions &options = dispatch.options;
  uint64_t remaining = dispatch.groupCount - turn;
  return options.threads != 1 && !options.detectRaces &&
         !options.tracedInvocation && !options.reportStores && remaining > 1 &&
         llvm::SaturatingMultiply(sequential.stepsUsed / turn, remaining) >=
             kMinSteps &&
         threadCount(options) > 1;
}

Speculation::Speculation(Workgroup &sequential, uint64_t firstTurn)
    : sequential(sequential), dispatch(sequential.dispatch),
      batchSize(
          llvm::divideCeil(kBatchSteps, sequential.stepsUsed / firstTurn)),
      nextTurn(firstTurn), stepsUsed(sequential.stepsUsed) {
  unsigned count = std::min<uint64_t>(threadCount(dispatch.options),
                                      dispatch.groupCount - firstTurn);
  for (unsigned index = 0; index < count; ++index) {
    workers.push_back(std::make_unique<Worker>(
        *this, dispatch, index, runtime::kMaxInterpreterBytes / count));
    workers.back()->batch = UINT64_MAX;
  }
}

void Speculation::fail(uint64_t turn) {
  if (!obstacle)
    obstacle = turn;
  for (std::unique_ptr<Worker> &worker : workers)
    worker->workgroup.stepLimit = 0;
  batchDone.notify_all();
}

bool Speculation::awaitEarlierBatches(const Worker &worker) {
  std::unique_lock lock(mutex);
  batchDone.wait(lock, [&] {
    return obstacle || llvm::all_of(workers, [&](const auto &other) {
             return other->batch >= worker.batch;
           });
  });
  return !obstacle;
}

/// Hands in the worker's last batch, and gives it the next if there is one.
bool Speculation::takeBatch(Worker &worker, uint64_t stepsOfLast) {
  std::scoped_lock lock(mutex);
  if (!worker.workgroup.log.empty())
    logs[worker.batch] = std::exchange(worker.workgroup.log, {});
  stepsUsed += stepsOfLast;
  if (dispatch.options.maxSteps && stepsUsed > dispatch.options.maxSteps)
    fail(dispatch.groupCount);
  bool hasNext = !obstacle && nextTurn < dispatch.groupCount;
  worker.batch = hasNext ? nextTurn : UINT64_MAX;
  worker.isOldest = false;
  nextTurn += batchSize;
  batchDone.notify_all();
  return hasNext;
}

void Speculation::work(Worker &worker) {
  Workgroup &workgroup = worker.workgroup;
  for (uint64_t before = 0; takeBatch(worker, workgroup.stepsUsed - before);) {
    before = workgroup.stepsUsed;
    if (worker.index == 0)
      dispatch.reportProgress(worker.batch);
    uint64_t end = std::min(worker.batch + batchSize, dispatch.groupCount);
    for (uint64_t turn = worker.batch; turn < end; ++turn) {
      workgroup.run(turn);
      if (workgroup.hasStopped()) {
        std::scoped_lock lock(mutex);
        return fail(turn);
      }
    }
  }
}

std::optional<uint64_t> Speculation::run() {
  struct Buffer {
    Object &object;
    Claims claims;
    std::vector<uint8_t> bytes;
    std::vector<runtime::Content> contents;
  };
  std::deque<Buffer> buffers;
  for (std::unique_ptr<Object> &object : dispatch.objects)
    if (object && object->isInput() && object->isWritten) {
      buffers.push_back(
          {*object, Claims(*object), object->bytes, object->contents});
      object->claims = &buffers.back().claims;
    }

  std::vector<llvm::thread> threads;
  for (std::unique_ptr<Worker> &worker : llvm::drop_begin(workers))
    threads.emplace_back([this, &worker] { work(*worker); });
  work(*workers.front());
  for (llvm::thread &thread : threads)
    thread.join();

  for (Buffer &buffer : buffers) {
    buffer.object.claims = nullptr;
    if (obstacle) {
      buffer.object.bytes = std::move(buffer.bytes);
      buffer.object.contents = std::move(buffer.contents);
    }
  }
  if (!obstacle)
    for (auto &[batch, log] : logs)
      sequential.log.append(std::move(log));
  return obstacle;
}

} // namespace spvflow::interpreter
