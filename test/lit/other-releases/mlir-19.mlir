// This file is in the syntax of MLIR 19, and has each op whose properties have
// changed since. Its bytecode and its generic form give the same binary.
// REQUIRES: mlir-19
// RUN: mlir-opt-19 %s --emit-bytecode | spv-translate --serialize-spirv --module=kernels -o %t.spv
// RUN: mlir-opt-19 %s --mlir-print-op-generic | spv-translate --serialize-spirv | cmp - %t.spv
// RUN: spv-translate --deserialize-spirv %t.spv | FileCheck %s
// RUN: not spv-translate --serialize-spirv %s 2>&1 | FileCheck %s --check-prefix=CUSTOM
// CUSTOM: error: {{.*}} --mlir-print-op-generic

// CHECK: built_in("LocalInvocationIndex")
// CHECK: spirv.FunctionCall @callee
// CHECK: spirv.ImageDrefGather {{.*}} ["None"]
// CHECK: CooperativeMatrixLoad {{.*}} <ColumnMajor>, <Volatile>
// CHECK: CooperativeMatrixStore {{.*}} <RowMajor>, <Nontemporal>

!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, IsDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
!matrix = !spirv.coopmatrix<16x8xi32, Workgroup, MatrixA>
!pointer = !spirv.ptr<i32, StorageBuffer>

module attributes {gpu.container_module} {
  func.func @host() {
    func.call @host() : () -> ()
    return
  }
  gpu.module @kernels {
    gpu.func @unlowered() kernel {
      gpu.return
    }
    spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
      spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
      spirv.func @callee() "None" {
        spirv.Return
      }
      spirv.func @f(%image: !image, %at: vector<2xf32>, %depth: f32, %p: !pointer, %stride: i32) "None" {
        spirv.FunctionCall @callee() : () -> ()
        %texel = spirv.ImageDrefGather %image : !image, %at : vector<2xf32>, %depth : f32 ["None"] -> vector<4xf32>
        %m = spirv.KHR.CooperativeMatrixLoad %p, %stride, <ColumnMajor>, <Volatile> : !pointer, i32 -> !matrix
        spirv.KHR.CooperativeMatrixStore %p, %m, %stride, <RowMajor>, <Nontemporal> : !pointer, !matrix, i32
        spirv.Return
      }
    }
  }
}
