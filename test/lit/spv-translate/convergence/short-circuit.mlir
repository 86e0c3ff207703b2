// No structure keeps the barrier's sets: --validate only warns, and --structurize=exact refuses.
// RUN: spv-translate --serialize-spirv --validate %s -o %t.spv 2>&1 | FileCheck %s
// RUN: %expect-exit 3 spv-check --source %s %t.spv
// RUN: %expect-exit 1 spv-translate --serialize-spirv --structurize=exact %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=EXACT
// CHECK: :15:5: warning: restructuring {{.*}} [convergence]
// CHECK: :11:5: note: invocations that diverge here stay apart in the source
// CHECK: :15:5: warning: the prover has no verdict
// EXACT: :15:5: error: restructuring {{.*}} [convergence]
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%a: i1, %b: i1) "None" {
    spirv.BranchConditional %a, ^second, ^join
  ^second:
    spirv.BranchConditional %b, ^join, ^end
  ^join:
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
}
