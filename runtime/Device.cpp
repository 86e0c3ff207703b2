//===- Device.cpp - Opens a device by its name ----------------------------===//

#include "binary/SpirvTools.h"
#include "runtime/drivers/RunnerProcess.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Signature.h"

namespace spvflow::runtime {

llvm::Error checkValid(llvm::ArrayRef<uint32_t> binary,
                       const DeviceOptions &options,
                       const runner::DeviceInfo *vulkan) {
  if (!options.validate)
    return llvm::Error::success();
  binary::ValidationOptions rules;
  if (vulkan) {
    rules.targetEnv = vulkan->newestMinor >= 6 ? "vulkan1.3" : "vulkan1.2";
    rules.layouts = {vulkan->scalarBlockLayout,
                     vulkan->workgroupScalarBlockLayout,
                     vulkan->uniformBufferStandardLayout};
  }
  binary::Validation validation = binary::runSpirvVal(binary, rules);
  if (validation.verdict != binary::Validation::Invalid)
    return llvm::Error::success();
  return llvm::make_error<LaunchError>(
      Status::Invalid,
      llvm::formatv("the binary is not valid{0}: {1}",
                    vulkan ? " for Vulkan" : "", validation.message));
}

llvm::Expected<std::unique_ptr<Device>>
Device::open(llvm::StringRef name, const DeviceOptions &options) {
  if (llvm::Error error = checkDeviceName(name))
    return error;
  if (name == kInterpreter)
    return makeBinaryInterpreter(options);
  llvm::Expected<OpenDriver> driver = openDriver(name, options);
  if (!driver)
    return driver.takeError();
  return makeDriverDevice(std::move(*driver), options);
}

} // namespace spvflow::runtime
