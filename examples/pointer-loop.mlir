// The sum of each column of a matrix, in the shape that Triton lowers a loop
// with `pointers += stride` to: the pointer is a block argument.
//
// launch: --group-size 4 --input 3x4xi32=1,2,3,4,10,20,30,40,100,200,300,400 \
//   --input 4xi32 --input i32=3 --input i32=4 --expect 1:4xi32=111,222,333,444
// launch: --group-size 4 --input 1xi32 --input 4xi32=-1 --input i32=0 --input i32=4 \
//   --expect 1:4xi32=0,0,0,0
!ptr = !spirv.ptr<i32, CrossWorkgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int64], []> {
  spirv.GlobalVariable @local_id built_in("LocalInvocationId") : !spirv.ptr<vector<3xi64>, Input>
  spirv.func @column_sums(%matrix: !ptr, %out: !ptr, %rows: i32, %stride: i32) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %local_ptr = spirv.mlir.addressof @local_id : !spirv.ptr<vector<3xi64>, Input>
    %local3 = spirv.Load "Input" %local_ptr : vector<3xi64>
    %local64 = spirv.CompositeExtract %local3[0 : i32] : vector<3xi64>
    %column = spirv.SConvert %local64 : i64 to i32
    %top = spirv.PtrAccessChain %matrix[%column] : !ptr, i32 -> !ptr
    spirv.Branch ^header(%zero, %top, %zero : i32, !ptr, i32)
  ^header(%row: i32, %pointer: !ptr, %sum: i32):
    %more = spirv.SLessThan %row, %rows : i32
    spirv.BranchConditional %more, ^body, ^done
  ^body:
    %element = spirv.Load "CrossWorkgroup" %pointer : i32
    %next_sum = spirv.IAdd %sum, %element : i32
    %next_pointer = spirv.PtrAccessChain %pointer[%stride] : !ptr, i32 -> !ptr
    %next_row = spirv.IAdd %row, %one : i32
    spirv.Branch ^header(%next_row, %next_pointer, %next_sum : i32, !ptr, i32)
  ^done:
    %out_ptr = spirv.PtrAccessChain %out[%column] : !ptr, i32 -> !ptr
    spirv.Store "CrossWorkgroup" %out_ptr, %sum : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @column_sums, @local_id
}
