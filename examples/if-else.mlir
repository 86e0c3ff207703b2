// out[0] = in[0] != 0 ? in[1] : in[2], written with branches.
//
// MLIR's canonicalizer merges ^then and ^else, which differ only in an operand.
// That leaves two edges to one block, each with its own argument:
//
//   mlir-opt-22 --canonicalize=region-simplify=aggressive if-else.mlir
//
// parallel-edges.mlir is the result.
//
// run: in=1,10,20 out=10
// run: in=0,10,20 out=20
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @if_else(%in: !spirv.ptr<i32, CrossWorkgroup>, %out: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %two = spirv.Constant 2 : i32
    %in1 = spirv.InBoundsPtrAccessChain %in[%one] : !spirv.ptr<i32, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    %in2 = spirv.InBoundsPtrAccessChain %in[%two] : !spirv.ptr<i32, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    %flag = spirv.Load "CrossWorkgroup" %in : i32
    %a = spirv.Load "CrossWorkgroup" %in1 : i32
    %b = spirv.Load "CrossWorkgroup" %in2 : i32
    %cond = spirv.INotEqual %flag, %zero : i32
    spirv.BranchConditional %cond, ^then, ^else
  ^then:
    spirv.Branch ^join(%a : i32)
  ^else:
    spirv.Branch ^join(%b : i32)
  ^join(%result: i32):
    spirv.Store "CrossWorkgroup" %out, %result : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @if_else
}
