// The sum of x and 0 is x, with no carry. IAddCarryFold swaps the two members,
// so the kernel stores 0.
//
//   mlir-opt --canonicalize mlir-add-carry.mlir
//
// launch: --input 1xi32=7 --expect 0:1xi32=7
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %x = spirv.Load "CrossWorkgroup" %p : i32
    %zero = spirv.Constant 0 : i32
    %pair = spirv.IAddCarry %x, %zero : !spirv.struct<(i32, i32)>
    %r = spirv.CompositeExtract %pair[0 : i32] : !spirv.struct<(i32, i32)>
    spirv.Store "CrossWorkgroup" %p, %r : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
