// UModSimplification divides 9 by 0, and mlir-opt dies of SIGFPE. The kernel is
// defined whenever it does not take that branch.
//
//   mlir-opt --canonicalize mlir-remainder-by-zero.mlir
//
// launch: --input 1xi32=12 --expect 0:1xi32=12
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %x = spirv.Load "CrossWorkgroup" %p : i32
    %nine = spirv.Constant 9 : i32
    %c = spirv.SLessThan %x, %nine : i32
    spirv.BranchConditional %c, ^divide, ^done
  ^divide:
    %zero = spirv.Constant 0 : i32
    %first = spirv.UMod %x, %nine : i32
    %r = spirv.UMod %first, %zero : i32
    spirv.Store "CrossWorkgroup" %p, %r : i32
    spirv.Return
  ^done:
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
