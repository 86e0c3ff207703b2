// Both arms return, so nothing reaches the merge block. The canonicalizer
// erases it, and the selection no longer verifies. A loop loses its continue
// block in the same way.
//
//   mlir-opt --canonicalize mlir-dead-merge.mlir
//
// launch: --input 1xi32=7 --expect 0:1xi32=9
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %x = spirv.Load "CrossWorkgroup" %p : i32
    %nine = spirv.Constant 9 : i32
    %c = spirv.SLessThan %x, %nine : i32
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "CrossWorkgroup" %p, %nine : i32
      spirv.Return
    ^else:
      spirv.Return
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
