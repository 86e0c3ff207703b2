//===- VulkanFeatures.h - What a Vulkan device can do -----------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANFEATURES_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANFEATURES_H

#include "runtime/drivers/runner/DeviceInfo.h"
#include "runtime/drivers/runner/Library.h"

#include <deque>
#include <vulkan/vulkan_core.h>

namespace spvflow::runner {

/// The features and extensions of a Vulkan 1.2 device that concern compute
/// shaders. One logical device serves all modules, so the runner enables them
/// all.
class VulkanFeatures {
public:
  VulkanFeatures(const Library &loader, VkPhysicalDevice device);
  VulkanFeatures(const VulkanFeatures &) = delete;
  VulkanFeatures &operator=(const VulkanFeatures &) = delete;

  /// Fills in the driver, the SPIR-V features and the layout rules.
  void describe(DeviceInfo &info) const;

  const VkPhysicalDeviceLimits &limits() const {
    return properties.properties.limits;
  }
  uint64_t largestAllocation() const {
    return properties11.maxMemoryAllocationSize;
  }

  struct Subgroups {
    /// Zero if the driver is free to choose.
    uint32_t size = 0;
    /// Whether the pipeline should require that size, and full subgroups.
    bool requireSize = false;
    bool requireFull = false;
  };
  /// The subgroups for a workgroup of `invocations` in rows of `rowLength`.
  Subgroups chooseSubgroups(uint32_t rowLength, uint64_t invocations) const;

  /// The head of the chain for VkDeviceCreateInfo, and what goes with it.
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::vector<const char *> extensions;

private:
  /// The layout that the feature structures of all extensions share. It spares
  /// us headers as new as the extensions.
  struct ExtensionFeatures {
    VkStructureType sType;
    void *pNext = nullptr;
    VkBool32 members[16] = {};
  };

  void addCoreFeatures(DeviceInfo &info) const;
  void addSubgroupFeatures(DeviceInfo &info) const;
  void addFloatControls(DeviceInfo &info) const;
  void addExtensionFeatures(DeviceInfo &info) const;
  /// False if the device lacks the structure's extension.
  bool hasMember(uint32_t structureType, unsigned index) const;

  std::deque<ExtensionFeatures> extensionFeatures;
  VkPhysicalDeviceVulkan13Features v13{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceVulkan13Properties properties13{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties properties12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
      .driverID = VK_DRIVER_ID_MAX_ENUM};
  VkPhysicalDeviceVulkan11Properties properties11{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &properties12};
  VkPhysicalDeviceProperties2 properties{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties11};
  bool isVulkan13 = false;
};

} // namespace spvflow::runner

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANFEATURES_H
