// Each control-flow op, in a shape that stock MLIR writes correctly.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%c: i1, %a: i32) -> i32 "DontInline" {
    spirv.mlir.loop control(Unroll) {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c [3, 4], ^continue, ^merge
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.mlir.selection control(Flatten) {
      spirv.Switch %a : i32, [default: ^merge, 1: ^kill, 2: ^never]
    ^kill:
      spirv.Kill
    ^never:
      spirv.Unreachable
    ^merge:
      spirv.mlir.merge
    }
    spirv.ReturnValue %a : i32
  }
}
