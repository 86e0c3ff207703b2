spirv.module Physical32 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @pick(%out: !spirv.ptr<i32, CrossWorkgroup>, %a: i32, %b: i32) "None" {
    %c = spirv.SLessThan %a, %b : i32
    spirv.BranchConditional %c, ^join(%a : i32), ^join(%b : i32)
  ^join(%x: i32):
    spirv.Store "CrossWorkgroup" %out, %x : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @pick
}
