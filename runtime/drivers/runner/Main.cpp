//===- Main.cpp - The process in which drivers run ------------------------===//
//
// Drivers crash, hang, call exit, and bring an LLVM of their own. So they get a
// process that holds nothing else; see Protocol.h.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/runner/Backend.h"

#include <fcntl.h>
#include <unistd.h>

using namespace spvflow::runner;

static std::unique_ptr<Backend> makeBackend(std::string_view api) {
  if (api == "level-zero")
    return makeLevelZeroBackend();
  if (api == "opencl")
    return makeOpenCLBackend();
  if (api == "vulkan")
    return makeVulkanBackend();
  return nullptr;
}

int main(int argc, char **argv) {
  // A program that a driver starts must not keep the socket open.
  bool connected = fcntl(kSocket, F_SETFD, FD_CLOEXEC) == 0;
  std::unique_ptr<Backend> backend =
      argc == 2 && connected ? makeBackend(argv[1]) : nullptr;
  if (!backend) {
    std::fputs("spvflow starts this program itself; use spv-run\n", stderr);
    return 2;
  }

  Channel channel;
  Greeting greeting = backend->greet();
  channel.send(greeting);
  for (Request request; channel.receive(request); request = {}) {
    // Ends a hang even if the parent has been killed meanwhile.
    alarm(2 * request.timeLimit.count() / 1000 + 10);
    Reply reply = backend->serve(std::move(request));
    alarm(0);
    std::fflush(nullptr);
    channel.send(reply);
    if (reply.status == Status::Exhausted)
      std::_Exit(EXIT_FAILURE);
  }

  alarm(10);
  std::string problem = backend->shutDown();
  if (!problem.empty())
    std::fprintf(stderr, "%s\n", problem.c_str());
  return problem.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}
