// The loop's header does not also serve as the merge, which NVIDIA's driver mishandles.
// RUN: spv-translate --serialize-spirv --structurize=exact %s -o %t.spv
// RUN: spv-check --source %s %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// CHECK: OpSelectionMerge [[MERGE:%[0-9]+]]
// CHECK: [[MERGE]] = OpLabel
// CHECK-NEXT: OpBranch [[HEADER:%[0-9]+]]
// CHECK-NEXT: [[HEADER]] = OpLabel
// CHECK-NEXT: OpLoopMerge
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%a: i1, %b: i1) "None" {
    spirv.BranchConditional %a, ^then, ^loop
  ^then:
    spirv.Branch ^loop
  ^loop:
    spirv.BranchConditional %b, ^loop, ^end
  ^end:
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
    spirv.Return
  }
}
