// Each raw spelling of format 1, as users have stored it. Never change this file: it
// must keep giving a valid binary that holds these texts.
// keep: OpCapability ShaderNonUniform
// keep: OpExtension "SPV_VENDOR_sample"
// keep: OpEntryPoint Fragment %main_1 "main" %tex %state
// keep: OpExecutionModeId %main LocalSizeId %size %uint_1 %uint_1
// keep: OpString "x = %d"
// keep: OpMemberDecorate %Record 0 RelaxedPrecision
// keep: ArrayStride 12
// keep: UniformId %uint_3
// keep: NonUniform
// keep: %twice = OpSpecConstantOp %uint IMul %size %uint_2
// keep: OpTypeArray %float %twice
// keep: OpTypeSampler
// keep: OpConstantNull
// keep: OpConstantComposite %Record %float_1_5 %uint_7
// keep: OpImageSampleImplicitLod %v4float
// keep: Bias|ConstOffset %float_1_5
// keep: SmoothStep
// keep: Unroll|MinIterations 4
// keep: OpTerminateInvocation
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader], []> attributes {spvflow.capabilities = ["ShaderNonUniform"], spvflow.extensions = ["SPV_VENDOR_sample"]} {
  spirv.SpecConstant @size spec_id(0) = 4 : i32
  "spirv.raw.SpecConstantOp"() {operands = [{opcode = "IMul"}, @size, {constant = 2 : i32}], sym_name = "twice", type = i32} : () -> ()
  "spirv.raw.TypeArray"() {operands = [f32, @twice], stand_in = !spirv.struct<spvflow.Array.1, ()>} : () -> ()
  "spirv.raw.TypeSampler"() {stand_in = !spirv.struct<spvflow.Sampler.2, ()>} : () -> ()
  "spirv.raw.MemberDecorate"() {operands = [!spirv.struct<Record$1, (f32, i32)>, 0, {Decoration = "RelaxedPrecision"}]} : () -> ()
  "spirv.raw.type"() {type = !spirv.array<2 x f32, stride=12>} : () -> ()
  "spirv.raw.DecorationGroup"() {flat, sym_name = "unused"} : () -> ()
  spirv.GlobalVariable @sampler bind(0, 1) : !spirv.ptr<!spirv.struct<spvflow.Sampler.2, ()>, UniformConstant>
  spirv.GlobalVariable @tex bind(0, 0) : !spirv.ptr<!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, UniformConstant>
  spirv.GlobalVariable @state {spvflow.initializer = [1.5 : f32, 7 : i32]} : !spirv.ptr<!spirv.struct<Record$1, (f32, i32)>, Private>
  spirv.GlobalVariable @scratch {spvflow.initializer = "null"} : !spirv.ptr<!spirv.struct<spvflow.Array.1, ()>, Private>
  spirv.func @main() "None" {
    %n = "spirv.raw.value"() {value = @twice} : () -> i32
    %more = spirv.SLessThan %n, %n : i32 {spvflow.decorations = [["UniformId", {constant = 3 : i32}]]}
    spirv.mlir.loop {
      spirv.Branch ^header(%n : i32)
    ^header(%i: i32):
      "spirv.raw.Decorate"(%i) {operands = [unit, {Decoration = "NonUniform"}]} : (i32) -> ()
      "spirv.raw.ExtInst"(%i) {operands = [{import = "NonSemantic.DebugPrintf"}, 1, {string = "x = %d"}, unit]} : (i32) -> ()
      spirv.BranchConditional %more, ^continue, ^merge
    ^continue:
      spirv.Branch ^header(%i : i32)
    ^merge:
      spirv.mlir.merge {spvflow.control = [{LoopControl = "Unroll|MinIterations"}, 4]}
    }
    spirv.Return
  }
  spirv.func @main_1() "None" {
    %x = spirv.Constant 1.5 : f32
    %at = "spirv.raw.value"() {value = "undef"} : () -> vector<2xf32>
    %offset = spirv.Constant dense<1> : vector<2xsi32>
    %p = spirv.mlir.addressof @tex : !spirv.ptr<!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, UniformConstant>
    %tex = spirv.Load "UniformConstant" %p : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
    %texel = "spirv.raw.ImageSampleImplicitLod"(%tex, %at, %x, %offset) {operands = [unit, unit, {ImageOperands = "Bias|ConstOffset"}, unit, unit]} : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, vector<2xsi32>) -> vector<4xf32>
    %step = "spirv.raw.GL.SmoothStep"(%x, %x, %x) : (f32, f32, f32) -> f32
    "spirv.raw.TerminateInvocation"() : () -> ()
  }
  spirv.EntryPoint "GLCompute" @main
  "spirv.raw.ExecutionModeId"() {operands = [@main, {ExecutionMode = "LocalSizeId"}, @size, {constant = 1 : i32}, {constant = 1 : i32}]} : () -> ()
  "spirv.raw.EntryPoint"() {operands = [{ExecutionModel = "Fragment"}, @main_1, "main", @tex, @state]} : () -> ()
  spirv.ExecutionMode @main_1 "OriginUpperLeft"
}
