// out[i] = x[i] + y[i] for i < n, in the shape that Triton lowers it to: a
// masked load is a branch around the load, and passes undef when masked off.
// Two groups of four cover six elements, so the last two invocations are masked.
//
// launch: --groups 2 --group-size 4 \
//   --input 6xf32=1,2,3,4,5,6 --input 6xf32=10,20,30,40,50,60.5 \
//   --input 8xf32=-1 --input i32=6 \
//   --expect 2:8xf32=11,22,33,44,55,66.5,-1,-1
!ptr = !spirv.ptr<f32, CrossWorkgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int64], []> {
  spirv.GlobalVariable @local_id built_in("LocalInvocationId") : !spirv.ptr<vector<3xi64>, Input>
  spirv.GlobalVariable @group_id built_in("WorkgroupId") : !spirv.ptr<vector<3xi64>, Input>
  spirv.func @vector_add(%x: !ptr, %y: !ptr, %out: !ptr, %n: i32) "None" {
    %block_size = spirv.Constant 4 : i32
    %group_ptr = spirv.mlir.addressof @group_id : !spirv.ptr<vector<3xi64>, Input>
    %group3 = spirv.Load "Input" %group_ptr : vector<3xi64>
    %group64 = spirv.CompositeExtract %group3[0 : i32] : vector<3xi64>
    %group = spirv.SConvert %group64 : i64 to i32
    %local_ptr = spirv.mlir.addressof @local_id : !spirv.ptr<vector<3xi64>, Input>
    %local3 = spirv.Load "Input" %local_ptr : vector<3xi64>
    %local64 = spirv.CompositeExtract %local3[0 : i32] : vector<3xi64>
    %local = spirv.SConvert %local64 : i64 to i32
    %start = spirv.IMul %group, %block_size : i32
    %i = spirv.IAdd %start, %local : i32
    %mask = spirv.SLessThan %i, %n : i32
    %undef = spirv.Undef : f32
    %x_ptr = spirv.PtrAccessChain %x[%i] : !ptr, i32 -> !ptr
    spirv.BranchConditional %mask, ^load_x, ^have_x(%undef : f32)
  ^load_x:
    %x_loaded = spirv.Load "CrossWorkgroup" %x_ptr : f32
    spirv.Branch ^have_x(%x_loaded : f32)
  ^have_x(%a: f32):
    %y_ptr = spirv.PtrAccessChain %y[%i] : !ptr, i32 -> !ptr
    spirv.BranchConditional %mask, ^load_y, ^have_y(%undef : f32)
  ^load_y:
    %y_loaded = spirv.Load "CrossWorkgroup" %y_ptr : f32
    spirv.Branch ^have_y(%y_loaded : f32)
  ^have_y(%b: f32):
    %sum = spirv.FAdd %a, %b : f32
    %out_ptr = spirv.PtrAccessChain %out[%i] : !ptr, i32 -> !ptr
    spirv.BranchConditional %mask, ^store, ^done
  ^store:
    spirv.Store "CrossWorkgroup" %out_ptr, %sum : f32
    spirv.Branch ^done
  ^done:
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @vector_add, @local_id, @group_id
}
