//===- Backend.h - One driver API, as the runner uses it --------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_BACKEND_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_BACKEND_H

#include "runtime/drivers/runner/Library.h"
#include "runtime/drivers/runner/Protocol.h"

#include <functional>
#include <memory>
#include <span>

namespace spvflow::runner {

/// Releases handles in the reverse order of their creation.
class Scope {
public:
  /// Returns true, to continue a chain of checks.
  bool defer(std::function<void()> release) {
    releases.push_back(std::move(release));
    return true;
  }
  void close() {
    for (; !releases.empty(); releases.pop_back())
      releases.back()();
  }

private:
  std::vector<std::function<void()>> releases;
};

struct ResultName {
  int64_t code;
  const char *name;
};
#define SPVFLOW_RESULT(name) {name, #name}

/// Takes a function's name and its result, and says whether it succeeded.
using CallCheck = std::function<bool(const char *, int64_t)>;

/// A step that fails calls `fail` and returns false.
class Backend {
public:
  virtual ~Backend() = default;

  Greeting greet();
  Reply serve(Request request);
  /// Releases what is left. Returns the first error in doing so, if any.
  std::string shutDown();

protected:
  Backend(const char *loaderName, std::span<const ResultName> resultNames)
      : loader(loaderName), resultNames(resultNames) {}

  virtual std::vector<DeviceInfo> list() = 0;
  virtual bool open(uint32_t index) = 0;
  virtual bool build(const Program &program) = 0;
  /// Updates the request's buffers in place.
  virtual bool launch(Request &request) = 0;

  /// Keeps the first failure.
  bool fail(Status status, const std::string &message);
  /// Success is zero in all three APIs.
  bool check(const char *function, int64_t result);
  bool failBuild(const char *function, int64_t result, std::string log);
  bool timeOut(const Request &request);
  /// Refuses, as Unsupported, an amount over the device's limit.
  bool checkLimit(const char *what, uint64_t amount, uint64_t limit);
  bool checkLimit(const char *what, Extent extent, Extent limit);
  bool checkGroupSize(Extent size, Extent limit, uint64_t invocationLimit);
  /// Checks a kernel's variables and its Workgroup arguments together.
  bool checkWorkgroupMemory(const Request &request, uint64_t variableBytes,
                            uint64_t limit);

  Library loader;
  Scope deviceScope;
  Scope programScope;
  Scope launchScope;
  uint32_t subgroupSize = 0;

private:
  std::string describe(const char *function, int64_t result) const;

  std::span<const ResultName> resultNames;
  Reply reply;
  bool isOpen = false;
  std::optional<Program> built;
};

std::unique_ptr<Backend> makeLevelZeroBackend();
std::unique_ptr<Backend> makeOpenCLBackend();
/// With `prints`, the text of DebugPrintf goes to standard output.
std::unique_ptr<Backend> makeVulkanBackend(bool prints);

} // namespace spvflow::runner

/// Calls a function of the loader and checks its result.
#define SPVFLOW_CALL(function, ...)                                            \
  check(#function, SPVFLOW_FIND(loader, function)(__VA_ARGS__))

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_BACKEND_H
