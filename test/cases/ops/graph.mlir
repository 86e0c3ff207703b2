// The ops of SPV_ARM_graph.
spirv.module Logical Vulkan requires #spirv.vce<v1.3, [VulkanMemoryModel, Shader, Int16, TensorsARM, GraphARM], [SPV_ARM_tensors, SPV_ARM_graph, SPV_KHR_vulkan_memory_model]> {
  spirv.GlobalVariable @in bind(0, 0) : !spirv.ptr<!spirv.arm.tensor<2x3xi16>, UniformConstant>
  spirv.GlobalVariable @out bind(0, 1) : !spirv.ptr<!spirv.arm.tensor<2x3xi16>, UniformConstant>
  spirv.GlobalVariable @weights bind(0, 2) : !spirv.ptr<!spirv.arm.tensor<4xi16>, UniformConstant>
  spirv.ARM.GraphEntryPoint @graph, @in, @out, @weights
  spirv.ARM.Graph @graph(%x: !spirv.arm.tensor<2x3xi16>) -> (!spirv.arm.tensor<2x3xi16>, !spirv.arm.tensor<4xi16>) attributes {entry_point = true} {
    %w = spirv.ARM.GraphConstant {graph_constant_id = 5 : i32} : !spirv.arm.tensor<4xi16>
    spirv.ARM.GraphOutputs %x, %w : !spirv.arm.tensor<2x3xi16>, !spirv.arm.tensor<4xi16>
  }
}
