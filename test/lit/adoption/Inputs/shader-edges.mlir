// Parallel edges where a shader allows no edge blocks: with a vector, and into
// a case that another falls through to.
// run: in=0 out=0,2
// run: in=1 out=30,1
// run: in=2 out=20,1
// run: in=3 out=10,1
!buffer = !spirv.ptr<!spirv.struct<(!spirv.array<64 x i32, stride=4> [0])>, StorageBuffer>
!word = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @in bind(0, 0) : !buffer
  spirv.GlobalVariable @out bind(0, 1) : !buffer
  spirv.func @main() "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c10 = spirv.Constant 10 : i32
    %c20 = spirv.Constant 20 : i32
    %c30 = spirv.Constant 30 : i32
    %ones = spirv.Constant dense<1> : vector<2xi32>
    %twos = spirv.Constant dense<2> : vector<2xi32>
    %in = spirv.mlir.addressof @in : !buffer
    %out = spirv.mlir.addressof @out : !buffer
    %in0 = spirv.AccessChain %in[%c0, %c0] : !buffer, i32, i32 -> !word
    %out0 = spirv.AccessChain %out[%c0, %c0] : !buffer, i32, i32 -> !word
    %out1 = spirv.AccessChain %out[%c0, %c1] : !buffer, i32, i32 -> !word
    %x = spirv.Load "StorageBuffer" %in0 : i32
    %set = spirv.INotEqual %x, %c0 : i32
    spirv.BranchConditional %set, ^next(%ones : vector<2xi32>), ^next(%twos : vector<2xi32>)
  ^next(%pair: vector<2xi32>):
    %second = spirv.CompositeExtract %pair[1 : i32] : vector<2xi32>
    spirv.Store "StorageBuffer" %out1, %second : i32
    spirv.mlir.selection {
      spirv.Switch %x : i32, [
        default: ^merge,
        1: ^first,
        3: ^shared(%c10 : i32),
        2: ^shared(%c20 : i32)
      ]
    ^first:
      spirv.Branch ^shared(%c30 : i32)
    ^shared(%v: i32):
      spirv.Store "StorageBuffer" %out0, %v : i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
