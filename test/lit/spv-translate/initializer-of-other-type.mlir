// MLIR's verifier misses the initializer's type.
// RUN: not spv-translate --serialize-spirv %s 2>&1 | FileCheck %s
// CHECK: :6:1: error: {{.*}} has an initializer of type 'f32'
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int64, Int8, Int16, Float16, Float64, Linkage, Vector16, GenericPointer], []> {
spirv.SpecConstant @a = 1.0 : f32
spirv.GlobalVariable @g initializer(@a) : !spirv.ptr<i32, CrossWorkgroup>
spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
%x = spirv.Load "CrossWorkgroup" %p : i32
%z = spirv.Constant 0 : i32
%one = spirv.Constant 1 : i32
%c = spirv.IEqual %x, %z : i32
spirv.Store "CrossWorkgroup" %p, %x : i32
spirv.Return
}
spirv.EntryPoint "Kernel" @k
}
