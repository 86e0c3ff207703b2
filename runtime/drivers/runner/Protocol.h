//===- Protocol.h - Messages between a Device and its runner ----*- C++ -*-===//
//
// `spvflow-runner API` finds a socket as descriptor 3. It sends a Greeting, and
// then a Reply to each Request until the socket closes. A message is its length
// and its fields, in host byte order: both ends come from one build.
//
// The runner links no LLVM, so neither does this file.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_PROTOCOL_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_PROTOCOL_H

#include "runtime/drivers/runner/DeviceInfo.h"
#include "runtime/launch/Limits.h"
#include "runtime/launch/ParameterKind.h"
#include "spvflow/runtime/Launch.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <poll.h>
#include <string_view>
#include <sys/socket.h>
#include <tuple>

namespace spvflow::runner {

using runtime::Extent;
using runtime::Status;

constexpr int kSocket = 3;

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
    return kind <= runtime::ParameterKind::UniformBuffer;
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

namespace detail {

template <typename T>
concept Plain = std::is_trivially_copyable_v<T>;

template <typename T>
void encode(std::string &out, T &value) {
  if constexpr (Plain<T>) {
    out.append(reinterpret_cast<const char *>(&value), sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto &...field) { (encode(out, field), ...); },
               value.fields());
  } else {
    uint64_t size = value.size();
    encode(out, size);
    if constexpr (Plain<typename T::value_type>)
      out.append(reinterpret_cast<const char *>(value.data()),
                 size * sizeof(typename T::value_type));
    else
      for (auto &element : value)
        encode(out, element);
  }
}

inline bool take(std::string_view &in, void *to, size_t size) {
  if (size > in.size())
    return false;
  std::copy_n(in.begin(), size, static_cast<char *>(to));
  in.remove_prefix(size);
  return true;
}

template <typename T>
bool decode(std::string_view &in, T &value) {
  if constexpr (Plain<T>) {
    return take(in, &value, sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    return std::apply(
        [&](auto &...field) { return (decode(in, field) && ...); },
        value.fields());
  } else {
    uint64_t size = 0;
    if (!decode(in, size) || size > in.size())
      return false;
    value.resize(size);
    if constexpr (Plain<typename T::value_type>)
      return take(in, value.data(), size * sizeof(typename T::value_type));
    else
      return std::all_of(value.begin(), value.end(),
                         [&](auto &element) { return decode(in, element); });
  }
}

} // namespace detail

/// One end of the socket. Transfers fail if it closes or the deadline passes.
struct Channel {
  using Clock = std::chrono::steady_clock;

  int socket = kSocket;
  Clock::time_point deadline = Clock::time_point::max();

  template <typename Message>
  bool send(Message &message) const {
    std::string bytes;
    detail::encode(bytes, message);
    uint64_t size = bytes.size();
    return transfer(POLLOUT, &size, sizeof size) &&
           transfer(POLLOUT, bytes.data(), size);
  }

  template <typename Message>
  bool receive(Message &message) const {
    uint64_t size = 0;
    if (!transfer(POLLIN, &size, sizeof size) ||
        size > 4 * runtime::kMaxLaunchBytes)
      return false;
    std::string bytes(size, 0);
    std::string_view rest = bytes;
    return transfer(POLLIN, bytes.data(), size) &&
           detail::decode(rest, message) && rest.empty();
  }

  bool expired() const { return Clock::now() >= deadline; }

  bool transfer(short direction, void *data, size_t size) const {
    for (auto *next = static_cast<char *>(data); size;) {
      pollfd wanted{socket, direction, 0};
      if (expired())
        return false;
      if (poll(&wanted, 1, /*timeout=*/50) <= 0)
        continue;
      ssize_t done =
          direction == POLLIN
              ? recv(socket, next, size, MSG_DONTWAIT)
              : ::send(socket, next, size, MSG_DONTWAIT | MSG_NOSIGNAL);
      if (done < 0 && (errno == EINTR || errno == EAGAIN))
        continue;
      if (done <= 0)
        return false;
      next += done;
      size -= done;
    }
    return true;
  }
};

} // namespace spvflow::runner

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_PROTOCOL_H
