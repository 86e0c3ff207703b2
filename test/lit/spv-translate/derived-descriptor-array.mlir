// A derived capability comes with its extension.
// RUN: spv-translate --serialize-spirv --validate %s -o %t
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, RuntimeDescriptorArray], [SPV_KHR_storage_buffer_storage_class, SPV_EXT_descriptor_indexing]>, #spirv.resource_limits<>>} {
spirv.GlobalVariable @b bind(0, 0) : !spirv.ptr<!spirv.rtarray<!spirv.struct<(i32 [0]), Block>>, StorageBuffer>
spirv.func @k() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
%z = spirv.Constant 0 : i32
spirv.Return
}
}
