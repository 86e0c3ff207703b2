//===- LevelZeroDevices.h - Finds Level Zero's devices ----------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_LEVELZERODEVICES_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_LEVELZERODEVICES_H

#include "runtime/drivers/runner/Backend.h"
#include "runtime/drivers/runner/LevelZeroExtensions.h"

namespace spvflow::runner::level_zero {

struct Device {
  ze_driver_handle_t driver = nullptr;
  ze_device_handle_t handle = nullptr;
  DeviceInfo info;
  ze_device_compute_properties_t limits{
      ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
  uint64_t largestAllocation = 0;
  bool hasKernelMaxGroupSize = false;
};

/// Initializes the GPU drivers and returns their devices. A GPU with several
/// tiles gives one device for each tile, whatever ZE_FLAT_DEVICE_HIERARCHY
/// says. NPUs are left out, as is a driver or a device that fails a query.
std::vector<Device> findDevices(const Library &loader, const CallCheck &check);

} // namespace spvflow::runner::level_zero

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_LEVELZERODEVICES_H
