//===- State.h - What the test driver's functions share ---------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_TEST_DRIVER_STATE_H
#define SPVFLOW_RUNTIME_DRIVERS_TEST_DRIVER_STATE_H

#include "runtime/drivers/test-driver/Driver.h"

#include <map>
#include <optional>

namespace spvflow::test_driver {

struct State {
  ~State() {
    if (size_t count = liveHandles + allocations.size())
      std::fprintf(stderr, "test driver: %zu handle(s) leaked\n", count);
  }

  runner::Library loader{runner::opencl::kLoader};
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  size_t liveHandles = 0;
  /// Whether each is device memory.
  std::map<const void *, bool> allocations;
};

inline State &state() {
  static State instance;
  return instance;
}

/// The value of `name=value` in SPVFLOW_ZE_DEVICE, or an empty string for a
/// bare `name`.
std::optional<std::string> findSetting(const std::string &name);
uint64_t numericSetting(const std::string &name, uint64_t otherwise);

/// Whether the handle is one of a GPU with tiles, rather than of a tile.
bool isRootOfTiles(ze_device_handle_t device);

/// The structure of this type in a pNext chain, or null.
template <typename T>
T *findInChain(void *chain, uint32_t type) {
  for (; chain; chain = static_cast<T *>(chain)->pNext)
    if (static_cast<uint32_t>(static_cast<T *>(chain)->stype) == type)
      return static_cast<T *>(chain);
  return nullptr;
}

} // namespace spvflow::test_driver

#endif // SPVFLOW_RUNTIME_DRIVERS_TEST_DRIVER_STATE_H
