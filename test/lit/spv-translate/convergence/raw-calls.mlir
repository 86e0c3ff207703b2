// A raw call is convergent if its callee is, and a call through a pointer always is.
// RUN: spv-translate --serialize-spirv %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=warning:
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], [SPV_INTEL_function_pointers]> {
  spirv.func @wait() "None" {
    spirv.ControlBarrier <Subgroup>, <Subgroup>, <None>
    spirv.Return
  }
  spirv.func @idle() "None" {
    spirv.Return
  }
  spirv.func @direct(%a: i1, %b: i1) "None" {
    spirv.BranchConditional %a, ^second, ^join
  ^second:
    spirv.BranchConditional %b, ^join, ^end
  ^join:
    "spirv.raw.FunctionCall"() {operands = [@idle]} : () -> ()
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} [convergence]
    "spirv.raw.FunctionCall"() {operands = [@wait]} : () -> ()
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
  spirv.func @indirect(%a: i1, %b: i1, %callee: !spirv.ptr<i32, CodeSectionINTEL>) "None" {
    spirv.BranchConditional %a, ^second, ^join
  ^second:
    spirv.BranchConditional %b, ^join, ^end
  ^join:
    // CHECK: :[[@LINE+1]]:10: warning: {{.*}} [convergence]
    %r = "spirv.raw.FunctionPointerCallINTEL"(%callee) : (!spirv.ptr<i32, CodeSectionINTEL>) -> i32
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
}
