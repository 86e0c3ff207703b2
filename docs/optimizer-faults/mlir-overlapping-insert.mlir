// The insertion changes a part of element 0. CompositeExtractOp::fold looks
// past it because the indices are not equal, so the kernel stores 1 and not x.
//
//   mlir-opt --canonicalize mlir-overlapping-insert.mlir
//
// launch: --input 1xi32=7 --expect 0:1xi32=7
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %x = spirv.Load "CrossWorkgroup" %p : i32
    %ones = spirv.Constant dense<1> : vector<2xi32>
    %old = spirv.CompositeConstruct %ones : (vector<2xi32>) -> !spirv.array<1 x vector<2xi32>>
    %new = spirv.CompositeInsert %x, %old[0 : i32, 1 : i32] : i32 into !spirv.array<1 x vector<2xi32>>
    %row = spirv.CompositeExtract %new[0 : i32] : !spirv.array<1 x vector<2xi32>>
    %r = spirv.CompositeExtract %row[1 : i32] : vector<2xi32>
    spirv.Store "CrossWorkgroup" %p, %r : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
