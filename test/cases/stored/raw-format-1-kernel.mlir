// The raw spellings of format 1 that only a Kernel has. Never change this file.
// keep: FuncParamAttr NoWrite
// keep: OpFunction %void Inline|Pure
// keep: DontUnroll
// keep: native_sin
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Linkage], []> {
  spirv.func @f(%c: i1, %x: f32, %p: !spirv.ptr<f32, CrossWorkgroup> {spirv.decoration = #spirv.decoration<Aliased>, spvflow.no_aliasing, spvflow.decorations = [["FuncParamAttr", {FunctionParameterAttribute = "NoWrite"}]]}) "None" attributes {spvflow.control = [{FunctionControl = "Inline|Pure"}]} {
    spirv.BranchConditional %c, ^header, ^done
  ^header:
    %y = "spirv.raw.CL.native_sin"(%x) : (f32) -> f32
    "spirv.raw.merge"() {continue = 2, label = 1, operands = [{LoopControl = "DontUnroll"}]} : () -> ()
    spirv.BranchConditional %c, ^continue, ^done
  ^continue:
    "spirv.raw.label"() {label = 2} : () -> ()
    spirv.Branch ^header
  ^done:
    "spirv.raw.label"() {label = 1} : () -> ()
    spirv.Return
  }
}
