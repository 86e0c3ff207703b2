//===- Vulkan.cpp - Runs compute shaders through Vulkan 1.2 or later ------===//

#include "runtime/drivers/runner/Backend.h"
#include "runtime/drivers/runner/VulkanFeatures.h"

#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>

namespace spvflow::runner {
namespace {

constexpr ResultName kResults[] = {
    SPVFLOW_RESULT(VK_ERROR_OUT_OF_HOST_MEMORY),
    SPVFLOW_RESULT(VK_ERROR_OUT_OF_DEVICE_MEMORY),
    SPVFLOW_RESULT(VK_ERROR_INITIALIZATION_FAILED),
    SPVFLOW_RESULT(VK_ERROR_DEVICE_LOST),
    SPVFLOW_RESULT(VK_ERROR_LAYER_NOT_PRESENT),
    SPVFLOW_RESULT(VK_ERROR_EXTENSION_NOT_PRESENT),
    SPVFLOW_RESULT(VK_ERROR_FEATURE_NOT_PRESENT),
    SPVFLOW_RESULT(VK_ERROR_INCOMPATIBLE_DRIVER),
    SPVFLOW_RESULT(VK_ERROR_UNKNOWN),
};

#define SPVFLOW_VK(function) SPVFLOW_FIND(loader, function)

/// Calls vkCreateKIND, and vkDestroyKIND when `scope` closes.
#define SPVFLOW_CREATE(scope, kind, info, handle)                              \
  (SPVFLOW_CALL(vkCreate##kind, device, &(info), nullptr, &(handle)) &&        \
   (scope).defer([this, made = (handle)] {                                     \
     SPVFLOW_VK(vkDestroy##kind)(device, made, nullptr);                       \
   }))

VkDescriptorType descriptorType(Binding parameter) {
  return parameter.kind == runtime::ParameterKind::UniformBuffer
             ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
             : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

template <typename Range>
uint32_t countOf(const Range &range) {
  return std::size(range);
}

/// Makes Khronos's validation layer execute DebugPrintf, and check nothing. Its
/// older releases take these settings from a file only.
bool enablePrintfLayer(VkInstanceCreateInfo &info) {
  static constexpr const char *kLayer = "VK_LAYER_KHRONOS_validation";
  constexpr std::string_view kSettings =
      "khronos_validation.enables = "
      "VK_VALIDATION_FEATURE_ENABLE_DEBUG_PRINTF_EXT\n"
      "khronos_validation.disables = VK_VALIDATION_FEATURE_DISABLE_ALL_EXT\n"
      "khronos_validation.printf_to_stdout = true\n"
      "khronos_validation.printf_buffer_size = 1048576\n";
  info.enabledLayerCount = 1;
  info.ppEnabledLayerNames = &kLayer;
  int file = memfd_create("layer-settings", MFD_CLOEXEC);
  std::string path = "/proc/self/fd/" + std::to_string(file);
  return file >= 0 &&
         write(file, kSettings.data(), kSettings.size()) ==
             std::ssize(kSettings) &&
         setenv("VK_LAYER_SETTINGS_PATH", path.c_str(), /*replace=*/1) == 0;
}

class Vulkan final : public Backend {
public:
  explicit Vulkan(bool prints)
      : Backend("libvulkan.so.1", kResults), prints(prints) {}

private:
  bool findDevices() {
    VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                  .pApplicationName = "spvflow",
                                  .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application};
    if (prints && !enablePrintfLayer(info))
      return fail(Status::Failed, "the layer's settings cannot be written");
    uint32_t count = 0;
    if (!SPVFLOW_CALL(vkCreateInstance, &info, nullptr, &instance))
      return false;
    deviceScope.defer(
        [this] { SPVFLOW_VK(vkDestroyInstance)(instance, nullptr); });
    if (!SPVFLOW_CALL(vkEnumeratePhysicalDevices, instance, &count, nullptr))
      return false;
    devices.resize(count);
    if (!SPVFLOW_CALL(vkEnumeratePhysicalDevices, instance, &count,
                      devices.data()))
      return false;
    devices.resize(count);
    return true;
  }

  std::vector<DeviceInfo> list() override {
    std::vector<DeviceInfo> infos;
    if (!findDevices())
      return infos;
    for (VkPhysicalDevice each : devices) {
      VkPhysicalDeviceProperties properties;
      SPVFLOW_VK(vkGetPhysicalDeviceProperties)(each, &properties);
      infos.push_back(
          {.name = properties.deviceName,
           .isGpu = properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU});
      if (properties.apiVersion < VK_API_VERSION_1_2)
        continue;
      infos.back().newestMinor =
          properties.apiVersion >= VK_API_VERSION_1_3 ? 6 : 5;
      VulkanFeatures(loader, each).describe(infos.back());
    }
    return infos;
  }

  bool findComputeFamily(VkPhysicalDevice physical) {
    auto query = SPVFLOW_VK(vkGetPhysicalDeviceQueueFamilyProperties);
    uint32_t count = 0;
    query(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    query(physical, &count, families.data());
    for (family = 0; family < count; ++family)
      if (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)
        return true;
    return fail(Status::Unsupported, "the device has no compute queue");
  }

  bool open(uint32_t index) override {
    VkPhysicalDevice physical = devices[index];
    if (!findComputeFamily(physical))
      return false;
    features.emplace(loader, physical);
    SPVFLOW_VK(vkGetPhysicalDeviceMemoryProperties)(physical, &memories);
    float priority = 1;
    VkDeviceQueueCreateInfo queues{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = family,
        .queueCount = 1,
        .pQueuePriorities = &priority};
    VkDeviceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features->core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queues,
        .enabledExtensionCount = countOf(features->extensions),
        .ppEnabledExtensionNames = features->extensions.data()};
    if (!SPVFLOW_CALL(vkCreateDevice, physical, &info, nullptr, &device))
      return false;
    SPVFLOW_VK(vkGetDeviceQueue)(device, family, 0, &queue);
    return deviceScope.defer(
        [this] { SPVFLOW_VK(vkDestroyDevice)(device, nullptr); });
  }

  bool checkProgram(const Program &program) {
    const VkPhysicalDeviceLimits &limits = features->limits();
    size_t uniforms = std::ranges::count(program.parameters,
                                         runtime::ParameterKind::UniformBuffer,
                                         &Binding::kind);
    return checkGroupSize(program.groupSize,
                          std::to_array(limits.maxComputeWorkGroupSize),
                          limits.maxComputeWorkGroupInvocations) &&
           checkLimit("bytes of push constants", program.pushConstantBytes,
                      limits.maxPushConstantsSize) &&
           checkLimit("workgroup memory", program.workgroupBytes,
                      limits.maxComputeSharedMemorySize) &&
           checkLimit("uniform buffers", uniforms,
                      limits.maxPerStageDescriptorUniformBuffers) &&
           checkLimit("storage buffers", program.parameters.size() - uniforms,
                      limits.maxPerStageDescriptorStorageBuffers) &&
           checkLimit("buffers", program.parameters.size(),
                      limits.maxPerStageResources) &&
           checkLimit("descriptor sets", setCount(program),
                      limits.maxBoundDescriptorSets);
  }

  /// The parameters are sorted by set.
  static uint64_t setCount(const Program &program) {
    return program.parameters.empty()
               ? 0
               : uint64_t{program.parameters.back().set} + 1;
  }

  bool createLayout(const Program &program) {
    setLayouts.resize(setCount(program));
    for (uint32_t set = 0; set < setLayouts.size(); ++set) {
      std::vector<VkDescriptorSetLayoutBinding> bindings;
      for (Binding parameter : program.parameters)
        if (parameter.set == set)
          bindings.push_back({parameter.binding, descriptorType(parameter), 1,
                              VK_SHADER_STAGE_COMPUTE_BIT});
      VkDescriptorSetLayoutCreateInfo info{
          .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
          .bindingCount = countOf(bindings),
          .pBindings = bindings.data()};
      if (!SPVFLOW_CREATE(programScope, DescriptorSetLayout, info,
                          setLayouts[set]))
        return false;
    }
    // The whole range covers any padding at the end of the block.
    VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                              features->limits().maxPushConstantsSize};
    VkPipelineLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = countOf(setLayouts),
        .pSetLayouts = setLayouts.data(),
        .pushConstantRangeCount = program.pushConstantBytes != 0,
        .pPushConstantRanges = &range};
    return SPVFLOW_CREATE(programScope, PipelineLayout, info, layout);
  }

  bool createPipeline(const Program &program, VkShaderModule module) {
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<uint64_t> values;
    for (const SpecConstant &constant : program.specConstants) {
      entries.push_back({constant.id, countOf(values) * 8, constant.size});
      values.push_back(constant.bits);
    }
    VkSpecializationInfo constants{countOf(entries), entries.data(),
                                   values.size() * 8, values.data()};
    VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = program.entry.c_str(),
                  .pSpecializationInfo = &constants},
        .layout = layout};
    auto [x, y, z] = program.groupSize;
    VulkanFeatures::Subgroups subgroups =
        features->chooseSubgroups(x, uint64_t{x} * y * z);
    subgroupSize = subgroups.size;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo requiredSize{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        nullptr, subgroups.size};
    if (subgroups.requireSize)
      info.stage.pNext = &requiredSize;
    if (subgroups.requireFull)
      info.stage.flags =
          VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    return SPVFLOW_CALL(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1,
                        &info, nullptr, &pipeline) &&
           programScope.defer([this] {
             SPVFLOW_VK(vkDestroyPipeline)(device, pipeline, nullptr);
           });
  }

  bool build(const Program &program) override {
    VkShaderModule module = VK_NULL_HANDLE;
    VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = program.words.size() * sizeof(uint32_t),
        .pCode = program.words.data()};
    return checkProgram(program) && createLayout(program) &&
           SPVFLOW_CREATE(programScope, ShaderModule, info, module) &&
           createPipeline(program, module);
  }

  bool allocateSets(const Program &program) {
    sets.resize(setLayouts.size());
    if (sets.empty())
      return true;
    uint32_t most = countOf(program.parameters);
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, most},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, most}};
    VkDescriptorPoolCreateInfo poolInfo{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = countOf(sets),
        .poolSizeCount = countOf(sizes),
        .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = countOf(sets),
        .pSetLayouts = setLayouts.data()};
    return SPVFLOW_CREATE(launchScope, DescriptorPool, poolInfo,
                          info.descriptorPool) &&
           SPVFLOW_CALL(vkAllocateDescriptorSets, device, &info, sets.data());
  }

  bool mapMemory(VkBuffer buffer, void *&mapped) {
    constexpr VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    // Such memory needs a feature that we do not enable.
    constexpr VkMemoryPropertyFlags unwanted =
        VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
    VkMemoryRequirements needs;
    SPVFLOW_VK(vkGetBufferMemoryRequirements)(device, buffer, &needs);
    for (uint32_t type = 0; type < memories.memoryTypeCount; ++type) {
      auto [flags, heap] = memories.memoryTypes[type];
      if (!(needs.memoryTypeBits >> type & 1) ||
          (flags & (wanted | unwanted)) != wanted ||
          needs.size > memories.memoryHeaps[heap].size)
        continue;
      VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr,
                                needs.size, type};
      VkDeviceMemory memory = VK_NULL_HANDLE;
      return SPVFLOW_CALL(vkAllocateMemory, device, &info, nullptr, &memory) &&
             launchScope.defer([this, memory] {
               SPVFLOW_VK(vkFreeMemory)(device, memory, nullptr);
             }) &&
             SPVFLOW_CALL(vkBindBufferMemory, device, buffer, memory, 0) &&
             SPVFLOW_CALL(vkMapMemory, device, memory, 0, VK_WHOLE_SIZE, 0,
                          &mapped);
    }
    return fail(Status::Unsupported,
                "the device has no heap of host-coherent memory that holds " +
                    std::to_string(needs.size) + " bytes");
  }

  bool bindBuffer(Binding parameter, const Bytes &bytes, void *&mapped) {
    bool isUniform = parameter.kind == runtime::ParameterKind::UniformBuffer;
    VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = bytes.size(),
                            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                     VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
    VkDescriptorBufferInfo range{.range = VK_WHOLE_SIZE};
    if (!checkLimit("buffer size", bytes.size(),
                    isUniform ? features->limits().maxUniformBufferRange
                              : features->limits().maxStorageBufferRange) ||
        !checkLimit("buffer size", bytes.size(),
                    features->largestAllocation()) ||
        !SPVFLOW_CREATE(launchScope, Buffer, info, range.buffer) ||
        !mapMemory(range.buffer, mapped))
      return false;
    std::ranges::copy(bytes, static_cast<uint8_t *>(mapped));
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstSet = sets[parameter.set],
                               .dstBinding = parameter.binding,
                               .descriptorCount = 1,
                               .descriptorType = descriptorType(parameter),
                               .pBufferInfo = &range};
    SPVFLOW_VK(vkUpdateDescriptorSets)(device, 1, &write, 0, nullptr);
    return true;
  }

  bool beginCommands() {
    VkCommandPoolCreateInfo poolInfo{
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    return SPVFLOW_CREATE(launchScope, CommandPool, poolInfo,
                          info.commandPool) &&
           SPVFLOW_CALL(vkAllocateCommandBuffers, device, &info, &commands) &&
           SPVFLOW_CALL(vkBeginCommandBuffer, commands, &begin);
  }

  bool record(Request &request) {
    constexpr auto compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    SPVFLOW_VK(vkCmdBindPipeline)(commands, compute, pipeline);
    if (!sets.empty())
      SPVFLOW_VK(vkCmdBindDescriptorSets)(
          commands, compute, layout, 0, countOf(sets), sets.data(), 0, nullptr);
    if (Bytes &bytes = request.pushConstants; !bytes.empty()) {
      bytes.resize(features->limits().maxPushConstantsSize);
      SPVFLOW_VK(vkCmdPushConstants)(commands, layout,
                                     VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                     countOf(bytes), bytes.data());
    }
    auto [x, y, z] = request.groups;
    SPVFLOW_VK(vkCmdDispatch)(commands, x, y, z);
    VkMemoryBarrier toHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                           VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    SPVFLOW_VK(vkCmdPipelineBarrier)(
        commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
        VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0, nullptr, 0, nullptr);
    return SPVFLOW_CALL(vkEndCommandBuffer, commands);
  }

  bool execute(const Request &request) {
    VkFenceCreateInfo info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence = VK_NULL_HANDLE;
    VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                        .commandBufferCount = 1,
                        .pCommandBuffers = &commands};
    if (!SPVFLOW_CREATE(launchScope, Fence, info, fence) ||
        !SPVFLOW_CALL(vkQueueSubmit, queue, 1, &submit, fence))
      return false;
    VkResult result = SPVFLOW_VK(vkWaitForFences)(
        device, 1, &fence, VK_TRUE,
        std::chrono::nanoseconds(request.timeLimit).count());
    return result == VK_TIMEOUT ? timeOut(request)
                                : check("vkWaitForFences", result);
  }

  bool launch(Request &request) override {
    if (!checkLimit(
            "groups", request.groups,
            std::to_array(features->limits().maxComputeWorkGroupCount)) ||
        !allocateSets(request.program))
      return false;
    std::vector<void *> mapped(request.arguments.size());
    for (size_t index = 0; index < mapped.size(); ++index)
      if (!bindBuffer(request.program.parameters[index],
                      request.arguments[index], mapped[index]))
        return false;
    if (!beginCommands() || !record(request) || !execute(request))
      return false;
    for (size_t index = 0; index < mapped.size(); ++index)
      std::copy_n(static_cast<uint8_t *>(mapped[index]),
                  request.arguments[index].size(),
                  request.arguments[index].begin());
    return true;
  }

  bool prints;
  VkInstance instance = VK_NULL_HANDLE;
  std::vector<VkPhysicalDevice> devices;
  std::optional<VulkanFeatures> features;
  VkPhysicalDeviceMemoryProperties memories = {};
  uint32_t family = 0;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  std::vector<VkDescriptorSetLayout> setLayouts;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
  std::vector<VkDescriptorSet> sets;
  VkCommandBuffer commands = VK_NULL_HANDLE;
};

} // namespace

std::unique_ptr<Backend> makeVulkanBackend(bool prints) {
  return std::make_unique<Vulkan>(prints);
}

} // namespace spvflow::runner
