//===- Backend.cpp - What the three driver APIs share ---------------------===//

#include "runtime/drivers/runner/Backend.h"

#include <algorithm>
#include <utility>

namespace spvflow::runner {

Greeting Backend::greet() {
  if (!loader.handle)
    return {.problem = loader.problem};
  std::vector<DeviceInfo> devices = list();
  return {std::move(devices), std::exchange(reply, {}).message};
}

Reply Backend::serve(Request request) {
  isOpen = isOpen || open(request.device);
  if (isOpen &&
      (built != request.program || request.program.hasProgramScopeVariables)) {
    built.reset();
    programScope.close();
    if (build(request.program))
      built = request.program;
  }
  if (built && launch(request))
    reply.arguments = std::move(request.arguments);
  // The device may still be using what a launch that timed out was given.
  if (reply.status != Status::Exhausted)
    launchScope.close();
  reply.subgroupSize = subgroupSize;
  return std::exchange(reply, {});
}

std::string Backend::shutDown() {
  programScope.close();
  deviceScope.close();
  return reply.message;
}

bool Backend::fail(Status status, const std::string &message) {
  if (reply.status == Status::Computed) {
    reply.status = status;
    reply.message = message;
  }
  return false;
}

std::string Backend::describe(const char *function, int64_t result) const {
  auto known = std::ranges::find(resultNames, result, &ResultName::code);
  return std::string(function) + " failed with " +
         (known != resultNames.end() ? known->name
                                     : "error " + std::to_string(result));
}

bool Backend::check(const char *function, int64_t result) {
  return result == 0 || fail(Status::Failed, describe(function, result));
}

bool Backend::failBuild(const char *function, int64_t result, std::string log) {
  log.erase(log.find_last_not_of(std::string_view("\n \0", 3)) + 1);
  return fail(Status::Failed, describe(function, result) +
                                  (log.empty() ? "" : "; build log:\n" + log));
}

bool Backend::timeOut(const Request &request) {
  return fail(Status::Exhausted, "the launch did not finish within " +
                                     std::to_string(request.timeLimit.count()) +
                                     " ms");
}

bool Backend::checkLimit(const char *what, uint64_t amount, uint64_t limit) {
  return amount <= limit ||
         fail(Status::Unsupported,
              std::string(what) + ": " + std::to_string(amount) +
                  " is over the device's limit of " + std::to_string(limit));
}

bool Backend::checkLimit(const char *what, Extent extent, Extent limit) {
  return checkLimit(what, extent[0], limit[0]) &&
         checkLimit(what, extent[1], limit[1]) &&
         checkLimit(what, extent[2], limit[2]);
}

bool Backend::checkGroupSize(Extent size, Extent limit,
                             uint64_t invocationLimit) {
  return checkLimit("group size", size, limit) &&
         checkLimit("invocations in a group",
                    uint64_t{size[0]} * size[1] * size[2], invocationLimit);
}

bool Backend::checkWorkgroupMemory(const Request &request,
                                   uint64_t variableBytes, uint64_t limit) {
  uint64_t total = variableBytes;
  for (size_t index = 0; index < request.arguments.size(); ++index)
    if (request.program.parameters[index].kind == runtime::ParameterKind::Local)
      total += request.arguments[index].size();
  return checkLimit("workgroup memory", total, limit);
}

} // namespace spvflow::runner
