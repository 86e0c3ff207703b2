//===- Main.cpp - spvflow-worker: does the work of libspvflow.so ----------===//

#include "support/Channel.h"
#include "tools/spvflow-worker/Call.h"
#include "tools/support/Tool.h"

#include "llvm/Support/Process.h"

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>

using namespace spvflow;
using namespace spvflow::worker;
using namespace std::chrono_literals;

/// The worker should not outlive its caller, hold the caller's files open,
/// leave a core file in the caller's folder, or ignore the signals that it
/// ignores.
static void detachFromCaller() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  closefrom(Channel::kInherited + 1);
  llvm::sys::Process::PreventCoreFiles();
  for (int number : {SIGALRM, SIGCHLD, SIGPROF})
    std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

static void perform(Call &call) {
  switch (call.request.operation) {
  case Operation::Serialize:
    return serialize(call);
  case Operation::Deserialize:
    return deserialize(call);
  case Operation::Check:
    return check(call);
  case Operation::Prove:
    return prove(call);
  case Operation::Compare:
    return compare(call);
  case Operation::RoundTrip:
    return roundTrip(call);
  case Operation::Run:
    return run(call);
  }
}

static tools::ExitStatus serve() {
  Channel channel;
  Request request;
  if (fcntl(channel.socket, F_SETFD, FD_CLOEXEC) != 0 ||
      !channel.receive(request)) {
    tools::printError({}, "this program is only for libspvflow.so to start");
    return tools::kBadCall;
  }
  Call call(std::move(request));
  std::chrono::milliseconds timeout = call.seconds("timeout").value_or(10min);
  if (!channel.send(Timeout{static_cast<uint64_t>(timeout.count())}))
    return tools::kBadCall;
  perform(call);
  return channel.send(call.reply) ? tools::kSuccess : tools::kBadCall;
}

int main(int argc, char **argv) {
  detachFromCaller();
  return tools::runTool(argc, argv,
                        {.overview = "Carries out one call of libspvflow.so."},
                        serve);
}
