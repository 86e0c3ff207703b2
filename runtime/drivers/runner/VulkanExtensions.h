//===- VulkanExtensions.h - The SPIR-V that extensions allow ----*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANEXTENSIONS_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANEXTENSIONS_H

#include "runtime/drivers/runner/DeviceInfo.h"

namespace spvflow::runner {

struct VulkanExtension {
  /// A SPIR-V capability or extension that the Vulkan extension allows.
  struct Allowed {
    const char *name;
    /// The index of the member of the feature structure that must be true, or
    /// -1 if the extension suffices.
    int member = -1;
    Usage usage = Usage::Any;
  };

  const char *name;
  /// The VkStructureType of its feature structure; zero if it has none.
  uint32_t structureType;
  std::vector<Allowed> allowed;
};

/// VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR.
constexpr uint32_t kExplicitLayoutFeatures = 1000336000;
constexpr unsigned kExplicitScalarLayoutMember = 1;

/// The extensions for compute shaders that use buffers only. The list includes
/// every extension on which one of them depends.
const std::vector<VulkanExtension> &vulkanExtensions();

} // namespace spvflow::runner

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_VULKANEXTENSIONS_H
