//===- Protocol.h - Messages between a Device and its runner ----*- C++ -*-===//
//
// `spvflow-runner API` inherits a Channel. It sends a Greeting, and then a
// Reply to each Request until the channel closes.
//
// The runner links no LLVM, so neither does this file.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_PROTOCOL_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_PROTOCOL_H

#include "runtime/drivers/runner/DeviceInfo.h"
#include "runtime/launch/ParameterKind.h"
#include "spvflow/runtime/Launch.h"

#include <chrono>
#include <tuple>

namespace spvflow::runner {

using runtime::Extent;
using runtime::Status;

struct Greeting {
  std::vector<DeviceInfo> devices;
  /// Why there may be none.
  std::string problem;

  auto fields() { return std::tie(devices, problem); }
};

struct SpecConstant {
  uint32_t id = 0;
  uint32_t size = 0;
  uint64_t bits = 0;

  bool operator==(const SpecConstant &) const = default;
};

struct Binding {
  runtime::ParameterKind kind = {};
  uint32_t set = 0;
  uint32_t binding = 0;

  bool isBuffer() const {
    return kind == runtime::ParameterKind::Buffer ||
           kind == runtime::ParameterKind::UniformBuffer;
  }
  bool operator==(const Binding &) const = default;
};

/// All that goes into a build. The runner keeps the last one.
struct Program {
  std::vector<uint32_t> words;
  std::string entry;
  std::string buildFlags;
  std::vector<SpecConstant> specConstants;
  std::vector<Binding> parameters;
  uint32_t pushConstantBytes = 0;
  uint64_t workgroupBytes = 0;
  Extent groupSize = {1, 1, 1};
  /// Such variables outlive a launch, so each launch needs a build of its own.
  bool hasProgramScopeVariables = false;

  bool operator==(const Program &) const = default;
  auto fields() {
    return std::tie(words, entry, buildFlags, specConstants, parameters,
                    pushConstantBytes, workgroupBytes, groupSize,
                    hasProgramScopeVariables);
  }
};

using Bytes = std::vector<uint8_t>;

struct Request {
  /// An index into the Greeting, the same for all of a runner's requests.
  uint32_t device = 0;
  Program program;
  Extent groups = {1, 1, 1};
  /// One for each parameter.
  std::vector<Bytes> arguments;
  Bytes pushConstants;
  std::chrono::milliseconds timeLimit{};

  auto fields() {
    return std::tie(device, program, groups, arguments, pushConstants,
                    timeLimit);
  }
};

/// After the status Exhausted, the runner exits.
struct Reply {
  Status status = Status::Computed;
  std::string message;
  uint32_t subgroupSize = 0;
  std::vector<Bytes> arguments;

  auto fields() { return std::tie(status, message, subgroupSize, arguments); }
};

} // namespace spvflow::runner

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_PROTOCOL_H
