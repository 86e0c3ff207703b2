// ConvertSelectionOpToSelect uses the arms' block arguments outside the
// selection, and then erases them.
//
//   mlir-opt --canonicalize mlir-selection-argument.mlir
//
// launch: --input 1xi32=7 --expect 0:1xi32=9
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %x = spirv.Load "CrossWorkgroup" %p : i32
    %nine = spirv.Constant 9 : i32
    %c = spirv.SLessThan %x, %nine : i32
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then(%nine : i32), ^else(%x : i32)
    ^then(%a: i32):
      spirv.Store "CrossWorkgroup" %p, %a : i32
      spirv.Branch ^merge
    ^else(%b: i32):
      spirv.Store "CrossWorkgroup" %p, %b : i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
