//===- VulkanFeatures.cpp - What a Vulkan device can do -------------------===//

#include "runtime/drivers/runner/VulkanFeatures.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>

namespace spvflow::runner {

static bool hasExtension(const Library &loader, VkPhysicalDevice device,
                         std::string_view name) {
  auto enumerate = SPVFLOW_FIND(loader, vkEnumerateDeviceExtensionProperties);
  uint32_t count = 0;
  if (enumerate(device, nullptr, &count, nullptr) != VK_SUCCESS)
    return false;
  std::vector<VkExtensionProperties> all(count);
  return enumerate(device, nullptr, &count, all.data()) == VK_SUCCESS &&
         std::ranges::any_of(all, [&](const VkExtensionProperties &each) {
           return name == each.extensionName;
         });
}

VulkanFeatures::VulkanFeatures(const Library &loader, VkPhysicalDevice device) {
  SPVFLOW_FIND(loader, vkGetPhysicalDeviceProperties2)(device, &properties);
  core.pNext = &v11;
  if (properties.properties.apiVersion >= VK_API_VERSION_1_3)
    v12.pNext = &v13;
  if (hasExtension(loader, device, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME)) {
    extensions.push_back(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
    floatAtomics.pNext = core.pNext;
    core.pNext = &floatAtomics;
  }
  SPVFLOW_FIND(loader, vkGetPhysicalDeviceFeatures2)(device, &core);
}

bool VulkanFeatures::allows(uint32_t capability) const {
  using enum spv::Capability;
  auto subgroup = [&](VkSubgroupFeatureFlags flag) {
    return (subgroups.supportedOperations & flag) != 0;
  };
  const std::pair<spv::Capability, bool> table[] = {
      {Matrix, true},
      {Shader, true},
      {Float16, v12.shaderFloat16},
      {Float64, core.features.shaderFloat64},
      {Int8, v12.shaderInt8},
      {Int16, core.features.shaderInt16},
      {Int64, core.features.shaderInt64},
      {Int64Atomics, v12.shaderBufferInt64Atomics},
      {AtomicFloat32AddEXT, floatAtomics.shaderBufferFloat32AtomicAdd},
      {AtomicFloat64AddEXT, floatAtomics.shaderBufferFloat64AtomicAdd},
      {StorageBuffer8BitAccess, v12.storageBuffer8BitAccess},
      {UniformAndStorageBuffer8BitAccess,
       v12.uniformAndStorageBuffer8BitAccess},
      {StoragePushConstant8, v12.storagePushConstant8},
      {StorageBuffer16BitAccess, v11.storageBuffer16BitAccess},
      {UniformAndStorageBuffer16BitAccess,
       v11.uniformAndStorageBuffer16BitAccess},
      {StoragePushConstant16, v11.storagePushConstant16},
      {VariablePointers, v11.variablePointers},
      {VariablePointersStorageBuffer, v11.variablePointersStorageBuffer},
      {VulkanMemoryModel, v12.vulkanMemoryModel},
      {VulkanMemoryModelDeviceScope, v12.vulkanMemoryModelDeviceScope},
      {DotProduct, v13.shaderIntegerDotProduct},
      {DotProductInputAll, v13.shaderIntegerDotProduct},
      {DotProductInput4x8Bit, v13.shaderIntegerDotProduct},
      {DotProductInput4x8BitPacked, v13.shaderIntegerDotProduct},
      {GroupNonUniform, subgroup(VK_SUBGROUP_FEATURE_BASIC_BIT)},
      {GroupNonUniformVote, subgroup(VK_SUBGROUP_FEATURE_VOTE_BIT)},
      {GroupNonUniformArithmetic, subgroup(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT)},
      {GroupNonUniformBallot, subgroup(VK_SUBGROUP_FEATURE_BALLOT_BIT)},
      {GroupNonUniformShuffle, subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_BIT)},
      {GroupNonUniformShuffleRelative,
       subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT)},
      {GroupNonUniformClustered, subgroup(VK_SUBGROUP_FEATURE_CLUSTERED_BIT)},
      {GroupNonUniformQuad, subgroup(VK_SUBGROUP_FEATURE_QUAD_BIT)},
  };
  return std::ranges::any_of(table, [&](auto entry) {
    return static_cast<uint32_t>(entry.first) == capability && entry.second;
  });
}

} // namespace spvflow::runner
