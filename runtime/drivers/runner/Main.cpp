//===- Main.cpp - The process in which drivers run ------------------------===//
//
// Drivers crash, hang, call exit, and bring an LLVM of their own. So they get a
// process that holds nothing else; see Protocol.h.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/runner/Backend.h"
#include "support/Channel.h"

#include <fcntl.h>
#include <unistd.h>

using namespace spvflow::runner;

static std::unique_ptr<Backend> makeBackend(std::string_view api) {
  if (api == "level-zero")
    return makeLevelZeroBackend();
  if (api == "opencl")
    return makeOpenCLBackend();
  if (api == "vulkan" || api == "vulkan-printf")
    return makeVulkanBackend(/*prints=*/api != "vulkan");
  return nullptr;
}

int main(int argc, char **argv) {
  spvflow::Channel channel;
  // A program that a driver starts must not keep the socket open.
  bool connected = fcntl(channel.socket, F_SETFD, FD_CLOEXEC) == 0;
  std::unique_ptr<Backend> backend =
      argc == 2 && connected ? makeBackend(argv[1]) : nullptr;
  if (!backend) {
    std::fputs("spvflow starts this program itself; use spv-run\n", stderr);
    return 2;
  }

  channel.exitWithPeer();
  Greeting greeting = backend->greet();
  channel.send(greeting);
  for (Request request; channel.receive(request); request = {}) {
    Reply reply = backend->serve(std::move(request));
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
