// Every invocation gets the element that one lane of its subgroup loaded, in the
// shape that Triton lowers it to: a shuffle of the float's bits. The module asks
// for subgroups of 16, so that every device gives the same answer.
//
// launch: --group-size 32 --input 32xf32 --input i32=3 \
//   --input 32xf32=0,1,2,3.5,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19.5,... \
//   --expect "0:2x16xf32=[3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5 3.5] \
//     [19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5 19.5]"
!ptr = !spirv.ptr<f32, CrossWorkgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.3, [Addresses, Kernel, Int64, GroupNonUniformShuffle, SubgroupDispatch], []> {
  spirv.GlobalVariable @local_id built_in("LocalInvocationId") : !spirv.ptr<vector<3xi64>, Input>
  spirv.func @lane_extract(%out: !ptr, %lane: i32, %x: !ptr) "None" {
    %local_ptr = spirv.mlir.addressof @local_id : !spirv.ptr<vector<3xi64>, Input>
    %local3 = spirv.Load "Input" %local_ptr : vector<3xi64>
    %local64 = spirv.CompositeExtract %local3[0 : i32] : vector<3xi64>
    %i = spirv.SConvert %local64 : i64 to i32
    %x_ptr = spirv.PtrAccessChain %x[%i] : !ptr, i32 -> !ptr
    %mine = spirv.Load "CrossWorkgroup" %x_ptr : f32
    %bits = spirv.Bitcast %mine : f32 to i32
    %shuffled = spirv.GroupNonUniformShuffle <Subgroup> %bits, %lane : i32, i32
    %theirs = spirv.Bitcast %shuffled : i32 to f32
    %out_ptr = spirv.PtrAccessChain %out[%i] : !ptr, i32 -> !ptr
    spirv.Store "CrossWorkgroup" %out_ptr, %theirs : f32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @lane_extract, @local_id
  spirv.ExecutionMode @lane_extract "SubgroupSize", 16
}
