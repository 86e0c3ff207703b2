// A constant that is replicated through two levels comes back as one stock op.
// REQUIRES: new-spirv-tools
// RUN: spv-translate --serialize-spirv --deserialize-spirv --stock-only --validate %s | FileCheck %s
// CHECK: spirv.EXT.ConstantCompositeReplicate [5 : i32] : !spirv.array<4 x vector<2xi32>>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, ReplicatedCompositesEXT], [SPV_EXT_replicated_composites]> {
  spirv.func @fill() -> !spirv.array<4 x vector<2xi32>> "None" {
    %t = spirv.EXT.ConstantCompositeReplicate [5 : i32] : !spirv.array<4 x vector<2xi32>>
    spirv.ReturnValue %t : !spirv.array<4 x vector<2xi32>>
  }
}
