// A decoration inside a specialization op is written.
// RUN: spv-translate --serialize-spirv --validate %s | spirv-dis | grep SaturatedConversion
// RUN: spv-run %s
// launch: --input 1xi32 --expect 0:1xi32=127
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int8], []> {
  spirv.SpecConstant @s spec_id(0) = 300 : i32
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %s = spirv.mlir.referenceof @s : i32
    %r = spirv.SpecConstantOperation wraps "spirv.SConvert"(%s) {saturated_conversion} : (i32) -> i8
    %w = spirv.SConvert %r : i8 to i32
    spirv.Store "CrossWorkgroup" %p, %w : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
