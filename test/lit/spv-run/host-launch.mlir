// The constant sizes of a gpu.launch_func are the defaults. The kernel writes
// the number of groups and the size of a group, along x and y.

// DEFINE: %{run} = spv-run --input 4xi64 --quiet
// launch: --input 4xi64 --expect 0:4xi64=3,2,5,1
// RUN: spv-run %s && spv-roundtrip %s
// RUN: %{run} %s --groups 1 --expect 0:4xi64=1,1,5,1
// RUN: %{run} %s --group-size 2,2 --expect 0:4xi64=3,2,2,2
// RUN: mlir-opt %s --emit-bytecode -o %t.mlirbc && %{run} %t.mlirbc --expect 0:4xi64=3,2,5,1

// Another module has a kernel of the same name, and a grid that is not constant.
// RUN: sed 's/__spv__kernels/__spv__other/' %s | %{run} - --expect 0:4xi64=1,1,2,1

// A size that the module declares stays.
// RUN: sed 's/^ *spirv.EntryPoint.*/& spirv.ExecutionMode @k "LocalSize", 4, 1, 1/' %s | %{run} - --expect 0:4xi64=3,2,4,1

// RUN: spv-translate --serialize-spirv %s -o %t.spv
// RUN: (sed '/^  spirv.module/,$d' %s; \
// RUN:  printf 'gpu.binary @kernels [#gpu.object<#xevm.target, bin = "%%s">] }' \
// RUN:    "$(od -An -v -tx1 %t.spv | tr -d '\n' | tr ' ' '\\')") | grep -v '^  gpu.module @kernels' > %t.binary.mlir
// RUN: %{run} %t.binary.mlir --expect 0:4xi64=3,2,5,1

// A seeded launch has these sizes too, as a serializer that swaps them shows.
// RUN: grep -v '^// launch' %s > %t.seeded.mlir
// RUN: sed 's/%%groups, %%size :/%%size, %%groups :/' %s | spv-translate --serialize-spirv -o %t.swapped.spv
// RUN: %expect-exit 1 spv-roundtrip %t.seeded.mlir --run interpreter --serializer 'cp %t.swapped.spv {out} # {in}' | FileCheck %s
// CHECK: the launch is --groups 3,2,1 --group-size 5,1,1

module attributes {gpu.container_module} {
  func.func @main(%out: memref<4xi64>, %n: index) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c5 = index.constant 5
    gpu.launch_func @other::@k blocks in (%n, %c2, %c1) threads in (%c2, %c1, %c1) args(%out : memref<4xi64>)
    gpu.launch_func @kernels::@k blocks in (%c3, %c2, %c1) threads in (%c5, %c1, %c1) args(%out : memref<4xi64>)
    return
  }
  gpu.module @other { gpu.func @k(%out: memref<4xi64>) kernel { gpu.return } }
  gpu.module @kernels { gpu.func @k(%out: memref<4xi64>) kernel { gpu.return } }
  spirv.module @__spv__kernels Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses, Int64], []> {
    spirv.GlobalVariable @groups built_in("NumWorkgroups") : !spirv.ptr<vector<3xi64>, Input>
    spirv.GlobalVariable @size built_in("WorkgroupSize") : !spirv.ptr<vector<3xi64>, Input>
    spirv.func @k(%out: !spirv.ptr<vector<4xi64>, CrossWorkgroup>) "None" {
      %0 = spirv.mlir.addressof @groups : !spirv.ptr<vector<3xi64>, Input>
      %1 = spirv.mlir.addressof @size : !spirv.ptr<vector<3xi64>, Input>
      %groups = spirv.Load "Input" %0 : vector<3xi64>
      %size = spirv.Load "Input" %1 : vector<3xi64>
      %both = spirv.VectorShuffle [0 : i32, 1 : i32, 3 : i32, 4 : i32] %groups, %size : vector<3xi64>, vector<3xi64> -> vector<4xi64>
      spirv.Store "CrossWorkgroup" %out, %both : vector<4xi64>
      spirv.Return
    }
    spirv.EntryPoint "Kernel" @k, @groups, @size
  }
}
