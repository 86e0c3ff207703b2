//===- LevelZeroDevices.cpp - Finds Level Zero's devices ------------------===//

#include "runtime/drivers/runner/LevelZeroDevices.h"

#include <algorithm>
#include <set>

namespace spvflow::runner::level_zero {
namespace {

/// The list that `query(&count, items)` gives; empty if it fails.
template <typename Item, typename Query>
std::vector<Item> enumerate(Query query) {
  uint32_t count = 0;
  if (!query(&count, static_cast<Item *>(nullptr)))
    return {};
  std::vector<Item> items(count);
  if (count && !query(&count, items.data()))
    return {};
  items.resize(std::min<size_t>(count, items.size()));
  return items;
}

/// Intel packs the three parts of its library's version into the number.
std::string formatDriverVersion(uint32_t vendorId, uint32_t version) {
  if (vendorId != kIntelVendorId)
    return std::to_string(version);
  return "Intel " + std::to_string(version >> 24) + "." +
         std::to_string(version >> 16 & 0xff) + "." +
         std::to_string(version & 0xffff);
}

class DeviceFinder {
public:
  DeviceFinder(const Library &loader, const CallCheck &check)
      : loader(loader), check(check) {}

  std::vector<Device> run() {
    for (ze_driver_handle_t each : initDrivers())
      addDriver(each);
    return std::move(devices);
  }

private:
  std::vector<ze_driver_handle_t> initDrivers() {
    if (auto init = reinterpret_cast<InitDrivers>(
            loader.findIfPresent("zeInitDrivers"))) {
      WordStructure desc{.stype = kInitDriverTypeDesc, .value = kGpuDrivers};
      auto drivers = enumerate<ze_driver_handle_t>([&](auto... arguments) {
        return init(arguments..., &desc) == ZE_RESULT_SUCCESS;
      });
      // A driver that predates the function is found only through zeInit.
      if (!drivers.empty())
        return drivers;
    }
    if (!SPVFLOW_CALL(zeInit, ZE_INIT_FLAG_GPU_ONLY))
      return {};
    return enumerate<ze_driver_handle_t>([&](auto... arguments) {
      return SPVFLOW_CALL(zeDriverGet, arguments...);
    });
  }

  void addDriver(ze_driver_handle_t handle) {
    driver = handle;
    driverProperties = {ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    if (!SPVFLOW_CALL(zeDriverGetProperties, driver, &driverProperties))
      return;
    extensions.clear();
    for (const auto &extension :
         enumerate<ze_driver_extension_properties_t>([&](auto... arguments) {
           return SPVFLOW_CALL(zeDriverGetExtensionProperties, driver,
                               arguments...);
         }))
      extensions.insert(extension.name);
    for (ze_device_handle_t root :
         enumerate<ze_device_handle_t>([&](auto... arguments) {
           return SPVFLOW_CALL(zeDeviceGet, driver, arguments...);
         }))
      addRootDevice(root);
  }

  /// A root device would spread a launch and its buffers over its tiles.
  void addRootDevice(ze_device_handle_t root) {
    auto tiles = enumerate<ze_device_handle_t>([&](auto... arguments) {
      return SPVFLOW_FIND(loader, zeDeviceGetSubDevices)(root, arguments...) ==
             ZE_RESULT_SUCCESS;
    });
    if (tiles.empty())
      addDevice(root, "");
    for (size_t index = 0; index < tiles.size(); ++index)
      addDevice(tiles[index], ", tile " + std::to_string(index));
  }

  /// Adds `structure` to a query, provided that the driver has its extension.
  template <typename Structure>
  bool extend(void *&chain, const char *extension, Structure &structure) {
    if (!extensions.contains(extension))
      return false;
    structure.pNext = chain;
    chain = &structure;
    return true;
  }

  void addDevice(ze_device_handle_t handle, const std::string &suffix) {
    ze_device_properties_t general{.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
                                   .type = ZE_DEVICE_TYPE_GPU};
    WordStructure blocks{kBlockArrays.stype};
    bool reportsBlocks = extend(general.pNext, kBlockArrays.name, blocks);
    // Older loaders return an NPU's driver even when asked for GPUs only.
    if (!SPVFLOW_CALL(zeDeviceGetProperties, handle, &general) ||
        general.type == ZE_DEVICE_TYPE_VPU)
      return;

    Device device{
        .driver = driver,
        .handle = handle,
        .info = {.name = general.name + suffix,
                 .driver = formatDriverVersion(general.vendorId,
                                               driverProperties.driverVersion),
                 .isGpu = general.type == ZE_DEVICE_TYPE_GPU},
        .largestAllocation = general.maxMemAllocSize,
        .hasKernelMaxGroupSize = extensions.contains(kKernelMaxGroupSize.name)};
    if (!readModuleProperties(handle, general.vendorId, device.info) ||
        !SPVFLOW_CALL(zeDeviceGetComputeProperties, handle, &device.limits))
      return;
    if (reportsBlocks)
      device.info.features.push_back({"Subgroup2DBlockIOINTEL",
                                      (blocks.value & kBlockStoreAndLoad) != 0,
                                      "2D block loads and stores"});
    std::copy_n(device.limits.subGroupSizes,
                std::min<uint32_t>(device.limits.numSubGroupSizes,
                                   ZE_SUBGROUPSIZE_COUNT),
                std::back_inserter(device.info.subgroupSizes));
    devices.push_back(std::move(device));
  }

  bool readModuleProperties(ze_device_handle_t handle, uint32_t vendorId,
                            DeviceInfo &info) {
    ze_device_module_properties_t modules{
        ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
    ze_float_atomic_ext_properties_t atomics{
        ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES};
    WordStructure dotProducts{kDotProducts.stype};
    bool reportsAtomics =
        extend(modules.pNext, ZE_FLOAT_ATOMICS_EXT_NAME, atomics);
    bool reportsDpas = extend(modules.pNext, kDotProducts.name, dotProducts);
    if (!SPVFLOW_CALL(zeDeviceGetModuleProperties, handle, &modules))
      return false;

    if (modules.spirvVersionSupported)
      info.newestMinor = newestMinorBuilt(
          vendorId, ZE_MINOR_VERSION(modules.spirvVersionSupported));
#define SPVFLOW_FLAG(flag) (modules.flags & (flag)) != 0, #flag
    info.features = {
        {"Float16", SPVFLOW_FLAG(ZE_DEVICE_MODULE_FLAG_FP16)},
        {"Float64", SPVFLOW_FLAG(ZE_DEVICE_MODULE_FLAG_FP64)},
        {"Int64Atomics", SPVFLOW_FLAG(ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS)}};
#undef SPVFLOW_FLAG
    if (reportsAtomics)
      for (auto [width, flags] : {std::pair(16U, atomics.fp16Flags),
                                  std::pair(32U, atomics.fp32Flags),
                                  std::pair(64U, atomics.fp64Flags)})
        addFloatAtomics(info.features, width, flags, ZE_FLOAT_ATOMICS_EXT_NAME);
    if (reportsDpas)
      info.features.push_back({"SubgroupMatrixMultiplyAccumulateINTEL",
                               (dotProducts.value & kDpas) != 0, "DPAS"});
    return true;
  }

  const Library &loader;
  const CallCheck &check;
  std::vector<Device> devices;
  /// The driver whose devices are being added.
  ze_driver_handle_t driver = nullptr;
  ze_driver_properties_t driverProperties{ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
  std::set<std::string> extensions;
};

} // namespace

std::vector<Device> findDevices(const Library &loader, const CallCheck &check) {
  return DeviceFinder(loader, check).run();
}

} // namespace spvflow::runner::level_zero
