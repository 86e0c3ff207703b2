// Cause: driver fault: wrong result
// Found by: spv-fuzz --seed 0, program 158
// Replay: spv-roundtrip FILE --run 'vulkan'
// launch: --input 104xi32=8,13,26,42,52,68,81,91,0,0,0,1,0,0,0,1,0,0,1,0,0,0,0,0,1,0,0,0,1,0,0,1,0,0,0,0,1,0,0,0,1,0,0,0,0,0,1,0,0,0,1,0,0,0,1,0,0,0,0,1,0,0,1,0,0,0,1,0,0,0,1,0,0,0,0,1,0,0,0,1,0,0,0,0,0,1,0,0,0,1,0,0,0,1,0,0,1,0,0,0,0,0,1,0 --expect 0:104xi32=13,26,42,52,68,81,91,104,2,7000,3000,2000,6002,2,7000,3000,15,7000,3000,15,7000,3000,2000,3000,2000,6015,2,7000,3000,15,7000,3000,15,7000,3000,2000,3000,15,7000,3000,2000,6015,2,7000,3000,2000,3000,15,7000,3000,2000,6015,2,7000,3000,15,7000,3000,2000,3000,15,7000,3000,15,7000,3000,2000,6015,2,7000,3000,15,7000,3000,2000,3000,15,7000,3000,2000,6015,2,7000,3000,2000,3000,15,7000,3000,2000,6015,2,7000,3000,15,7000,3000,15,7000,3000,2000,3000,2000,6015
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]> {
  spirv.GlobalVariable @tape bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
  spirv.GlobalVariable @ids built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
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
    %cst7000_i32 = spirv.Constant 7000 : i32
    %cst6000_i32 = spirv.Constant 6000 : i32
    %cst_f32 = spirv.Constant 1.500000e+01 : f32
    %cst3000_i32 = spirv.Constant 3000 : i32
    %cst_f32_0 = spirv.Constant 4.000000e+00 : f32
    %cst0_i32 = spirv.Constant 0 : i32
    %cst2000_i32 = spirv.Constant 2000 : i32
    %cst_f32_1 = spirv.Constant 2.000000e+00 : f32
    %ids_addr = spirv.mlir.addressof @ids : !spirv.ptr<vector<3xi32>, Input>
    %0 = spirv.Load "Input" %ids_addr : vector<3xi32>
    %1 = spirv.CompositeExtract %0[0 : i32] : vector<3xi32>
    spirv.Branch ^bb5(%cst_f32_1 : f32)
  ^bb1:  // pred: ^bb2
    %2 = spirv.FunctionCall @visit(%1, %cst2000_i32) : (i32, i32) -> i32
    %3 = spirv.INotEqual %2, %cst0_i32 : i32
    spirv.BranchConditional %3, ^bb3(%cst_f32_0 : f32), ^bb2
  ^bb2:  // 2 preds: ^bb1, ^bb5
    %4 = spirv.FunctionCall @visit(%1, %cst3000_i32) : (i32, i32) -> i32
    %5 = spirv.INotEqual %4, %cst0_i32 : i32
    spirv.BranchConditional %5, ^bb5(%cst_f32 : f32), ^bb1
  ^bb3(%6: f32):  // pred: ^bb1
    spirv.Branch ^bb4
  ^bb4:  // pred: ^bb3
    %7 = spirv.ConvertFToS %10 : f32 to i32
    %8 = spirv.IAdd %7, %cst6000_i32 : i32
    %9 = spirv.FunctionCall @visit(%1, %8) : (i32, i32) -> i32
    spirv.Return
  ^bb5(%10: f32):  // 2 preds: ^bb0, ^bb2
    %11 = spirv.ConvertFToS %10 : f32 to i32
    %12 = spirv.FunctionCall @visit(%1, %11) : (i32, i32) -> i32
    %13 = spirv.FunctionCall @visit(%1, %cst7000_i32) : (i32, i32) -> i32
    spirv.Branch ^bb2
  }
  spirv.EntryPoint "GLCompute" @run, @ids
  spirv.ExecutionMode @run "LocalSize", 8, 1, 1
}
