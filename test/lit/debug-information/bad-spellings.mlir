// RUN: %expect-exit 1 spv-translate --serialize-spirv -g --split-input-file %s -o %t 2>&1 | FileCheck %s

// CHECK: bad-spellings.mlir{{.*}} error: {{.*}}'spvflow.names' must list pairs
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {spvflow.names = [@x]} {}

// -----

// CHECK: bad-spellings.mlir{{.*}} error: {{.*}}which is not a symbol, struct, type or constant
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {spvflow.names = [[1, "x"]]} {}

// -----

// CHECK: bad-spellings.mlir{{.*}} error: {{.*}}'spvflow.member_names' must give lists of names
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {spvflow.member_names = {S = [1]}} {}

// -----

// CHECK: bad-spellings.mlir{{.*}} error: {{.*}}has 2 names for the 1 members of "S"
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {spvflow.member_names = {S = ["a", "b"]}} {
  spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<S, (i32)>, Private>
}

// -----

// CHECK: bad-spellings.mlir{{.*}} error: {{.*}}'spvflow.debug_info' must be a list
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {spvflow.debug_info} {
} loc(fused<{spvflow.debug_info = 1}>[unknown])

// -----

// CHECK: bad-spellings.mlir{{.*}} error: {{.*}}entry 2 of 'spvflow.debug_info' needs a position
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {spvflow.debug_info} {
} loc(fused<{spvflow.debug_info = [loc(fused<{at = 2, name = "Label"}>[unknown]), loc(fused<{at = 1, name = "Label"}>[unknown])]}>[unknown])

// -----

// CHECK: bad-spellings.mlir{{.*}} error: {{.*}}names no debug instruction
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {spvflow.debug_info} {
} loc(fused<{spvflow.debug_info = [loc(fused<{at = 1, name = "Store"}>[unknown])]}>[unknown])

// -----

// CHECK: bad-spellings.mlir{{.*}} error: {{.*}}has a literal where an id is expected
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {spvflow.debug_info} {
} loc(fused<{spvflow.debug_info = [loc(fused<{at = 1, name = "DebugSource", operands = [7], set = "OpenCL.DebugInfo.100"}>[unknown])]}>[unknown])
