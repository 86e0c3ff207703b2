// The op in the region is folded away, and spirv.SpecConstantOperation no
// longer verifies.
//
//   mlir-opt --canonicalize mlir-spec-constant-operation.mlir
//
// launch: --input 1xi32 --expect 0:1xi32=4
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %two = spirv.Constant 2 : i32
    %r = spirv.SpecConstantOperation wraps "spirv.IAdd"(%two, %two) : (i32, i32) -> i32
    spirv.Store "CrossWorkgroup" %p, %r : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
