//===- LevelZero.cpp - Runs kernels through Level Zero --------------------===//
//
// Buffers live in device memory, where atomics always work, and are copied
// through host memory by the command list that launches the kernel. The host
// waits for a fence, which is what makes the copied bytes visible to it.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/runner/LevelZeroDevices.h"

#include <algorithm>

namespace spvflow::runner {
namespace {

constexpr ResultName kResults[] = {
    SPVFLOW_RESULT(ZE_RESULT_ERROR_DEVICE_LOST),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_MODULE_LINK_FAILURE),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS),
    SPVFLOW_RESULT(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE),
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

class LevelZero final : public Backend {
public:
  LevelZero() : Backend("libze_loader.so.1", kResults) {}

private:
  struct Allocation {
    void *host = nullptr;
    void *device = nullptr;
  };

  std::vector<DeviceInfo> list() override {
    devices = level_zero::findDevices(loader,
                                      std::bind_front(&LevelZero::check, this));
    std::vector<DeviceInfo> infos(devices.size());
    std::ranges::transform(devices, infos.begin(), &level_zero::Device::info);
    return infos;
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
    if (!findComputeQueues())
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

  /// Also destroys the log. An error here must not hide the build's own: the
  /// loader's check of handle lifetimes rejects the log of a failed build.
  std::string takeLog(ze_module_build_log_handle_t log) {
    if (!log)
      return {};
    auto read = SPVFLOW_FIND(loader, zeModuleBuildLogGetString);
    size_t size = 0;
    std::string text;
    if (read(log, &size, nullptr) == ZE_RESULT_SUCCESS) {
      text.resize(size + 1);
      read(log, &size, text.data());
    }
    SPVFLOW_FIND(loader, zeModuleBuildLogDestroy)(log);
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
        .pBuildFlags = program.buildFlags.c_str(),
        .pConstants = ids.empty() ? nullptr : &constants};
    ze_module_build_log_handle_t log = nullptr;
    ze_result_t result = SPVFLOW_FIND(loader, zeModuleCreate)(
        context, device.handle, &desc, &module, &log);
    buildLog = takeLog(log);
    if (result != ZE_RESULT_SUCCESS)
      return failBuild("zeModuleCreate", result, buildLog);
    return programScope.defer(
        [this] { SPVFLOW_CALL(zeModuleDestroy, module); });
  }

  /// A module with unresolved imports builds. Only creating its kernel fails,
  /// and only the build log names the imports.
  bool createKernel(const Program &program) {
    ze_kernel_desc_t desc{.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                          .pKernelName = program.entry.c_str()};
    ze_result_t result =
        SPVFLOW_FIND(loader, zeKernelCreate)(module, &desc, &kernel);
    if (result != ZE_RESULT_SUCCESS)
      return failBuild("zeKernelCreate", result, buildLog);
    return programScope.defer(
        [this] { SPVFLOW_CALL(zeKernelDestroy, kernel); });
  }

  /// A kernel that needs many registers, or has narrow subgroups, allows a
  /// smaller group than the device does.
  bool setGroupSize(Extent size, uint32_t kernelLimit) {
    uint64_t invocations = uint64_t{size[0]} * size[1] * size[2];
    if (kernelLimit && !checkLimit("invocations in a group of this kernel",
                                   invocations, kernelLimit))
      return false;
    ze_result_t result = SPVFLOW_FIND(loader, zeKernelSetGroupSize)(
        kernel, size[0], size[1], size[2]);
    if (result == ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION)
      return fail(Status::Unsupported,
                  "invocations in a group of this kernel: the driver does not "
                  "allow " +
                      std::to_string(invocations));
    return check("zeKernelSetGroupSize", result);
  }

  bool build(const Program &program) override {
    const ze_device_compute_properties_t &limits = device.limits;
    level_zero::WordStructure maxGroupSize{
        level_zero::kKernelMaxGroupSize.stype};
    ze_kernel_properties_t properties{
        ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES,
        device.hasKernelMaxGroupSize ? &maxGroupSize : nullptr};
    bool built = checkGroupSize(program.groupSize,
                                {limits.maxGroupSizeX, limits.maxGroupSizeY,
                                 limits.maxGroupSizeZ},
                                limits.maxTotalGroupSize) &&
                 checkLimit("workgroup memory", program.workgroupBytes,
                            limits.maxSharedLocalMemory) &&
                 createModule(program) && createKernel(program) &&
                 SPVFLOW_CALL(zeKernelGetProperties, kernel, &properties) &&
                 setGroupSize(program.groupSize, maxGroupSize.value);
    subgroupSize = properties.maxSubgroupSize;
    workgroupVariableBytes = properties.localMemSize;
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
    // Intel's driver 22.43 rejects a null pointer that is passed as a zero
    // value.
    if (bytes.empty())
      return SPVFLOW_CALL(zeKernelSetArgumentValue, kernel, index,
                          sizeof(uint64_t), nullptr);
    bool isLocal = parameter.kind == runtime::ParameterKind::Local;
    return SPVFLOW_CALL(zeKernelSetArgumentValue, kernel, index, bytes.size(),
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
    ze_fence_desc_t desc{ZE_STRUCTURE_TYPE_FENCE_DESC};
    ze_fence_handle_t fence = nullptr;
    if (!SPVFLOW_CALL(zeFenceCreate, queue, &desc, &fence))
      return false;
    launchScope.defer([this, fence] { SPVFLOW_CALL(zeFenceDestroy, fence); });
    if (!SPVFLOW_CALL(zeCommandQueueExecuteCommandLists, queue, 1, &commands,
                      fence))
      return false;
    ze_result_t result = SPVFLOW_FIND(loader, zeFenceHostSynchronize)(
        fence, std::chrono::nanoseconds(request.timeLimit).count());
    return result == ZE_RESULT_NOT_READY
               ? timeOut(request)
               : check("zeFenceHostSynchronize", result);
  }

  bool launch(Request &request) override {
    const ze_device_compute_properties_t &limits = device.limits;
    if (!checkLimit("groups", request.groups,
                    {limits.maxGroupCountX, limits.maxGroupCountY,
                     limits.maxGroupCountZ}) ||
        !checkWorkgroupMemory(request, workgroupVariableBytes,
                              limits.maxSharedLocalMemory))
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

  std::vector<level_zero::Device> devices;
  level_zero::Device device;
  uint32_t ordinal = 0;
  ze_context_handle_t context = nullptr;
  ze_command_queue_handle_t queue = nullptr;
  ze_module_handle_t module = nullptr;
  std::string buildLog;
  ze_kernel_handle_t kernel = nullptr;
  uint32_t workgroupVariableBytes = 0;
  ze_command_list_handle_t commands = nullptr;
};

} // namespace

std::unique_ptr<Backend> makeLevelZeroBackend() {
  return std::make_unique<LevelZero>();
}

} // namespace spvflow::runner
