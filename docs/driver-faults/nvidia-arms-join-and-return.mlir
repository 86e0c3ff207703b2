// Cause: driver fault: the driver crashed: Segmentation fault
// Found by: spv-fuzz --seed 3, program 961
// Replay: spv-roundtrip FILE --run 'vulkan'
// launch: --input 2xi32=1,1 --expect 0:2xi32=2,2000
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader], []> {
  spirv.GlobalVariable @tape bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
  spirv.func @visit(%arg0: i32, %arg1: i32) -> i32 "None" {
    %cst1_i32 = spirv.Constant 1 : i32
    %cst0_i32 = spirv.Constant 0 : i32
    %tape_addr = spirv.mlir.addressof @tape : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
    %0 = spirv.AccessChain %tape_addr[%cst0_i32, %arg0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %1 = spirv.Load "StorageBuffer" %0 : i32
    %2 = spirv.IAdd %1, %cst1_i32 : i32
    spirv.Store "StorageBuffer" %0, %2 : i32
    %3 = spirv.AccessChain %tape_addr[%cst0_i32, %1] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %4 = spirv.Load "StorageBuffer" %3 : i32
    spirv.Store "StorageBuffer" %3, %arg1 : i32
    spirv.ReturnValue %4 : i32
  }
  spirv.func @run() "None" {
    %false = spirv.Constant false
    %true = spirv.Constant true
    %cst2000_i32 = spirv.Constant 2000 : i32
    %cst0_i32 = spirv.Constant 0 : i32
    %0 = spirv.FunctionCall @visit(%cst0_i32, %cst2000_i32) : (i32, i32) -> i32
    %1 = spirv.INotEqual %0, %cst0_i32 : i32
    spirv.mlir.selection {
      spirv.BranchConditional %1, ^bb1(%true : i1), ^bb1(%false : i1)
    ^bb1(%2: i1):  // 2 preds: ^bb0, ^bb0
      spirv.Return
    ^bb2:  // no predecessors
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @run, @tape
  spirv.ExecutionMode @run "LocalSize", 1, 1, 1
}
