// Under maximal reconvergence, a join inside a selection becomes a merge block.
// REQUIRES: new-spirv-tools
// RUN: spv-translate --serialize-spirv %s -o %t.spv
// RUN: spv-check --source %s %t.spv
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> attributes {spvflow.extensions = ["SPV_KHR_maximal_reconvergence"]} {
  spirv.func @main() "None" {
    %flag = spirv.Variable : !spirv.ptr<i1, Function>
    %a = spirv.Load "Function" %flag : i1
    %true = spirv.Constant true
    spirv.mlir.selection {
      spirv.BranchConditional %a, ^join(%a : i1), ^other
    ^other:
      spirv.Branch ^join(%true : i1)
    ^join(%b: i1):
      spirv.Store "Function" %flag, %b : i1
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
  "spirv.raw.ExecutionMode"() {operands = [@main, 6023]} : () -> ()
}
