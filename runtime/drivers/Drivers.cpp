//===- Drivers.cpp - Finds the devices of the driver APIs -----------------===//
//
// Beside the runner there may be a folder `drivers`, with the CPU OpenCL
// runtime that scripts/setup installs. It is used when the system has no device
// that takes SPIR-V, unless the user has chosen OpenCL's drivers.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/Drivers.h"
#include "runtime/drivers/RunnerProcess.h"
#include "runtime/launch/Data.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::Expected;
using llvm::StringRef;

namespace spvflow::runtime {
namespace {

std::string besideRunner(const DeviceOptions &options, StringRef name) {
  return (llvm::sys::path::parent_path(runnerPath(options)) + "/" + name).str();
}

/// Empty without that folder. Its runtime needs the newer libstdc++ there.
std::vector<std::string> bundledOpenCL(const DeviceOptions &options) {
  std::string folder = besideRunner(options, "drivers");
  if (!llvm::sys::fs::is_directory(folder))
    return {};
  std::vector<std::string> environment = {"LD_LIBRARY_PATH=" + folder + "/lib"};
  if (const char *path = getenv("LD_LIBRARY_PATH"); path && *path)
    environment[0] =
        std::string("LD_LIBRARY_PATH=") + path + ":" + folder + "/lib";
  if (!getenv("OCL_ICD_VENDORS"))
    environment.push_back("OCL_ICD_VENDORS=" + folder + "/etc/OpenCL/vendors");
  return environment;
}

constexpr llvm::StringLiteral kNoGpu = "no-gpu";
/// Tiger Lake, which is the default, Arc and Data Center Max.
constexpr llvm::StringLiteral kFamilies[] = {"tgllp", "dg2", "pvc"};

/// Intel's driver, told to write commands to a file and not to a GPU.
DriverSetup noGpuSetup(StringRef family) {
  DriverSetup setup{"level-zero",
                    (kNoGpu + ":" + family).str(),
                    {"NEOReadDebugKeys=1", "SetCommandStreamReceiver=1",
                     "AUBDumpCaptureFileName=/dev/null",
                     ("ProductFamilyOverride=" + family).str()}};
  // The later families have no default configuration of slices and units.
  if (family != kFamilies[0])
    setup.environment.emplace_back("HardwareInfoOverride=2x4x16");
  return setup;
}

/// In the order in which they are tried.
std::vector<DriverSetup> setupsOf(StringRef api, const DeviceOptions &options) {
  std::vector<DriverSetup> setups = {{api.str()}};
  std::vector<std::string> bundled = bundledOpenCL(options);
  if (api == "opencl" && !bundled.empty())
    setups.push_back({api.str(), "", bundled});
  if (api == "level-zero") {
    bundled.push_back("ZE_ENABLE_ALT_DRIVERS=" +
                      besideRunner(options, "libspvflow-ze-test-driver.so"));
    setups.push_back({api.str(), "test-driver", bundled});
    for (StringRef family : kFamilies)
      setups.push_back(noGpuSetup(family));
  }
  return setups;
}

bool takesSpirv(const DriverDevice &device) {
  return device.info.newestMinor >= 0;
}

/// A runner with at least one device that takes SPIR-V.
struct Driver {
  std::unique_ptr<RunnerProcess> process;
  std::vector<DriverDevice> devices;
};

Expected<Driver> startDriver(const DriverSetup &setup,
                             const DeviceOptions &options) {
  runner::Greeting greeting;
  auto process = RunnerProcess::start(setup, options, greeting);
  if (!process)
    return process.takeError();
  Driver driver{std::move(*process)};
  for (uint32_t index = 0; index < greeting.devices.size(); ++index)
    driver.devices.push_back(
        {setup, index, greeting.devices[index],
         setup.api + ":" +
             (setup.simulator.empty() ? std::to_string(index)
                                      : setup.simulator)});
  if (llvm::any_of(driver.devices, takesSpirv))
    return driver;
  if (!greeting.problem.empty())
    return llvm::createStringError(greeting.problem);
  return llvm::createStringError(driver.devices.empty()
                                     ? "the loader finds no device"
                                     : "no device takes SPIR-V");
}

/// The first setup for `simulator` that works, or the last one's error.
Expected<Driver> startDriver(StringRef api, StringRef simulator,
                             const DeviceOptions &options) {
  std::string problem;
  for (const DriverSetup &setup : setupsOf(api, options)) {
    if (setup.simulator != simulator)
      continue;
    Expected<Driver> driver = startDriver(setup, options);
    if (driver)
      return driver;
    problem = llvm::toString(driver.takeError());
  }
  return llvm::createStringError(problem);
}

std::vector<std::string> simulatorsOf(StringRef api,
                                      const DeviceOptions &options) {
  std::vector<std::string> words;
  for (const DriverSetup &setup : setupsOf(api, options))
    if (!setup.simulator.empty())
      words.push_back(setup.simulator);
  return words;
}

} // namespace

llvm::ArrayRef<llvm::StringLiteral> driverApis() {
  static constexpr llvm::StringLiteral apis[] = {"level-zero", "opencl",
                                                 "vulkan"};
  return apis;
}

llvm::Error checkDeviceName(StringRef name) {
  if (StringRef family = name; family.consume_front("level-zero:no-gpu:") &&
                               !llvm::is_contained(kFamilies, family))
    return makeError("'{0}' is not a family of GPUs; the families are {1}",
                     family, llvm::join(llvm::ArrayRef(kFamilies), ", "));
  if (name == kInterpreter ||
      llvm::is_contained(driverApis(), name.split(':').first))
    return llvm::Error::success();
  return makeError("'{0}' is not a device; the devices are {1}, {2}", name,
                   kInterpreter, llvm::join(driverApis(), ", "));
}

std::string describeVersions(const runner::DeviceInfo &info) {
  if (info.newestMinor <= 0)
    return info.newestMinor ? "no SPIR-V" : "SPIR-V 1.0";
  return "SPIR-V 1.0 to 1." + std::to_string(info.newestMinor);
}

std::string describeDevice(const runner::DeviceInfo &info) {
  return info.name + "; " + describeVersions(info) +
         (info.driver.empty() ? "" : "; driver " + info.driver);
}

bool takesBuildFlags(StringRef name) {
  return name.starts_with("level-zero") || name.starts_with("opencl");
}

Expected<std::vector<DriverDevice>> listDevices(StringRef api,
                                                const DeviceOptions &options) {
  std::vector<std::string> simulators = simulatorsOf(api, options);
  simulators.insert(simulators.begin(), "");
  std::vector<DriverDevice> all;
  std::vector<std::string> problems;
  for (const std::string &simulator : simulators) {
    if (Expected<Driver> driver = startDriver(api, simulator, options))
      llvm::append_range(all, driver->devices);
    else
      problems.push_back(llvm::toString(driver.takeError()));
  }
  if (all.empty())
    return llvm::createStringError(problems.front());
  return all;
}

Expected<OpenDriver> openDriver(StringRef name, const DeviceOptions &options) {
  auto [api, choice] = name.split(':');
  std::vector<std::string> simulators = simulatorsOf(api, options);
  std::string simulator =
      choice == kNoGpu ? noGpuSetup(kFamilies[0]).simulator : choice.str();
  bool isSimulated = llvm::is_contained(simulators, simulator);
  Expected<Driver> driver =
      startDriver(api, isSimulated ? simulator : "", options);
  if (!driver)
    return makeError("no {0} device: {1}{2}", name,
                     llvm::toString(driver.takeError()),
                     simulators.empty() || isSimulated
                         ? ""
                         : "; spv-run --list-devices shows the simulated GPUs");

  bool isNumber = !choice.empty() && llvm::all_of(choice, llvm::isDigit);
  const DriverDevice *best = nullptr;
  for (const DriverDevice &device : driver->devices) {
    bool matches = isSimulated || device.name == name ||
                   (!isNumber &&
                    (choice.empty() ||
                     StringRef(device.info.name).contains_insensitive(choice)));
    if (matches && takesSpirv(device) &&
        (!best || device.info.isGpu > best->info.isGpu))
      best = &device;
  }
  if (!best)
    return makeError("no {0} device that takes SPIR-V matches '{1}'; see "
                     "spv-run --list-devices",
                     api, choice);
  return OpenDriver{*best, std::move(driver->process)};
}

} // namespace spvflow::runtime
