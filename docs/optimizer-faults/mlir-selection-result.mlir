// ConvertSelectionOpToSelect erases this selection although its result is used.
//
//   mlir-opt --canonicalize mlir-selection-result.mlir
//
// launch: --input 1xi32=7 --expect 0:1xi32=7
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %x = spirv.Load "CrossWorkgroup" %p : i32
    %nine = spirv.Constant 9 : i32
    %c = spirv.SLessThan %x, %nine : i32
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "CrossWorkgroup" %p, %nine : i32
      spirv.Branch ^merge(%x : i32)
    ^else:
      spirv.Store "CrossWorkgroup" %p, %x : i32
      spirv.Branch ^merge(%nine : i32)
    ^merge(%v: i32):
      spirv.mlir.merge %v : i32
    }
    spirv.Store "CrossWorkgroup" %p, %r : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
