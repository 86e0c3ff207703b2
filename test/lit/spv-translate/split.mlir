// RUN: spv-translate --test-spirv-roundtrip --split-input-file --verify-diagnostics \
// RUN:   --output-split-marker='// next' %s | FileCheck %s
// RUN: not spv-translate --test-spirv-roundtrip --split-input-file %s | grep -c spirv.module | grep -qx 2

// An expected message that does not come is a failure.
// RUN: sed 's/v1.9/v1.0/' %s | not spv-translate --serialize-spirv --split-input-file --verify-diagnostics

// RUN: rm -rf %t && mkdir %t
// RUN: spv-translate --serialize-spirv --split-input-file --verify-diagnostics %s -o /dev/null \
// RUN:   --spirv-save-validation-files-with-prefix=%t/part
// RUN: ls %t/part*.spv | wc -l | grep -qx 2
// RUN: spv-check %t/part*.spv

// -----

// CHECK: spirv.module Logical GLSL450
// CHECK: // next
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
}

// -----

// expected-error @+1 {{unknown version}}
spirv.module Logical GLSL450 requires #spirv.vce<v1.9, [Shader], []> {
}

// -----

// CHECK: spirv.module Physical64 OpenCL
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Linkage], []> {
}
