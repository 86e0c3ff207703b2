// Element [1][0] is 3. extractCompositeElement takes the dense attribute for a
// vector and uses only the first index, so the kernel stores 2. A build with
// assertions stops instead.
//
//   mlir-opt --canonicalize mlir-nested-constant.mlir
//
// launch: --input 1xi32 --expect 0:1xi32=3
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %table = spirv.Constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32> : !spirv.array<2 x !spirv.array<2 x i32>>
    %r = spirv.CompositeExtract %table[1 : i32, 0 : i32] : !spirv.array<2 x !spirv.array<2 x i32>>
    spirv.Store "CrossWorkgroup" %p, %r : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
