//===- Drivers.h - Finds the devices of the driver APIs ---------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_DRIVERS_H
#define SPVFLOW_RUNTIME_DRIVERS_DRIVERS_H

#include "runtime/drivers/runner/Protocol.h"
#include "spvflow/runtime/Device.h"

namespace spvflow::input {
struct Input;
} // namespace spvflow::input

namespace spvflow::runtime {

constexpr llvm::StringLiteral kInterpreter = "interpreter";

/// How to start a runner.
struct DriverSetup {
  std::string api;
  /// For a simulated GPU, the words that ask for it, such as "no-gpu:dg2". It
  /// is never chosen otherwise.
  std::string simulator;
  /// NAME=VALUE, on top of this process's environment.
  std::vector<std::string> environment;
};

struct DriverDevice {
  DriverSetup setup;
  /// Its place in the runner's greeting.
  uint32_t index;
  runner::DeviceInfo info;
  /// What Device::open takes for it, such as "vulkan:0".
  std::string name;
};

llvm::ArrayRef<llvm::StringLiteral> driverApis();

/// Fails unless Device::open could know `name`, on some machine.
llvm::Error checkDeviceName(llvm::StringRef name);

/// Every device of `api`, simulated ones included. Fails, saying why, without
/// one.
llvm::Expected<std::vector<DriverDevice>>
listDevices(llvm::StringRef api, const DeviceOptions &options);

/// "SPIR-V 1.0 to 1.4".
std::string describeVersions(const runner::DeviceInfo &info);

/// The device's name, its versions of SPIR-V and its driver.
std::string describeDevice(const runner::DeviceInfo &info);

/// Whether DeviceOptions::buildFlags means anything to the device of this name.
bool takesBuildFlags(llvm::StringRef name);

class RunnerProcess;

struct OpenDriver {
  DriverDevice device;
  std::unique_ptr<RunnerProcess> process;
};
llvm::Expected<OpenDriver> openDriver(llvm::StringRef name,
                                      const DeviceOptions &options);

std::unique_ptr<Device> makeDriverDevice(OpenDriver driver,
                                         const DeviceOptions &options);

/// Faults are located in `origin`, if given: the file of the binary, which must
/// outlive the device.
std::unique_ptr<Device>
makeBinaryInterpreter(const DeviceOptions &options,
                      const input::Input *origin = nullptr);

/// Applies DeviceOptions::validate, under the rules of the `vulkan` device if
/// there is one. Fails with a LaunchError.
llvm::Error checkValid(llvm::ArrayRef<uint32_t> binary,
                       const DeviceOptions &options,
                       const runner::DeviceInfo *vulkan = nullptr);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DRIVERS_DRIVERS_H
