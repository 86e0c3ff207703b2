// if-else.mlir after MLIR's canonicalizer. Both edges of the branch lead to one
// block, but an OpPhi has one entry for each predecessor block, not each edge.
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
    spirv.BranchConditional %cond, ^both(%a : i32), ^both(%b : i32)
  ^both(%result: i32):
    spirv.Branch ^join
  ^join:
    spirv.Store "CrossWorkgroup" %out, %result : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @if_else
}
