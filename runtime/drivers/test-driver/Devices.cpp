//===- Devices.cpp - The devices that the test driver poses as ------------===//
//
// By default there is one device, which has every feature that Level Zero can
// be asked about. SPVFLOW_ZE_DEVICE takes features away, and adds tiles or an
// NPU.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/test-driver/State.h"

#include <sstream>

namespace spvflow::test_driver {

using namespace runner::level_zero;
using namespace runner::opencl;

std::optional<std::string> findSetting(const std::string &name) {
  const char *settings = getenv("SPVFLOW_ZE_DEVICE");
  std::istringstream stream(settings ? settings : "");
  for (std::string setting; std::getline(stream, setting, ',');) {
    if (setting == name)
      return "";
    if (setting.starts_with(name + "="))
      return setting.substr(name.size() + 1);
  }
  return std::nullopt;
}

uint64_t numericSetting(const std::string &name, uint64_t otherwise) {
  std::optional<std::string> text = findSetting(name);
  return text ? std::strtoull(text->c_str(), nullptr, 10) : otherwise;
}

namespace {

enum Identity : uint8_t { NpuDriver, Npu, Driver, Root, Tile0, Tile1, Count };

/// Newer loaders take the first word of a handle for their own.
void *handleOf(Identity object) {
  static void *objects[Count][4];
  return static_cast<void *>(objects[object]);
}

/// Answers a query for a count and a list.
template <typename Item, typename Make>
ze_result_t answer(size_t size, uint32_t *count, Item *list, Make make) {
  for (size_t index = 0; list && index < std::min<size_t>(*count, size);
       ++index)
    make(list[index], index);
  *count = size;
  return ZE_RESULT_SUCCESS;
}

template <typename Handle>
ze_result_t listHandles(const std::vector<Identity> &objects, uint32_t *count,
                        Handle *list) {
  return answer(objects.size(), count, list, [&](Handle &handle, size_t index) {
    handle = static_cast<Handle>(handleOf(objects[index]));
  });
}

/// The NPU's driver comes first, and whatever the caller has asked for.
ze_result_t listDrivers(uint32_t *count, ze_driver_handle_t *drivers) {
  return listHandles(findSetting("npu") ? std::vector{NpuDriver, Driver}
                                        : std::vector{Driver},
                     count, drivers);
}

ze_result_t initialize() {
  if (state().loader.handle && !state().device)
    for (cl_device_id device : allDevices(state().loader))
      if (!state().device && newestMinor(state().loader, device) >= 0)
        state().device = device;
  return state().device ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}

template <typename T>
T query(cl_device_info what) {
  return deviceValue<T>(state().loader, state().device, what);
}

uint32_t flagsUnless(const std::string &setting, uint32_t flags) {
  return findSetting(setting) ? 0 : flags;
}

ze_result_t getProperties(ze_device_handle_t device,
                          ze_device_properties_t &out) {
  out.type = device == handleOf(Npu) ? ZE_DEVICE_TYPE_VPU : ZE_DEVICE_TYPE_CPU;
  out.vendorId = numericSetting("vendor", query<cl_uint>(CL_DEVICE_VENDOR_ID));
  out.maxMemAllocSize = numericSetting(
      "buffer-size", query<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  std::snprintf(
      out.name, sizeof out.name, "spvflow test driver, on OpenCL's %s",
      deviceText(state().loader, state().device, CL_DEVICE_NAME).c_str());
  if (auto *blocks = findInChain<WordStructure>(out.pNext, kBlockArrays.stype))
    blocks->value = flagsUnless("no-2d-block-io", kBlockStoreAndLoad);
  return ZE_RESULT_SUCCESS;
}

ze_result_t getModuleProperties(ze_device_handle_t device,
                                ze_device_module_properties_t &out) {
  if (device == handleOf(Npu))
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
  const char *minor = getenv("SPVFLOW_ZE_SPIRV_MINOR");
  out.spirvVersionSupported =
      ZE_MAKE_VERSION(1, (minor ? std::strtol(minor, nullptr, 10)
                                : newestMinor(state().loader, state().device)));
  out.flags =
      flagsUnless("no-fp16", ZE_DEVICE_MODULE_FLAG_FP16) |
      flagsUnless("no-fp64", ZE_DEVICE_MODULE_FLAG_FP64) |
      flagsUnless("no-int64-atomics", ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
  if (auto *atomics = findInChain<ze_float_atomic_ext_properties_t>(
          out.pNext, ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES))
    atomics->fp16Flags = atomics->fp32Flags = atomics->fp64Flags = flagsUnless(
        "no-float-atomics", ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD |
                                ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_MIN_MAX |
                                ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD |
                                ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_MIN_MAX);
  if (auto *dots = findInChain<WordStructure>(out.pNext, kDotProducts.stype))
    dots->value = flagsUnless("no-dpas", kDpas);
  return ZE_RESULT_SUCCESS;
}

ze_result_t getComputeProperties(ze_device_compute_properties_t &out) {
  out.maxTotalGroupSize = out.maxGroupSizeX = out.maxGroupSizeY =
      out.maxGroupSizeZ = numericSetting(
          "group-size", query<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  out.maxGroupCountX = out.maxGroupCountY = out.maxGroupCountZ = UINT32_MAX;
  out.maxSharedLocalMemory = numericSetting(
      "workgroup-memory", query<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE));
  out.numSubGroupSizes = 0;
  for (uint32_t size : subgroupSizesOf(state().loader, state().device))
    if (size >= numericSetting("least-subgroup-size", 1) &&
        out.numSubGroupSizes < ZE_SUBGROUPSIZE_COUNT)
      out.subGroupSizes[out.numSubGroupSizes++] = size;
  return ZE_RESULT_SUCCESS;
}

} // namespace

bool isRootOfTiles(ze_device_handle_t device) {
  return device == handleOf(Root) && findSetting("tiles");
}

void fill(ze_global_dditable_t &table) {
  define<"zeInit">(table.pfnInit, [](auto) { return initialize(); });
}

void fillInitDrivers(InitDrivers &entry) {
  if (findSetting("no-init-drivers"))
    return;
  define<"zeInitDrivers">(entry, [](uint32_t *count, auto *drivers, auto) {
    ze_result_t result = initialize();
    return result == ZE_RESULT_SUCCESS ? listDrivers(count, drivers) : result;
  });
}

void fill(ze_driver_dditable_t &table) {
  define<"zeDriverGet">(table.pfnGet, [](uint32_t *count, auto *drivers) {
    return listDrivers(count, drivers);
  });
  table.pfnGetApiVersion = [](ze_driver_handle_t, ze_api_version_t *version) {
    *version = ZE_API_VERSION_1_0;
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetProperties = [](ze_driver_handle_t, ze_driver_properties_t *) {
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetExtensionProperties = [](ze_driver_handle_t, uint32_t *count,
                                       ze_driver_extension_properties_t *list) {
    static constexpr const char *kNames[] = {
        ZE_FLOAT_ATOMICS_EXT_NAME, kKernelMaxGroupSize.name, kDotProducts.name,
        kBlockArrays.name};
    return answer(findSetting("no-extensions") ? 0 : std::size(kNames), count,
                  list, [](auto &extension, size_t index) {
                    std::snprintf(extension.name, sizeof extension.name, "%s",
                                  kNames[index]);
                    extension.version = ZE_MAKE_VERSION(1, 0);
                  });
  };
}

void fill(ze_device_dditable_t &table) {
  define<"zeDeviceGet">(
      table.pfnGet, [](auto driver, uint32_t *count, auto *devices) {
        return listHandles({driver == handleOf(NpuDriver) ? Npu : Root}, count,
                           devices);
      });
  define<"zeDeviceGetSubDevices">(
      table.pfnGetSubDevices, [](auto device, uint32_t *count, auto *tiles) {
        return listHandles(isRootOfTiles(device) ? std::vector{Tile0, Tile1}
                                                 : std::vector<Identity>(),
                           count, tiles);
      });
  define<"zeDeviceGetProperties">(
      table.pfnGetProperties,
      [](auto device, auto *out) { return getProperties(device, *out); });
  define<"zeDeviceGetModuleProperties">(
      table.pfnGetModuleProperties,
      [](auto device, auto *out) { return getModuleProperties(device, *out); });
  define<"zeDeviceGetComputeProperties">(
      table.pfnGetComputeProperties,
      [](auto, auto *out) { return getComputeProperties(*out); });
  // The first group cannot compute, so that a caller must look.
  define<"zeDeviceGetCommandQueueGroupProperties">(
      table.pfnGetCommandQueueGroupProperties,
      [](auto, uint32_t *count, auto *groups) {
        return answer(2, count, groups, [](auto &group, size_t index) {
          group.numQueues = 1;
          group.flags =
              ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
              (index ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
        });
      });
}

} // namespace spvflow::test_driver
