// A launch with a capital letter counts, and its expectation is false.
// RUN: %expect-exit 1 spv-roundtrip %s | FileCheck %s
// CHECK: does not give the expected result
// Launch: --input 1xi32=1 --expect 0:1xi32=2
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int64], []> {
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
