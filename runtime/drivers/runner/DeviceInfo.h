//===- DeviceInfo.h - What a device says about itself -----------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_DEVICEINFO_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_DEVICEINFO_H

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace spvflow::runner {

/// The uses of a capability that an API reports separately.
enum class Usage : uint8_t {
  Any,
  /// For atomics.
  Buffers,
  WorkgroupMemory,
  /// For float controls.
  Float16,
  Float32,
  Float64,
};

/// Whether a device supports one SPIR-V capability or extension.
struct Feature {
  /// As the SPIR-V grammar spells it.
  std::string name;
  bool isPresent = false;
  /// The API's own name for what the device must have, for messages.
  std::string apiName;
  Usage usage = Usage::Any;

  auto fields() { return std::tie(name, isPresent, apiName, usage); }
};

struct DeviceInfo {
  std::string name;
  /// The driver's name and version.
  std::string driver;
  bool isGpu = false;
  /// It takes SPIR-V 1.0 to 1.`newestMinor`; none at all if that is negative.
  int32_t newestMinor = -1;
  /// Vulkan forbids whatever is not listed. The drivers of the other two APIs
  /// accept much more than their queries cover.
  std::vector<Feature> features;
  /// The sizes that a kernel may require; empty if the device does not say.
  std::vector<uint32_t> subgroupSizes;
  /// Vulkan's relaxations of the layout rules.
  bool scalarBlockLayout = false;
  bool workgroupScalarBlockLayout = false;
  bool uniformBufferStandardLayout = false;

  auto fields() {
    return std::tie(name, driver, isGpu, newestMinor, features, subgroupSizes,
                    scalarBlockLayout, workgroupScalarBlockLayout,
                    uniformBufferStandardLayout);
  }
};

constexpr uint32_t kIntelVendorId = 0x8086;

/// Intel's GPU drivers up to 25.22 report SPIR-V 1.2 or 1.3, but they build the
/// 1.4 that Triton writes.
constexpr int32_t newestMinorBuilt(uint32_t vendorId, int32_t reported) {
  return vendorId == kIntelVendorId && (reported == 2 || reported == 3)
             ? 4
             : reported;
}

/// Adds the atomics on floats of one width. OpenCL and Level Zero give their
/// `flags` the same bits.
inline void addFloatAtomics(std::vector<Feature> &features, unsigned width,
                            uint64_t flags, const std::string &apiName) {
  constexpr uint64_t kAdd = 2, kMinMax = 4, kLocalShift = 16;
  std::string prefix = "AtomicFloat" + std::to_string(width);
  for (Usage usage : {Usage::Buffers, Usage::WorkgroupMemory}) {
    uint64_t bits = usage == Usage::Buffers ? flags : flags >> kLocalShift;
    features.push_back({prefix + "AddEXT", (bits & kAdd) != 0, apiName, usage});
    features.push_back(
        {prefix + "MinMaxEXT", (bits & kMinMax) != 0, apiName, usage});
  }
}

} // namespace spvflow::runner

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_DEVICEINFO_H
