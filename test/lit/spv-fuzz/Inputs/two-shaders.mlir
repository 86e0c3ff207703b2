// launch: --entry divide --input 2xi32=12,4
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
!word = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, DenormPreserve], []> {
  spirv.GlobalVariable @data bind(0, 0) : !buffer
  spirv.GlobalVariable @index built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.func @divide() "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %data = spirv.mlir.addressof @data : !buffer
    %p = spirv.AccessChain %data[%zero, %zero] : !buffer, i32, i32 -> !word
    %q = spirv.AccessChain %data[%zero, %one] : !buffer, i32, i32 -> !word
    %a = spirv.Load "StorageBuffer" %p : i32
    %b = spirv.Load "StorageBuffer" %q : i32
    %r = spirv.SDiv %a, %b : i32
    spirv.Store "StorageBuffer" %p, %r : i32
    spirv.Return
  }
  spirv.func @idle() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @divide, @data, @index
  spirv.EntryPoint "GLCompute" @idle
  spirv.ExecutionMode @divide "LocalSize", 1, 1, 1
  spirv.ExecutionMode @divide "DenormPreserve", 32
  spirv.ExecutionMode @idle "LocalSize", 1, 1, 1
}
