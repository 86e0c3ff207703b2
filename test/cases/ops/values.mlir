// The irregular ops for constants, symbols and entry points, with decorations.
spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage, Int64, Float64, ReplicatedCompositesEXT], [SPV_EXT_replicated_composites]> {
  spirv.SpecConstant @n spec_id(3) = 7 : i32
  spirv.SpecConstant @flag = true
  spirv.SpecConstant @wide = 2.5 : f64
  spirv.SpecConstantComposite @pair (@n, @n) : vector<2xi32>
  spirv.EXT.SpecConstantCompositeReplicate @all (@n) : vector<3xi32>
  spirv.GlobalVariable @start initializer(@n) : !spirv.ptr<i32, Private>
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @colour {location = 2 : i32, flat} : !spirv.ptr<f32, Input>
  spirv.GlobalVariable @data bind(1, 2) : !spirv.ptr<!spirv.struct<(f32 [0, NonWritable], !spirv.rtarray<f32, stride=4> [4])>, StorageBuffer>
  spirv.func @outside(i32) -> i32 "Pure" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "outside", linkage_type = <Import>>}
  spirv.func @main() "None" {
    %one = spirv.Constant 1 : i32
    %v = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    %n = spirv.mlir.referenceof @n : i32
    %sum = spirv.SpecConstantOperation wraps "spirv.IAdd"(%n, %one) : (i32, i32) -> i32
    %start = spirv.mlir.addressof @start : !spirv.ptr<i32, Private>
    %called = spirv.FunctionCall @outside(%sum) : (i32) -> i32
    spirv.Store "Private" %start, %called : i32
    %none = spirv.Undef : f32
    %twice = spirv.FAdd %none, %none {no_contraction, relaxed_precision} : f32
    %ones = spirv.EXT.ConstantCompositeReplicate [1 : i32] : vector<3xi32>
    %first = spirv.CompositeExtract %ones[0 : i32] : vector<3xi32>
    %table = spirv.Constant dense<[[1, 2], [3, -4]]> : tensor<2x2xi64> : !spirv.array<2 x !spirv.array<2 x i64>>
    %rows = spirv.Constant [dense<[1.0, 2.0]> : vector<2xf32>] : !spirv.array<1 x vector<2xf32>>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @start
  spirv.ExecutionMode @main "LocalSize", 2, 3, 4
}
