//===- LevelZeroExtensions.h - What Level Zero 1.4 lacks --------*- C++ -*-===//
//
// Debian's headers are those of Level Zero 1.4. These are the later additions
// and the extensions of Intel's driver that the runner uses where they exist.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_LEVELZEROEXTENSIONS_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_LEVELZEROEXTENSIONS_H

#include <level_zero/ze_api.h>

namespace spvflow::runner::level_zero {

/// Each structure below consists of the common header and one word.
struct WordStructure {
  uint32_t stype = 0;
  void *pNext = nullptr;
  uint32_t value = 0;
};

/// zeInitDrivers, from version 1.10, and its ze_init_driver_type_desc_t.
using InitDrivers = ze_result_t (*)(uint32_t *, ze_driver_handle_t *,
                                    WordStructure *);
constexpr uint32_t kInitDriverTypeDesc = 0x00020021;
constexpr uint32_t kGpuDrivers = 1;

struct Extension {
  const char *name;
  uint32_t stype;
};

/// Extends zeKernelGetProperties with the kernel's greatest group.
constexpr Extension kKernelMaxGroupSize = {
    "ZE_extension_kernel_max_group_size_properties", 0x00010013};

/// Extends zeDeviceGetModuleProperties with flags.
constexpr Extension kDotProducts = {
    "ZE_intel_experimental_device_module_dp_properties", 0x00030013};
constexpr uint32_t kDpas = 2;

/// Extends zeDeviceGetProperties with flags for 2D block stores and loads.
constexpr Extension kBlockArrays = {
    "ZE_intel_experimental_device_block_array_properties", 0x00030007};
constexpr uint32_t kBlockStoreAndLoad = 3;

} // namespace spvflow::runner::level_zero

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_LEVELZEROEXTENSIONS_H
