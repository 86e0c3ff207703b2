// The derived capability and memory model agree.
// RUN: spv-translate --serialize-spirv --validate %s | spirv-dis | grep 'Logical Vulkan'
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, VulkanMemoryModel], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
spirv.GlobalVariable @b bind(0, 0) : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
spirv.func @k() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
%z = spirv.Constant 0 : i32
%b = spirv.mlir.addressof @b : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
%p = spirv.AccessChain %b[%z] : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
%x = spirv.Load "StorageBuffer" %p : i32
spirv.ControlBarrier <Workgroup>, <QueueFamily>, <AcquireRelease|UniformMemory>
spirv.Return
}
}
