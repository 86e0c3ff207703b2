// The spellings of names and debug information. Never change this file.
// keep: OpName %_ ""
// keep: "ns::Pair"
// keep: 1 "second"
// keep: %one = OpConstant %uint 1
// keep: %real = OpTypeFloat 32
// keep: %n = OpFunctionParameter
// keep: %slot = OpVariable
// keep: %entry = OpLabel
// keep: %sum = OpIAdd
// keep: %last = OpPhi
#source = loc(fused<{at = 1, name = "Source", operands = [{SourceLanguage = "GLSL"}, 450, {string = "f.comp"}, "void f"]}>[unknown])
#continued = loc(fused<{at = 2, name = "SourceContinued", operands = ["() {}"]}>[unknown])
#processed = loc(fused<{at = 3, name = "ModuleProcessed", operands = ["a test"]}>[unknown])
#file = loc(fused<{at = 4, name = "DebugSource", operands = [{string = "f.comp"}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#unit = loc(fused<{at = 5, name = "DebugCompilationUnit", operands = [{constant = 1 : i32}, {constant = 4 : i32}, {ref = 4}, {constant = 2 : i32}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#int = loc(fused<{at = 6, name = 2, operands = [{string = "int"}, {constant = 32 : i32}, {constant = 4 : i32}, {constant = 0 : i32}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#type = loc(fused<{at = 7, name = "DebugTypeFunction", operands = [{constant = 3 : i32}, none], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#f = loc(fused<{at = 8, name = "DebugFunction", operands = [{string = "f"}, {ref = 7}, {ref = 4}, {constant = 1 : i32}, {constant = 0 : i32}, {ref = 5}, {string = "f"}, {constant = 3 : i32}, {constant = 1 : i32}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#x = loc(fused<{at = 9, name = "DebugLocalVariable", operands = [{string = "x"}, {ref = 6}, {ref = 4}, {constant = 2 : i32}, {constant = 0 : i32}, {ref = 8}, {constant = 4 : i32}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#gone = loc(fused<{at = 10, name = "DebugGlobalVariable", operands = [{string = "gone"}, {ref = 6}, {ref = 4}, {constant = 1 : i32}, {constant = 0 : i32}, {ref = 5}, {string = "gone"}, @gone, {constant = 8 : i32}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#plain = loc(fused<{at = 11, name = "DebugExpression", set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#entry = loc(fused<{at = 13, name = "Label"}>[unknown])
#definition = loc(fused<{at = 15, name = "DebugFunctionDefinition", operands = [{ref = 8}, @f], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#scope = loc(fused<{at = 16, name = "DebugScope", operands = [{ref = 8}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#line = loc(fused<{at = 17, name = "DebugLine", operands = [{ref = 4}, {constant = 2 : i32}, {constant = 2 : i32}, {constant = 0 : i32}, {constant = 0 : i32}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#declare = loc(fused<{at = 18, name = "DebugDeclare", operands = [{ref = 9}, {ref = 14}, {ref = 11}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#value = loc(fused<{at = 20, name = "DebugValue", operands = [{ref = 9}, {ref = 19}, {ref = 11}], set = "NonSemantic.Shader.DebugInfo.100"}>[unknown])
#next = loc(fused<{at = 22, name = "Label"}>[unknown])
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], [SPV_KHR_non_semantic_info]> attributes {
    spvflow.debug_info, spvflow.named_locations, spvflow.member_names = {Pair = [unit, "second"]},
    spvflow.names = [[@var, ""], ["Pair", "ns::Pair"], [f32, "real"], [{constant = 1 : i32}, "one"]]} {
  spirv.GlobalVariable @var : !spirv.ptr<!spirv.struct<Pair, (i32, f32)>, Private> loc(unknown)
  spirv.func @f(%n: i32 {spvflow.name = "n"} loc(fused<12>[unknown])) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %slot = spirv.Variable {spvflow.name = "slot"} : !spirv.ptr<i32, Function> loc(fused<14>[unknown])
    %sum = spirv.IAdd %n, %one : i32 loc("sum"(fused<19>[fused<"DebugLine">["f.comp":2:0]]))
    spirv.Branch ^next(%sum : i32) loc("entry"(fused<21>[fused<"DebugLine">["f.comp":2:0]]))
  ^next(%last: i32 loc("last"(fused<23>[unknown]))):
    spirv.ReturnValue %last : i32 loc(fused<24>["f.comp":3:1])
  } loc(unknown)
} loc(fused<{spvflow.debug_info = [#source, #continued, #processed, #file, #unit, #int, #type, #f, #x, #gone, #plain,
                                   #entry, #definition, #scope, #line, #declare, #value, #next]}>[unknown])
