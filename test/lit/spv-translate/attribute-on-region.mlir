// An attribute that cannot be written gets a warning.
// RUN: spv-translate --serialize-spirv --validate %s -o %t 2>&1 | FileCheck %s
// CHECK: warning: attribute 'non_uniform' of 'spirv.mlir.addressof' is not written
// CHECK: warning: attribute 'bogus' of 'spirv.mlir.selection' is not written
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
%g = "spirv.mlir.addressof"() <{variable = @b}> {non_uniform} : () -> !B
%r = "spirv.mlir.selection"() <{selection_control = #spirv.selection_control<None>}> ({
spirv.BranchConditional %c, ^t, ^m(%z : i32)
^t:
spirv.Branch ^m(%x : i32)
^m(%a: i32):
spirv.mlir.merge %a : i32
}) {non_uniform, bogus} : () -> i32
spirv.Store "StorageBuffer" %p, %r : i32
spirv.Return
}
spirv.EntryPoint "GLCompute" @k
spirv.ExecutionMode @k "LocalSize", 1, 1, 1
}
