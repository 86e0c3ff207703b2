// Each arm counts the invocations that take it: one and three. Block merging
// makes one block of the two, in which all four are counted together.
//
//   mlir-opt --canonicalize=region-simplify=aggressive mlir-merged-group-op.mlir
//
// launch: --group-size 4 --input 4xi32 --expect 0:4xi32=1,3,3,3
spirv.module Physical64 OpenCL requires #spirv.vce<v1.3, [Addresses, Kernel, GroupNonUniformArithmetic], []> {
  spirv.GlobalVariable @lane built_in("SubgroupLocalInvocationId") : !spirv.ptr<i32, Input>
  spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %address = spirv.mlir.addressof @lane : !spirv.ptr<i32, Input>
    %id = spirv.Load "Input" %address : i32
    %q = spirv.PtrAccessChain %p[%id] : !spirv.ptr<i32, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    %c = spirv.IEqual %id, %zero : i32
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    %a = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %one : i32 -> i32
    spirv.Store "CrossWorkgroup" %q, %a : i32
    spirv.Return
  ^else:
    %b = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %one : i32 -> i32
    spirv.Store "CrossWorkgroup" %q, %b : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k, @lane
}
