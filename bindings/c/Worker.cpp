//===- Worker.cpp - Has spvflow-worker carry out a request ----------------===//

#include "bindings/c/Worker.h"

#include "bindings/c/Result.h"
#include "support/ChildProcess.h"

#include <dlfcn.h>
#include <filesystem>

namespace spvflow::worker {
namespace {

/// The library is in PREFIX/lib, or in a folder such as PREFIX/lib/TRIPLE.
std::string findWorker() {
  namespace fs = std::filesystem;
  constexpr const char *kFromPrefix = "libexec/spvflow/spvflow-worker";
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(&findWorker), &library);
  std::error_code ignored;
  fs::path above =
      fs::canonical(library.dli_fname, ignored).parent_path().parent_path();
  fs::path near = above / kFromPrefix, far = above.parent_path() / kFromPrefix;
  return !fs::exists(near, ignored) && fs::exists(far, ignored) ? far : near;
}

/// Found as the library is loaded, since the host may change directory later.
/// Never destroyed, since a thread may still be in a call as the host exits.
const std::string &workerPath = *new std::string(findWorker());

} // namespace

Reply askWorker(const Request &request) {
  const std::string &file = request.inputs.front().name;
  ChildProcess worker;
  if (std::error_code failure = worker.spawn({.arguments = {workerPath}}))
    return errorReply(SPVFLOW_ABORTED, "worker", file,
                      "cannot start " + workerPath + ": " + failure.message());
  Channel &channel = worker.channel();
  if (Timeout timeout; channel.send(request) && channel.receive(timeout)) {
    if (timeout.milliseconds)
      channel.deadline = Channel::Clock::now() +
                         std::chrono::milliseconds(timeout.milliseconds);
    if (Reply reply; channel.receive(reply))
      return reply;
  }

  if (channel.expired())
    return errorReply(SPVFLOW_ABORTED, "time-out", file,
                      "the call ran out of time; the option 'timeout' sets the "
                      "limit");
  ExitState end = worker.wait(std::chrono::seconds(2));
  std::string message = "spvflow's worker process ended without an answer";
  if (!end.succeeded())
    message += " (" + end.describe() + ")";
  if (std::string printed = worker.output(2000); !printed.empty())
    message += "; it printed:\n" + printed;
  return errorReply(SPVFLOW_ABORTED, "crash", file, message);
}

} // namespace spvflow::worker
