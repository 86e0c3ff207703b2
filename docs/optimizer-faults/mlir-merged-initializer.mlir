// Block merging turns a variable's initializer into a block argument, and
// spirv.Variable no longer verifies.
//
//   mlir-opt --canonicalize=region-simplify=aggressive mlir-merged-initializer.mlir
//
// launch: --input 1xi32=7 --expect 0:1xi32=2
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %one = spirv.Constant 1 : i32
    %two = spirv.Constant 2 : i32
    %x = spirv.Load "CrossWorkgroup" %p : i32
    %c = spirv.IEqual %x, %one : i32
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    %a = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    spirv.CopyMemory "CrossWorkgroup" %p, "Function" %a : i32
    spirv.Return
  ^else:
    %b = spirv.Variable init(%two) : !spirv.ptr<i32, Function>
    spirv.CopyMemory "CrossWorkgroup" %p, "Function" %b : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
