// The sum is on a path that breaks from the loop, so it runs once for each iteration.
// RUN: spv-translate --serialize-spirv --validate --structurize=exact %s -o %t.spv
// RUN: spv-run %s | FileCheck %s
// RUN: spv-run %t.spv --launches %s | FileCheck %s
// CHECK: 2 2 2 2 2 2 2 2
// launch: --input 8xi32=0,0,1,1,2,2,3,3
!B = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, GroupNonUniformArithmetic], []> {
  spirv.GlobalVariable @b bind(0, 0) : !B
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.func @main() "None" {
    %z = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %nine = spirv.Constant 9 : i32
    %b = spirv.mlir.addressof @b : !B
    %ip = spirv.mlir.addressof @id : !spirv.ptr<i32, Input>
    %id = spirv.Load "Input" %ip : i32
    %p = spirv.AccessChain %b[%z, %id] : !B, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %p : i32
    spirv.Branch ^loop(%z : i32)
  ^loop(%i: i32):
    %more = spirv.SLessThan %i, %nine : i32
    spirv.BranchConditional %more, ^body, ^end
  ^body:
    %j = spirv.IAdd %i, %one : i32
    %hit = spirv.IEqual %i, %x : i32
    spirv.BranchConditional %hit, ^inner(%z : i32), ^loop(%j : i32)
  ^inner(%k: i32):
    %l = spirv.IAdd %k, %one : i32
    %again = spirv.SLessThan %l, %nine : i32
    spirv.BranchConditional %again, ^inner(%l : i32), ^after
  ^after:
    %n = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %one : i32 -> i32
    spirv.Store "StorageBuffer" %p, %n : i32
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1
}
