// A tensor of any rank replicates a scalar.
// REQUIRES: new-spirv-tools
// RUN: spv-translate --serialize-spirv %s | spirv-val -
spirv.module Logical Vulkan requires #spirv.vce<v1.3, [VulkanMemoryModel, Shader, Linkage, TensorsARM, ReplicatedCompositesEXT], [SPV_KHR_vulkan_memory_model, SPV_ARM_tensors, SPV_EXT_replicated_composites]> {
  spirv.func @fill() -> !spirv.arm.tensor<4x2xi32> "None" {
    %t = spirv.EXT.ConstantCompositeReplicate [5 : i32] : !spirv.arm.tensor<4x2xi32>
    spirv.ReturnValue %t : !spirv.arm.tensor<4x2xi32>
  }
}
