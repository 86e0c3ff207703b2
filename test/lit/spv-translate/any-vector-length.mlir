// Under VectorAnyINTEL, MLIR's own vectors may have any length.
// RUN: spv-translate --serialize-spirv --validate %s | spirv-dis | FileCheck %s
// CHECK: OpTypeVector %uint 1
// CHECK: OpTypeVector %uint 32
spirv.module Physical32 OpenCL requires #spirv.vce<v1.4, [Addresses, Kernel, Linkage, VectorAnyINTEL], [SPV_INTEL_vector_compute]> {
  spirv.func @f(%one: vector<1xi32>, %many: vector<32xi32>) "None" {
    spirv.Return
  }
}
