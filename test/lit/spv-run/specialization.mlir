// Specialization constants and by-value arguments of each size, on each device.
//
// RUN: spv-run %s
// RUN: %if conda-drivers %{ spv-run %s --device opencl %}
// RUN: %if conda-drivers %{ spv-run %s --device level-zero:test-driver %}
//
// launch: --input 1xi64 --input i8=3 --input 2xi32=5,7 --expect 0:1xi64=1010
// launch: --input 1xi64 --input i8=3 --input 2xi32=5,7 --spec 4:i64=0x100000000 \
//   --expect 0:1xi64=4294967306
// launch: --input 1xi64 --input i8=3 --input 2xi32=5,7 --spec 9:i8=0 --expect 0:1xi64=10
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int8, Int64], []> {
  spirv.SpecConstant @offset spec_id(4) = 1000 : i64
  spirv.SpecConstant @adds spec_id(9) = true
  spirv.func @k(%out: !spirv.ptr<i64, CrossWorkgroup>, %byte: i8, %pair: vector<2xi32>) "None" {
    %offset = spirv.mlir.referenceof @offset : i64
    %adds = spirv.mlir.referenceof @adds : i1
    %second = spirv.CompositeExtract %pair[1 : i32] : vector<2xi32>
    %a = spirv.SConvert %byte : i8 to i64
    %b = spirv.SConvert %second : i32 to i64
    %sum = spirv.IAdd %a, %b : i64
    %more = spirv.IAdd %sum, %offset : i64
    %result = spirv.Select %adds, %more, %sum : i1, i64
    spirv.Store "CrossWorkgroup" %out, %result : i64
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
