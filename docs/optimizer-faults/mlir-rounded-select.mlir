// An if/else of two stores becomes a select. A Shader may only store the result
// of a conversion with a rounding mode, so spirv-val rejects the binary.
//
//   mlir-opt --canonicalize mlir-rounded-select.mlir
//
// launch: --input 1xf16 --expect 0:1xf16=2050
!buffer = !spirv.ptr<!spirv.struct<(f16 [0]), Block>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Float16, StorageBuffer16BitAccess], []> {
  spirv.GlobalVariable @buffer bind(0, 0) : !buffer
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %x = spirv.Constant 2051.0 : f32
    %buffer = spirv.mlir.addressof @buffer : !buffer
    %p = spirv.AccessChain %buffer[%zero] : !buffer, i32 -> !spirv.ptr<f16, StorageBuffer>
    %old = spirv.Load "StorageBuffer" %p : f16
    %c = spirv.IsNan %old : f16
    %a = spirv.FConvert %x {fp_rounding_mode = #spirv.fp_rounding_mode<RTE>} : f32 to f16
    %b = spirv.FConvert %x {fp_rounding_mode = #spirv.fp_rounding_mode<RTZ>} : f32 to f16
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "StorageBuffer" %p, %a : f16
      spirv.Branch ^merge
    ^else:
      spirv.Store "StorageBuffer" %p, %b : f16
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
