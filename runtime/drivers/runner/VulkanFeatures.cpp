//===- VulkanFeatures.cpp - What a Vulkan device can do -------------------===//

#include "runtime/drivers/runner/VulkanFeatures.h"
#include "runtime/drivers/runner/VulkanExtensions.h"

#include <algorithm>
#include <set>

namespace spvflow::runner {

static std::set<std::string> extensionsOf(const Library &loader,
                                          VkPhysicalDevice device) {
  auto enumerate = SPVFLOW_FIND(loader, vkEnumerateDeviceExtensionProperties);
  uint32_t count = 0;
  if (enumerate(device, nullptr, &count, nullptr) != VK_SUCCESS)
    return {};
  std::vector<VkExtensionProperties> all(count);
  if (enumerate(device, nullptr, &count, all.data()) < VK_SUCCESS)
    return {};
  std::set<std::string> names;
  for (uint32_t index = 0; index < count; ++index)
    names.insert(all[index].extensionName);
  return names;
}

VulkanFeatures::VulkanFeatures(const Library &loader, VkPhysicalDevice device) {
  SPVFLOW_FIND(loader, vkGetPhysicalDeviceProperties)(device,
                                                      &properties.properties);
  isVulkan13 = properties.properties.apiVersion >= VK_API_VERSION_1_3;
  core.pNext = &v11;
  if (isVulkan13) {
    v12.pNext = &v13;
    properties12.pNext = &properties13;
  }
  std::set<std::string> available = extensionsOf(loader, device);
  for (const VulkanExtension &extension : vulkanExtensions()) {
    if (!available.contains(extension.name))
      continue;
    extensions.push_back(extension.name);
    if (extension.structureType) {
      extensionFeatures.push_back(
          {static_cast<VkStructureType>(extension.structureType), core.pNext});
      core.pNext = &extensionFeatures.back();
    }
  }
  SPVFLOW_FIND(loader, vkGetPhysicalDeviceProperties2)(device, &properties);
  SPVFLOW_FIND(loader, vkGetPhysicalDeviceFeatures2)(device, &core);
  // Some devices forbid these beside robustBufferAccess, and we use none.
  v12.descriptorBindingUniformBufferUpdateAfterBind = VK_FALSE;
  v12.descriptorBindingStorageBufferUpdateAfterBind = VK_FALSE;
  v12.descriptorBindingUniformTexelBufferUpdateAfterBind = VK_FALSE;
  v12.descriptorBindingStorageTexelBufferUpdateAfterBind = VK_FALSE;
}

bool VulkanFeatures::hasMember(uint32_t structureType, unsigned index) const {
  auto found = std::ranges::find(extensionFeatures,
                                 static_cast<VkStructureType>(structureType),
                                 &ExtensionFeatures::sType);
  return found != extensionFeatures.end() && found->members[index];
}

void VulkanFeatures::describe(DeviceInfo &info) const {
  info.driver =
      std::string(properties12.driverName) + " " + properties12.driverInfo;
  info.scalarBlockLayout = v12.scalarBlockLayout;
  info.uniformBufferStandardLayout = v12.uniformBufferStandardLayout;
  info.workgroupScalarBlockLayout =
      hasMember(kExplicitLayoutFeatures, kExplicitScalarLayoutMember);
  addCoreFeatures(info);
  addSubgroupFeatures(info);
  addFloatControls(info);
  addExtensionFeatures(info);
}

/// Expands to a Feature's `isPresent` and `apiName`.
#define SPVFLOW_MEMBER(structure, member) (structure).member != 0, #member

void VulkanFeatures::addCoreFeatures(DeviceInfo &info) const {
  const VkPhysicalDeviceFeatures &v10 = core.features;
  info.features = {
      {"Float16", SPVFLOW_MEMBER(v12, shaderFloat16)},
      {"Float64", SPVFLOW_MEMBER(v10, shaderFloat64)},
      {"Int8", SPVFLOW_MEMBER(v12, shaderInt8)},
      {"Int16", SPVFLOW_MEMBER(v10, shaderInt16)},
      {"Int64", SPVFLOW_MEMBER(v10, shaderInt64)},
      {"Int64Atomics", SPVFLOW_MEMBER(v12, shaderBufferInt64Atomics),
       Usage::Buffers},
      {"Int64Atomics", SPVFLOW_MEMBER(v12, shaderSharedInt64Atomics),
       Usage::WorkgroupMemory},
      {"StorageBuffer8BitAccess", SPVFLOW_MEMBER(v12, storageBuffer8BitAccess)},
      {"UniformAndStorageBuffer8BitAccess",
       SPVFLOW_MEMBER(v12, uniformAndStorageBuffer8BitAccess)},
      {"StoragePushConstant8", SPVFLOW_MEMBER(v12, storagePushConstant8)},
      {"StorageBuffer16BitAccess",
       SPVFLOW_MEMBER(v11, storageBuffer16BitAccess)},
      {"UniformAndStorageBuffer16BitAccess",
       SPVFLOW_MEMBER(v11, uniformAndStorageBuffer16BitAccess)},
      {"StoragePushConstant16", SPVFLOW_MEMBER(v11, storagePushConstant16)},
      {"VariablePointers", SPVFLOW_MEMBER(v11, variablePointers)},
      {"VariablePointersStorageBuffer",
       SPVFLOW_MEMBER(v11, variablePointersStorageBuffer)},
      {"VulkanMemoryModel", SPVFLOW_MEMBER(v12, vulkanMemoryModel)},
      {"VulkanMemoryModelDeviceScope",
       SPVFLOW_MEMBER(v12, vulkanMemoryModelDeviceScope)},
  };
  for (const char *name :
       {"Matrix", "Shader", "DerivativeControl", "DeviceGroup", "Image1D",
        "ImageBuffer", "ImageQuery", "Sampled1D", "SampledBuffer",
        "ShaderNonUniform", "StorageImageExtendedFormats",
        "SPV_EXT_descriptor_indexing", "SPV_KHR_16bit_storage",
        "SPV_KHR_8bit_storage", "SPV_KHR_device_group",
        "SPV_KHR_float_controls", "SPV_KHR_storage_buffer_storage_class",
        "SPV_KHR_variable_pointers", "SPV_KHR_vulkan_memory_model"})
    info.features.push_back({name, true});
  for (const char *name :
       {"DotProduct", "DotProductInputAll", "DotProductInput4x8Bit",
        "DotProductInput4x8BitPacked", "SPV_KHR_integer_dot_product"})
    info.features.push_back(
        {name, SPVFLOW_MEMBER(v13, shaderIntegerDotProduct)});
  for (const char *name :
       {"SPV_KHR_non_semantic_info", "SPV_KHR_terminate_invocation"})
    info.features.push_back({name, isVulkan13, "Vulkan 1.3"});
}

void VulkanFeatures::addSubgroupFeatures(DeviceInfo &info) const {
  VkSubgroupFeatureFlags operations =
      properties11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT
          ? properties11.subgroupSupportedOperations
          : 0;
#define SPVFLOW_SUBGROUP(suffix, bit)                                          \
  info.features.push_back(                                                     \
      {"GroupNonUniform" suffix,                                               \
       (operations & VK_SUBGROUP_FEATURE_##bit##_BIT) != 0,                    \
       "VK_SUBGROUP_FEATURE_" #bit "_BIT"})
  SPVFLOW_SUBGROUP("", BASIC);
  SPVFLOW_SUBGROUP("Vote", VOTE);
  SPVFLOW_SUBGROUP("Arithmetic", ARITHMETIC);
  SPVFLOW_SUBGROUP("Ballot", BALLOT);
  SPVFLOW_SUBGROUP("Shuffle", SHUFFLE);
  SPVFLOW_SUBGROUP("ShuffleRelative", SHUFFLE_RELATIVE);
  SPVFLOW_SUBGROUP("Clustered", CLUSTERED);
  SPVFLOW_SUBGROUP("Quad", QUAD);
}

void VulkanFeatures::addFloatControls(DeviceInfo &info) const {
#define SPVFLOW_CONTROL_OF(mode, type)                                         \
  info.features.push_back(                                                     \
      {#mode, SPVFLOW_MEMBER(properties12, shader##mode##type), Usage::type})
#define SPVFLOW_CONTROL(mode)                                                  \
  SPVFLOW_CONTROL_OF(mode, Float16);                                           \
  SPVFLOW_CONTROL_OF(mode, Float32);                                           \
  SPVFLOW_CONTROL_OF(mode, Float64)
  SPVFLOW_CONTROL(DenormPreserve);
  SPVFLOW_CONTROL(DenormFlushToZero);
  SPVFLOW_CONTROL(SignedZeroInfNanPreserve);
  SPVFLOW_CONTROL(RoundingModeRTE);
  SPVFLOW_CONTROL(RoundingModeRTZ);
}

void VulkanFeatures::addExtensionFeatures(DeviceInfo &info) const {
  for (const VulkanExtension &extension : vulkanExtensions()) {
    bool isEnabled = std::ranges::count(extensions, extension.name) != 0;
    for (const VulkanExtension::Allowed &allowed : extension.allowed)
      info.features.push_back(
          {allowed.name,
           allowed.member < 0
               ? isEnabled
               : hasMember(extension.structureType, allowed.member),
           extension.name, allowed.usage});
  }
}

VulkanFeatures::Subgroups
VulkanFeatures::chooseSubgroups(uint32_t rowLength,
                                uint64_t invocations) const {
  uint32_t size = properties11.subgroupSize;
  if (!v13.subgroupSizeControl ||
      !(properties13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
    return {properties13.minSubgroupSize == properties13.maxSubgroupSize ? size
                                                                         : 0};
  for (; size && size <= properties13.maxSubgroupSize; size *= 2)
    if (invocations <=
        uint64_t{size} * properties13.maxComputeWorkgroupSubgroups)
      return {size, true, v13.computeFullSubgroups && rowLength % size == 0};
  return {};
}

} // namespace spvflow::runner
