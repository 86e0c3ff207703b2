// MLIR's verifier misses the type that is yielded.
// RUN: not spv-translate --serialize-spirv %s 2>&1 | FileCheck %s
// CHECK: :21:1: error: {{.*}} yields ('f32')
!B = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
!P = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, GroupNonUniformArithmetic], []> {
spirv.GlobalVariable @b bind(0, 0) : !B
spirv.func @k() "None" {
%z = spirv.Constant 0 : i32
%one = spirv.Constant 1 : i32
%b = spirv.mlir.addressof @b : !B
%p = spirv.AccessChain %b[%z, %z] : !B, i32, i32 -> !P
%x = spirv.Load "StorageBuffer" %p : i32
%c = spirv.IEqual %x, %z : i32
%f = spirv.Constant 1.0 : f32
%r = spirv.mlir.selection -> i32 {
spirv.BranchConditional %c, ^t, ^m
^t:
spirv.Branch ^m
^m:
spirv.mlir.merge %f : f32
}
spirv.Store "StorageBuffer" %p, %r : i32
spirv.Store "StorageBuffer" %p, %x : i32
spirv.Return
}
spirv.EntryPoint "GLCompute" @k
spirv.ExecutionMode @k "LocalSize", 1, 1, 1
}
