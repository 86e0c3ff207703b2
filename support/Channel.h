//===- Channel.h - A socket between a parent and its child ------*- C++ -*-===//

#ifndef SPVFLOW_SUPPORT_CHANNEL_H
#define SPVFLOW_SUPPORT_CHANNEL_H

#include "support/Codec.h"

#include <cerrno>
#include <chrono>
#include <poll.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

namespace spvflow {

/// One end of the socket. A transfer fails if the other end closes or the
/// deadline passes; it never raises SIGPIPE.
struct Channel {
  using Clock = std::chrono::steady_clock;

  /// The descriptor at which a spawned program finds its end.
  static constexpr int kInherited = 3;

  int socket = kInherited;
  Clock::time_point deadline = Clock::time_point::max();

  template <typename Message>
  bool send(const Message &message) const {
    std::string bytes = encodeMessage(message);
    uint64_t size = bytes.size();
    return transfer(POLLOUT, &size, sizeof size) &&
           transfer(POLLOUT, bytes.data(), size);
  }

  template <typename Message>
  bool receive(Message &message) const {
    uint64_t size = 0;
    if (!transfer(POLLIN, &size, sizeof size))
      return false;
    // A broken peer may send any size, so memory grows only as bytes arrive.
    constexpr uint64_t kChunk = 16 << 20;
    std::string bytes;
    while (bytes.size() < size) {
      size_t done = bytes.size();
      bytes.resize(std::min(size, done + kChunk));
      if (!transfer(POLLIN, bytes.data() + done, bytes.size() - done))
        return false;
    }
    return decodeMessage(bytes, message);
  }

  bool expired() const { return Clock::now() >= deadline; }

  /// For a spawned program: ends the process as soon as its parent is gone,
  /// whatever it is doing then.
  void exitWithPeer() const {
    std::thread([closed = pollfd{socket, /*events=*/0, 0}]() mutable {
      while (poll(&closed, 1, /*timeout=*/-1) <= 0)
        continue;
      _exit(EXIT_FAILURE);
    }).detach();
  }

private:
  bool transfer(short direction, void *data, size_t size) const {
    for (auto *next = static_cast<char *>(data); size;) {
      if (expired())
        return false;
      ssize_t done =
          direction == POLLIN
              ? recv(socket, next, size, MSG_DONTWAIT)
              : ::send(socket, next, size, MSG_DONTWAIT | MSG_NOSIGNAL);
      if (done < 0 && (errno == EINTR || errno == EAGAIN)) {
        pollfd wanted{socket, direction, 0};
        poll(&wanted, 1, /*timeout=*/50);
        continue;
      }
      if (done <= 0)
        return false;
      next += done;
      size -= done;
    }
    return true;
  }
};

} // namespace spvflow

#endif // SPVFLOW_SUPPORT_CHANNEL_H
