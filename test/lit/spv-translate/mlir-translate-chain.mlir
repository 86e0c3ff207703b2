// mlir-translate runs several translations in the order of its flags.
// RUN: spv-translate -no-implicit-module -serialize-spirv -deserialize-spirv %s | FileCheck %s
// RUN: spv-translate -serialize-spirv %s -o %t.spv
// RUN: spv-translate -deserialize-spirv -test-spirv-roundtrip -serialize-spirv %t.spv | cmp - %t.spv
// CHECK: spirv.EntryPoint "Kernel" @k
spirv.module @m Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int64], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %seven = spirv.Constant 7 : i32
    spirv.Store "CrossWorkgroup" %p, %seven : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
