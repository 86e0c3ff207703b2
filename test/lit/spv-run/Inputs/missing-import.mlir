// No driver has the function that this kernel calls.
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Linkage], []> {
  spirv.func @elsewhere() -> i32 "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "elsewhere", linkage_type = <Import>>}
  spirv.func @k(%out: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %value = spirv.FunctionCall @elsewhere() : () -> i32
    spirv.Store "CrossWorkgroup" %out, %value : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
