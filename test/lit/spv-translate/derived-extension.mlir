// A derived capability comes with its extension.
// RUN: spv-translate --serialize-spirv --validate %s -o %t
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, VulkanMemoryModel, VulkanMemoryModelDeviceScope], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_vulkan_memory_model]>, #spirv.resource_limits<>>} {
spirv.GlobalVariable @b bind(0, 0) : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
spirv.func @k() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
%z = spirv.Constant 0 : i32
%b = spirv.mlir.addressof @b : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
%p = spirv.AccessChain %b[%z] : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
%x = spirv.Load "StorageBuffer" %p : i32
spirv.Return
}
}
