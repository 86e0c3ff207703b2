// An if/else of two stores becomes a select of vectors by one Boolean. That
// needs SPIR-V 1.4, so spirv-val rejects what mlir-translate writes.
//
//   mlir-opt --canonicalize mlir-vector-select.mlir
//
// launch: --input 2xi32 --input i32=0 --expect 0:2xi32=3,4
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !spirv.ptr<vector<2xi32>, CrossWorkgroup>, %x: i32) "None" {
    %one = spirv.Constant 1 : i32
    %a = spirv.Constant dense<[1, 2]> : vector<2xi32>
    %b = spirv.Constant dense<[3, 4]> : vector<2xi32>
    %c = spirv.IEqual %x, %one : i32
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "CrossWorkgroup" %p, %a : vector<2xi32>
      spirv.Branch ^merge
    ^else:
      spirv.Store "CrossWorkgroup" %p, %b : vector<2xi32>
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
