// A DebugFunctionDefinition must be in the entry block of the function that it names. Here the op after it has been
// moved to another block, and @copy has the locations of @f.
// RUN: spv-translate --serialize-spirv -g --validate %s | spirv-dis - | FileCheck %s --implicit-check-not=DebugFunctionDefinition
// CHECK: %f = OpFunction
// CHECK: DebugFunctionDefinition {{%[0-9]+}} %f
// CHECK: OpBranch
// CHECK: OpIAdd
// CHECK: %copy = OpFunction

#source = loc(fused<{at = 1, name = "DebugSource", operands = [{string = "f.comp"}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#unit = loc(fused<{at = 2, name = "DebugCompilationUnit", operands = [{constant = 1 : i32}, {constant = 4 : i32}, {ref = 1}, {constant = 2 : i32}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#type = loc(fused<{at = 3, name = "DebugTypeFunction", operands = [{constant = 3 : i32}, none], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#function = loc(fused<{at = 4, name = "DebugFunction", operands = [{string = "f"}, {ref = 3}, {ref = 1}, {constant = 1 : i32}, {constant = 0 : i32}, {ref = 2}, {string = "f"}, {constant = 3 : i32}, {constant = 1 : i32}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#entry = loc(fused<{at = 5, name = "Label"}>[unknown])
#definition = loc(fused<{at = 6, name = "DebugFunctionDefinition", operands = [{ref = 4}, @f], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> attributes {spvflow.debug_info} {
  spirv.func @f(%n: i32) "None" {
    spirv.Branch ^next loc(fused<8>[unknown])
  ^next:
    %sum = spirv.IAdd %n, %n : i32 loc(fused<7>[unknown])
    spirv.Return
  }
  spirv.func @copy(%n: i32) "None" {
    %sum = spirv.IAdd %n, %n : i32 loc(fused<7>[unknown])
    spirv.Return loc(fused<8>[unknown])
  }
} loc(fused<{spvflow.debug_info = [#source, #unit, #type, #function, #entry, #definition]}>[unknown])
