// spirv-val's findings point at the MLIR line.
// RUN: %expect-exit 1 spv-check %s 2>&1 | FileCheck %s
// RUN: spv-check --cfg-only %s
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%x: i32) "None" {
    // CHECK: capability.mlir:[[@LINE+1]]:13: error: {{.*}}Int64 capability. [spirv-val]
    %wide = spirv.SConvert %x : i32 to i64
    spirv.Return
  }
}
