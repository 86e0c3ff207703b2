// The last step of MLIR's GPU pipeline leaves the binary in a gpu.binary op.
// RUN: mlir-opt --gpu-module-to-binary %s -o %t.mlir
// RUN: mlir-opt --emit-bytecode %t.mlir -o %t.mlirbc
// RUN: spv-roundtrip %t.mlir %t.mlirbc && spv-check %t.mlir --source %s
// RUN: spv-run %t.mlir --input 1xi32 | grep -x 1xi32=7
// RUN: spv-translate --deserialize-spirv %t.mlirbc | grep spirv.Store
// RUN: not spv-translate --serialize-spirv %t.mlir 2>&1 | grep 'SPIR-V already'
module attributes {gpu.container_module} {
  gpu.module @kernels [#spirv.target_env<#spirv.vce<v1.2, [Addresses, Kernel, Int64], []>, #spirv.resource_limits<>>] {
    spirv.module @m Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel, Int64], []> {
      spirv.func @k(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
        %seven = spirv.Constant 7 : i32
        spirv.Store "CrossWorkgroup" %p, %seven : i32
        spirv.Return
      }
      spirv.EntryPoint "Kernel" @k
    }
  }
}
