// Block merging turns the index of a struct's member into a block argument, and
// spirv.AccessChain no longer verifies.
//
//   mlir-opt --canonicalize=region-simplify=aggressive mlir-merged-member-index.mlir
//
// launch: --input 2xi32=7,0 --expect 0:2xi32=7,7
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<!spirv.struct<(i32, i32)>, CrossWorkgroup>) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %first = spirv.AccessChain %p[%zero] : !spirv.ptr<!spirv.struct<(i32, i32)>, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    %x = spirv.Load "CrossWorkgroup" %first : i32
    %c = spirv.IEqual %x, %one : i32
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    %a = spirv.AccessChain %p[%zero] : !spirv.ptr<!spirv.struct<(i32, i32)>, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    spirv.Store "CrossWorkgroup" %a, %x : i32
    spirv.Return
  ^else:
    %b = spirv.AccessChain %p[%one] : !spirv.ptr<!spirv.struct<(i32, i32)>, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    spirv.Store "CrossWorkgroup" %b, %x : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
