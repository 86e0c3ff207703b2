//===- Device.h - Runs SPIR-V binaries --------------------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DEVICE_H
#define SPVFLOW_RUNTIME_DEVICE_H

#include "spvflow/runtime/Interpreter.h"

#include "llvm/Support/Error.h"

#include <chrono>
#include <memory>

namespace spvflow::runtime {

struct DeviceOptions {
  InterpreterOptions interpreter;
  /// For a driver to start, and for each build and launch together.
  std::chrono::milliseconds timeLimit{30'000};
  /// Drivers run invalid modules without complaint, so turn this off only for a
  /// binary known to be valid, or to see what a driver makes of one that is
  /// not.
  bool validate = true;
  /// Passes what drivers and their layers print on to standard error.
  bool showDriverOutput = false;
  /// By default ../libexec/spvflow/spvflow-runner from the running program.
  std::string runnerPath;
  /// Options for the compiler of a Level Zero or OpenCL driver.
  std::string buildFlags;
};

/// A driver lives in a child process, which serves any number of modules and is
/// started again after a crash. A Device is for one thread at a time.
class Device {
public:
  /// `name` is "interpreter", "level-zero", "opencl" or "vulkan". A driver API
  /// may be followed by a colon and a device's number or part of its name. An
  /// error says why there is no such device.
  static llvm::Expected<std::unique_ptr<Device>>
  open(llvm::StringRef name, const DeviceOptions &options = {});

  virtual ~Device() = default;

  /// As in Outcome::device.
  virtual std::string description() const = 0;

  /// Each launch starts with fresh variables. Running the same binary again
  /// does not build it again, unless it has program-scope variables.
  virtual Outcome run(llvm::ArrayRef<uint32_t> binary,
                      const Launch &launch) = 0;

  /// Releases what the driver holds, and says if that fails. The destructor
  /// does the same in silence, and another `run` starts the driver again.
  virtual llvm::Error close() { return llvm::Error::success(); }
};

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DEVICE_H
