//===- VulkanFeatures.h - What a Vulkan device can do -----------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANFEATURES_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANFEATURES_H

#include "runtime/drivers/runner/Library.h"

#include <vector>
#include <vulkan/vulkan_core.h>

namespace spvflow::runner {

/// The features of Vulkan 1.2 and 1.3 and of float atomics that a device has.
/// The runner enables them all.
class VulkanFeatures {
public:
  VulkanFeatures(const Library &loader, VkPhysicalDevice device);
  VulkanFeatures(const VulkanFeatures &) = delete;
  VulkanFeatures &operator=(const VulkanFeatures &) = delete;

  /// Whether a compute shader may declare this SPIR-V capability.
  bool allows(uint32_t capability) const;
  const VkPhysicalDeviceLimits &limits() const {
    return properties.properties.limits;
  }
  uint32_t subgroupSize() const { return subgroups.subgroupSize; }

  /// The head of the chain for VkDeviceCreateInfo, and what goes with it.
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::vector<const char *> extensions;

private:
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floatAtomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceVulkan13Features v13{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceSubgroupProperties subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
};

} // namespace spvflow::runner

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANFEATURES_H
