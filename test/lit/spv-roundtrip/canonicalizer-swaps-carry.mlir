// MLIR 22.1.8 folds this to 0, not 7. The round trip compares the result with
// the original, and blames the canonicalizer.
// RUN: spv-roundtrip %s
// RUN: %expect-exit 1 spv-roundtrip --canonicalize %s | FileCheck %s
// RUN: spv-translate --serialize-spirv %s -o %t.spv
// RUN: %expect-exit 1 spv-roundtrip --canonicalize %t.spv | FileCheck %s
// CHECK: FAIL {{.*}} (canonicalize)
// CHECK: error: MLIR's canonicalizer changed what the module computes: element 0 of input 1 ends as 0, but as 1 in the original module
// launch: --input 1xi32=7 --input 1xi32
!p = !spirv.ptr<i32, CrossWorkgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int64], []> {
  spirv.func @k(%x: !p, %y: !p) "None" {
    %v = spirv.Load "CrossWorkgroup" %x : i32
    %z = spirv.Constant 0 : i32
    %s = spirv.IAddCarry %v, %z : !spirv.struct<(i32, i32)>
    %r = spirv.CompositeExtract %s[0 : i32] : !spirv.struct<(i32, i32)>
    spirv.Store "CrossWorkgroup" %y, %r : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
