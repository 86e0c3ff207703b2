// A dump in the shape of IREE's, whose ops are in a dialect that MLIR lacks.
// RUN: spv-roundtrip %s | FileCheck %s
// CHECK: PASS {{.*}} [1 launch computed by interpreter]
// run: in=5 out=10
// -----// IR Dump After Canonicalizer (canonicalize) //----- //
hal.executable private @twice {
  hal.executable.variant public @spirv target(<"vulkan-spirv", "vulkan-spirv-fb">) {
    builtin.module attributes {hal.note = #hal.anything<"{">} {
      spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
        spirv.GlobalVariable @in bind(0, 0) : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
        spirv.GlobalVariable @out bind(0, 1) : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
        spirv.func @main() "None" attributes {hal.note = #hal.anything<1>} {
          %zero = spirv.Constant 0 : i32
          %in = spirv.mlir.addressof @in : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
          %out = spirv.mlir.addressof @out : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
          %p = spirv.AccessChain %in[%zero] : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
          %q = spirv.AccessChain %out[%zero] : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
          %x = spirv.Load "StorageBuffer" %p : i32
          %y = spirv.IAdd %x, %x : i32
          spirv.Store "StorageBuffer" %q, %y : i32
          spirv.Return
        }
        spirv.EntryPoint "GLCompute" @main
        spirv.ExecutionMode @main "LocalSize", 1, 1, 1
      }
    }
  }
}
