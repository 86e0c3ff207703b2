// out = [sum, mean] of the first n elements of x, in the shape that Triton
// lowers it to: a masked load gives zero when masked off, and a group of eight
// halves its values in the shared memory that the last parameter points to.
//
// launch: --group-size 8 --input 5xf32=1,2,3,4,7.5 --input 2xf32 --input i32=5 \
//   --input 32xi8 --expect 1:2xf32=17.5,3.5
// launch: --group-size 8 --input 8xf32=1,2,3,4,5,6,7,8 --input 2xf32 --input i32=8 \
//   --input 32xi8 --expect 1:2xf32=36,4.5
!ptr = !spirv.ptr<f32, CrossWorkgroup>
!shared = !spirv.ptr<f32, Workgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int8, Int64], []> {
  spirv.GlobalVariable @local_id built_in("LocalInvocationId") : !spirv.ptr<vector<3xi64>, Input>
  spirv.func @sum_and_mean(%x: !ptr, %out: !ptr, %n: i32, %scratch: !spirv.ptr<i8, Workgroup>) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %four = spirv.Constant 4 : i32
    %other = spirv.Constant 0.0 : f32
    %local_ptr = spirv.mlir.addressof @local_id : !spirv.ptr<vector<3xi64>, Input>
    %local3 = spirv.Load "Input" %local_ptr : vector<3xi64>
    %local64 = spirv.CompositeExtract %local3[0 : i32] : vector<3xi64>
    %i = spirv.SConvert %local64 : i64 to i32
    %shared = spirv.Bitcast %scratch : !spirv.ptr<i8, Workgroup> to !shared
    %mine = spirv.PtrAccessChain %shared[%i] : !shared, i32 -> !shared
    %mask = spirv.SLessThan %i, %n : i32
    %x_ptr = spirv.PtrAccessChain %x[%i] : !ptr, i32 -> !ptr
    spirv.BranchConditional %mask, ^load, ^loaded(%other : f32)
  ^load:
    %element = spirv.Load "CrossWorkgroup" %x_ptr : f32
    spirv.Branch ^loaded(%element : f32)
  ^loaded(%value: f32):
    spirv.Store "Workgroup" %mine, %value : f32
    spirv.Branch ^halve(%four : i32)
  ^halve(%distance: i32):
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    %adds = spirv.SLessThan %i, %distance : i32
    spirv.BranchConditional %adds, ^add, ^added
  ^add:
    %theirs = spirv.PtrAccessChain %mine[%distance] : !shared, i32 -> !shared
    %a = spirv.Load "Workgroup" %mine : f32
    %b = spirv.Load "Workgroup" %theirs : f32
    %partial = spirv.FAdd %a, %b : f32
    spirv.Store "Workgroup" %mine, %partial : f32
    spirv.Branch ^added
  ^added:
    %next = spirv.ShiftRightLogical %distance, %one : i32, i32
    %more = spirv.INotEqual %next, %zero : i32
    spirv.BranchConditional %more, ^halve(%next : i32), ^reduced
  ^reduced:
    %first = spirv.IEqual %i, %zero : i32
    spirv.BranchConditional %first, ^store, ^done
  ^store:
    %sum = spirv.Load "Workgroup" %mine : f32
    %count = spirv.ConvertSToF %n : i32 to f32
    %mean = spirv.FDiv %sum, %count : f32
    %mean_ptr = spirv.PtrAccessChain %out[%one] : !ptr, i32 -> !ptr
    spirv.Store "CrossWorkgroup" %out, %sum : f32
    spirv.Store "CrossWorkgroup" %mean_ptr, %mean : f32
    spirv.Branch ^done
  ^done:
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @sum_and_mean, @local_id
}
