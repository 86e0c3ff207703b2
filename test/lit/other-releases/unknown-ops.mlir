// SPIR-V ops that MLIR 22.1 lacks go through the grammar.
// RUN: spv-translate --serialize-spirv --validate %s | spirv-dis | FileCheck %s

spirv.module Logical GLSL450 requires #spirv.vce<v1.3,
    [Shader, Int64, ShaderClockKHR, GroupNonUniformBallot], [SPV_KHR_shader_clock]> {
  spirv.func @main() "None" {
    %x = spirv.Constant 1.5 : f32
    %v = spirv.Constant dense<[1, 2, 3, 4]> : vector<4xi32>
    // CHECK: OpDecorate %[[Q:.*]] RelaxedPrecision
    // CHECK: %[[Q]] = OpQuantizeToF16 %float %float_1_5
    %q = "spirv.QuantizeToF16"(%x) {relaxed_precision} : (f32) -> f32
    // CHECK: OpExtInst %float %{{.*}} NMax %[[Q]] %float_1_5
    %max = "spirv.GL.NMax"(%q, %x) : (f32, f32) -> f32
    // CHECK: OpReadClockKHR %ulong %uint_3
    %time = "spirv.KHR.ReadClock"() <{scope = #spirv.scope<Subgroup>}> : () -> i64
    // CHECK: OpGroupNonUniformBallotBitExtract %bool %uint_3 %{{.*}} %uint_2
    %two = spirv.Constant 2 : i32
    %bit = "spirv.GroupNonUniformBallotBitExtract"(%v, %two)
        {execution_scope = #spirv.scope<Subgroup>} : (vector<4xi32>, i32) -> i1
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
