// An extended instruction of SPV_AMD_shader_ballot is convergent, for the structurizer and for the prover.
// RUN: spv-translate --serialize-spirv --validate %s -o %t.spv 2>&1 | FileCheck %s
// CHECK: warning: restructuring {{.*}} [convergence]
// CHECK: warning: the prover has no verdict
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], [SPV_AMD_shader_ballot]> {
  spirv.func @f(%a: i1, %b: i1, %x: i32) "None" {
    %masks = spirv.Constant dense<1> : vector<3xi32>
    spirv.BranchConditional %a, ^second, ^join
  ^second:
    spirv.BranchConditional %b, ^join, ^end
  ^join:
    %y = "spirv.raw.ExtInst"(%x, %masks) {operands = [{import = "SPV_AMD_shader_ballot"}, 2, unit, unit]} : (i32, vector<3xi32>) -> i32
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
}
