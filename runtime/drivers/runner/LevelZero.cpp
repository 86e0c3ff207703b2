//===- LevelZero.cpp - Runs kernels through Level Zero --------------------===//
//
// Buffers live in device memory, where atomics always work, and are copied
// through host memory by the command list that launches the kernel.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/runner/Backend.h"

#include <level_zero/ze_api.h>

namespace spvflow::runner {
namespace {

constexpr ResultName kResults[] = {
    SPVFLOW_RESULT(ZE_RESULT_ERROR_DEVICE_LOST),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_MODULE_LINK_FAILURE),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_UNINITIALIZED),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_UNSUPPORTED_VERSION),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_UNSUPPORTED_SIZE),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_INVALID_ARGUMENT),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_INVALID_KERNEL_NAME),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_UNKNOWN),
};

/// Enough for the largest vector, of sixteen 64-bit scalars.
constexpr size_t kAlignment = 128;

int32_t newestMinor(const ze_device_properties_t &general,
                    const ze_device_module_properties_t &modules) {
  constexpr uint32_t kIntel = 0x8086;
  if (!modules.spirvVersionSupported)
    return -1;
  int32_t minor = ZE_MINOR_VERSION(modules.spirvVersionSupported);
  // Intel's GPU driver 22.43 says 1.2, but builds the 1.4 that Triton emits.
  return general.vendorId == kIntel && minor == 2 ? 4 : minor;
}

class LevelZero final : public Backend {
public:
  LevelZero() : Backend("libze_loader.so.1", kResults) {}

private:
  struct Allocation {
    void *host = nullptr;
    void *device = nullptr;
  };

  bool list(std::vector<DeviceInfo> &infos) override {
    uint32_t count = 0;
    if (!SPVFLOW_CALL(zeInit, 0) || !SPVFLOW_CALL(zeDriverGet, &count, nullptr))
      return false;
    std::vector<ze_driver_handle_t> drivers(count);
    return SPVFLOW_CALL(zeDriverGet, &count, drivers.data()) &&
           std::ranges::all_of(drivers, [&](ze_driver_handle_t driver) {
             return listDevices(driver, infos);
           });
  }

  bool listDevices(ze_driver_handle_t driver, std::vector<DeviceInfo> &infos) {
    uint32_t count = 0;
    if (!SPVFLOW_CALL(zeDeviceGet, driver, &count, nullptr))
      return false;
    std::vector<ze_device_handle_t> handles(count);
    if (!SPVFLOW_CALL(zeDeviceGet, driver, &count, handles.data()))
      return false;
    for (ze_device_handle_t handle : handles) {
      ze_device_properties_t general{.stype =
                                         ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
                                     .type = ZE_DEVICE_TYPE_GPU};
      ze_device_module_properties_t modules{
          ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
      if (!SPVFLOW_CALL(zeDeviceGetProperties, handle, &general) ||
          !SPVFLOW_CALL(zeDeviceGetModuleProperties, handle, &modules))
        return false;
      infos.push_back({general.name, general.type == ZE_DEVICE_TYPE_GPU,
                       newestMinor(general, modules)});
      devices.push_back({driver, handle, general.maxMemAllocSize});
    }
    return true;
  }

  bool findComputeQueues() {
    uint32_t count = 0;
    if (!SPVFLOW_CALL(zeDeviceGetCommandQueueGroupProperties, device.handle,
                      &count, nullptr))
      return false;
    std::vector<ze_command_queue_group_properties_t> groups(
        count, {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES});
    if (!SPVFLOW_CALL(zeDeviceGetCommandQueueGroupProperties, device.handle,
                      &count, groups.data()))
      return false;
    for (ordinal = 0; ordinal < count; ++ordinal)
      if (groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
        return true;
    return fail(Status::Unsupported, "the device has no compute queue");
  }

  bool open(uint32_t index) override {
    device = devices[index];
    if (!SPVFLOW_CALL(zeDeviceGetComputeProperties, device.handle, &limits) ||
        !findComputeQueues())
      return false;
    ze_context_desc_t contextDesc{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ze_command_queue_desc_t queueDesc{
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        .ordinal = ordinal,
        .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    return SPVFLOW_CALL(zeContextCreate, device.driver, &contextDesc,
                        &context) &&
           deviceScope.defer(
               [this] { SPVFLOW_CALL(zeContextDestroy, context); }) &&
           SPVFLOW_CALL(zeCommandQueueCreate, context, device.handle,
                        &queueDesc, &queue) &&
           deviceScope.defer(
               [this] { SPVFLOW_CALL(zeCommandQueueDestroy, queue); });
  }

  /// Also destroys the log.
  std::string takeLog(ze_module_build_log_handle_t log) {
    size_t size = 0;
    if (!log)
      return {};
    SPVFLOW_CALL(zeModuleBuildLogGetString, log, &size, nullptr);
    std::string text(size + 1, 0);
    SPVFLOW_CALL(zeModuleBuildLogGetString, log, &size, text.data());
    SPVFLOW_CALL(zeModuleBuildLogDestroy, log);
    return text;
  }

  bool createModule(const Program &program) {
    std::vector<uint32_t> ids;
    std::vector<const void *> values;
    for (const SpecConstant &constant : program.specConstants) {
      ids.push_back(constant.id);
      values.push_back(&constant.bits);
    }
    ze_module_constants_t constants{static_cast<uint32_t>(ids.size()),
                                    ids.data(), values.data()};
    ze_module_desc_t desc{
        .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
        .format = ZE_MODULE_FORMAT_IL_SPIRV,
        .inputSize = program.words.size() * sizeof(uint32_t),
        .pInputModule = reinterpret_cast<const uint8_t *>(program.words.data()),
        .pBuildFlags = "",
        .pConstants = ids.empty() ? nullptr : &constants};
    ze_module_build_log_handle_t log = nullptr;
    ze_result_t result = SPVFLOW_FIND(loader, zeModuleCreate)(
        context, device.handle, &desc, &module, &log);
    std::string text = takeLog(log);
    if (result != ZE_RESULT_SUCCESS)
      return failBuild("zeModuleCreate", result, text);
    return programScope.defer(
        [this] { SPVFLOW_CALL(zeModuleDestroy, module); });
  }

  bool build(const Program &program) override {
    Extent size = program.groupSize;
    ze_kernel_desc_t desc{.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                          .pKernelName = program.entry.c_str()};
    ze_kernel_properties_t properties{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    bool built =
        checkGroupSize(
            size,
            {limits.maxGroupSizeX, limits.maxGroupSizeY, limits.maxGroupSizeZ},
            limits.maxTotalGroupSize) &&
        createModule(program) &&
        SPVFLOW_CALL(zeKernelCreate, module, &desc, &kernel) &&
        programScope.defer([this] { SPVFLOW_CALL(zeKernelDestroy, kernel); }) &&
        SPVFLOW_CALL(zeKernelSetGroupSize, kernel, size[0], size[1], size[2]) &&
        SPVFLOW_CALL(zeKernelGetProperties, kernel, &properties);
    subgroupSize = properties.maxSubgroupSize;
    return built;
  }

  bool freeLater(void *memory) {
    return launchScope.defer(
        [this, memory] { SPVFLOW_CALL(zeMemFree, context, memory); });
  }

  bool allocate(const Bytes &bytes, Allocation &memory) {
    ze_host_mem_alloc_desc_t host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    ze_device_mem_alloc_desc_t local{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    if (!checkLimit("buffer size", bytes.size(), device.largestAllocation) ||
        !SPVFLOW_CALL(zeMemAllocHost, context, &host, bytes.size(), kAlignment,
                      &memory.host) ||
        !freeLater(memory.host))
      return false;
    std::ranges::copy(bytes, static_cast<uint8_t *>(memory.host));
    return SPVFLOW_CALL(zeMemAllocDevice, context, &local, bytes.size(),
                        kAlignment, device.handle, &memory.device) &&
           freeLater(memory.device);
  }

  bool setArgument(uint32_t index, Binding parameter, const Bytes &bytes,
                   Allocation &memory) {
    if (parameter.isBuffer())
      return allocate(bytes, memory) &&
             SPVFLOW_CALL(zeKernelSetArgumentValue, kernel, index,
                          sizeof memory.device,
                          static_cast<const void *>(&memory.device));
    bool isLocal = parameter.kind == runtime::ParameterKind::Local;
    return (!isLocal || checkLimit("workgroup memory", bytes.size(),
                                   limits.maxSharedLocalMemory)) &&
           SPVFLOW_CALL(zeKernelSetArgumentValue, kernel, index, bytes.size(),
                        isLocal ? nullptr : bytes.data());
  }

  /// Commands may overlap unless a barrier stands between them.
  bool appendBarrier() {
    return SPVFLOW_CALL(zeCommandListAppendBarrier, commands, nullptr, 0,
                        nullptr);
  }

  bool appendCopies(const Request &request, std::span<const Allocation> all,
                    void *Allocation::*from, void *Allocation::*to) {
    for (size_t index = 0; index < all.size(); ++index)
      if (all[index].host &&
          !SPVFLOW_CALL(zeCommandListAppendMemoryCopy, commands, all[index].*to,
                        all[index].*from, request.arguments[index].size(),
                        nullptr, 0, nullptr))
        return false;
    return appendBarrier();
  }

  bool record(const Request &request, std::span<const Allocation> all) {
    ze_command_list_desc_t desc{.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                .commandQueueGroupOrdinal = ordinal};
    ze_group_count_t groups{request.groups[0], request.groups[1],
                            request.groups[2]};
    return SPVFLOW_CALL(zeCommandListCreate, context, device.handle, &desc,
                        &commands) &&
           launchScope.defer(
               [this] { SPVFLOW_CALL(zeCommandListDestroy, commands); }) &&
           appendCopies(request, all, &Allocation::host, &Allocation::device) &&
           SPVFLOW_CALL(zeCommandListAppendLaunchKernel, commands, kernel,
                        &groups, nullptr, 0, nullptr) &&
           appendBarrier() &&
           appendCopies(request, all, &Allocation::device, &Allocation::host) &&
           SPVFLOW_CALL(zeCommandListClose, commands);
  }

  bool execute(const Request &request) {
    if (!SPVFLOW_CALL(zeCommandQueueExecuteCommandLists, queue, 1, &commands,
                      nullptr))
      return false;
    ze_result_t result = SPVFLOW_FIND(loader, zeCommandQueueSynchronize)(
        queue, std::chrono::nanoseconds(request.timeLimit).count());
    return result == ZE_RESULT_NOT_READY
               ? timeOut(request)
               : check("zeCommandQueueSynchronize", result);
  }

  bool launch(Request &request) override {
    if (!checkLimit("groups", request.groups,
                    {limits.maxGroupCountX, limits.maxGroupCountY,
                     limits.maxGroupCountZ}))
      return false;
    std::vector<Allocation> all(request.arguments.size());
    for (uint32_t index = 0; index < all.size(); ++index)
      if (!setArgument(index, request.program.parameters[index],
                       request.arguments[index], all[index]))
        return false;
    if (!record(request, all) || !execute(request))
      return false;
    for (size_t index = 0; index < all.size(); ++index)
      if (Bytes &bytes = request.arguments[index]; all[index].host)
        std::copy_n(static_cast<uint8_t *>(all[index].host), bytes.size(),
                    bytes.begin());
    return true;
  }

  struct Device {
    ze_driver_handle_t driver;
    ze_device_handle_t handle;
    uint64_t largestAllocation;
  };
  std::vector<Device> devices;
  Device device = {};
  ze_device_compute_properties_t limits{
      ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
  uint32_t ordinal = 0;
  ze_context_handle_t context = nullptr;
  ze_command_queue_handle_t queue = nullptr;
  ze_module_handle_t module = nullptr;
  ze_kernel_handle_t kernel = nullptr;
  ze_command_list_handle_t commands = nullptr;
};

} // namespace

std::unique_ptr<Backend> makeLevelZeroBackend() {
  return std::make_unique<LevelZero>();
}

} // namespace spvflow::runner
