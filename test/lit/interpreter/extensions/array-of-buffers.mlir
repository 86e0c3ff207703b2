// The first buffer says which one is written.
// launch: --input 2xi32=1,0 --input 2xi32 --expect 0:2xi32=1,0 --expect 1:2xi32=0,1
// launch: --input 2xi32=0,0 --input 2xi32 --expect 0:2xi32=0,1 --expect 1:2xi32=0,0
// RUN: spv-run %s
// RUN: %expect-exit 1 spv-run %s --input 2xi32=2 --input 2xi32 2>&1 | grep 'is out of range'
// RUN: %expect-exit 3 spv-run %s --input 0.0:2xi32 2>&1 | grep 'takes its inputs in order'
!b = !spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>
!a = !spirv.ptr<!spirv.array<2 x !b>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @bufs bind(0, 0) : !a
  spirv.func @main() "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %g = spirv.mlir.addressof @bufs : !a
    %p = spirv.AccessChain %g[%c0, %c0, %c0] : !a, i32, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %which = spirv.Load "StorageBuffer" %p : i32
    %q = spirv.AccessChain %g[%which, %c0, %c1] : !a, i32, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %q, %c1 : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
