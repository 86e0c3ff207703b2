// The sizes become execution modes although the entry point is written out.
// RUN: spv-translate --serialize-spirv --validate %s | spirv-dis | FileCheck %s
// CHECK: LocalSize 64 1 1
// CHECK: SubgroupSize 16
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, SubgroupDispatch], []> {
  spirv.func @k() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1], subgroup_size = 16>} {
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
