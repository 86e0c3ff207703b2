// mlir-opt is not built with the sanitizers, and cannot load a plugin that is.
// UNSUPPORTED: sanitizers
// RUN: mlir-opt --load-pass-plugin=%build/lib/spvflow-plugin.so %s \
// RUN:   --pass-pipeline='builtin.module(spvflow-canonicalize{region-simplify=aggressive})' \
// RUN:   | FileCheck %s --implicit-check-not=spvflow.

// Host code is canonicalized as usual.
// CHECK-LABEL: func.func @host
// CHECK-NEXT: return %arg0
func.func @host(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess], []> {
  // CHECK-LABEL: @dead_continue
  // CHECK:      spirv.mlir.loop
  // CHECK-NEXT:   spirv.Branch ^[[HEADER:bb[0-9]+]]
  // CHECK:        spirv.ReturnValue %arg0
  // CHECK-NEXT: no predecessors
  // CHECK-NEXT:   spirv.Branch ^[[HEADER]]
  // CHECK-NEXT: no predecessors
  // CHECK-NEXT:   spirv.mlir.merge
  spirv.func @dead_continue(%x: i32) -> i32 "None" {
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%x : i32)
    ^header(%i: i32):
      spirv.ReturnValue %i : i32
    ^continue:
      %next = spirv.IMul %i, %i : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge %i : i32
    }
    spirv.ReturnValue %r : i32
  }

  // CHECK-LABEL: @non_uniform
  // CHECK: spirv.IAdd {{.*}}non_uniform
  spirv.func @non_uniform(%x: i32) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %sum = spirv.IAdd %x, %zero {non_uniform} : i32
    spirv.ReturnValue %sum : i32
  }

  // CHECK-LABEL: @select
  // CHECK-NEXT: spirv.Select
  spirv.func @select(%c: i1, %p: !spirv.ptr<i32, Function>, %a: i32, %b: i32) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "Function" %p, %a : i32
      spirv.Branch ^merge
    ^else:
      spirv.Store "Function" %p, %b : i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }

  // Without Int16, these values may pass through neither a select nor a phi.
  // CHECK-LABEL: @storage_only
  // CHECK-COUNT-2: spirv.Store
  spirv.func @storage_only(%c: i1, %p: !spirv.ptr<i16, StorageBuffer>, %x: i32, %y: i32) "None" {
    %a = spirv.UConvert %x : i32 to i16
    %b = spirv.UConvert %y : i32 to i16
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "StorageBuffer" %p, %a : i16
      spirv.Branch ^merge
    ^else:
      spirv.Store "StorageBuffer" %p, %b : i16
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }

  // CHECK-LABEL: @matrix_element
  // CHECK: spirv.CompositeExtract
  spirv.func @matrix_element(%x: f32) -> f32 "None" {
    %m = spirv.CompositeConstruct %x : (f32) -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
    %e = spirv.CompositeExtract %m[1 : i32] : !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
    spirv.ReturnValue %e : f32
  }

  spirv.func @wait() "None" {
    spirv.ControlBarrier <Subgroup>, <Subgroup>, <None>
    spirv.Return
  }

  // The arms have no convergent op, but merging them would join the invocations
  // before the call, which has one.
  // CHECK-LABEL: @before_call
  // CHECK-COUNT-3: spirv.BranchConditional
  spirv.func @before_call(%c: i1, %d: i1, %e: i1) "None" {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.BranchConditional %d, ^call, ^done
  ^else:
    spirv.BranchConditional %e, ^call, ^done
  ^call:
    spirv.FunctionCall @wait() : () -> ()
    spirv.Branch ^done
  ^done:
    spirv.Return
  }

  // CHECK-LABEL: @after_call
  // CHECK: spirv.BranchConditional %arg0, ^bb1(%arg1 : i32), ^bb1(%arg2 : i32)
  spirv.func @after_call(%c: i1, %a: i32, %b: i32) -> i32 "None" {
    spirv.FunctionCall @wait() : () -> ()
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.ReturnValue %a : i32
  ^else:
    spirv.ReturnValue %b : i32
  }
}

// The version that is deduced later may be too old for a select of vectors.
// CHECK-LABEL: @unknown_version
// CHECK-NOT: spirv.Select
spirv.module Logical GLSL450 {
  spirv.func @unknown_version(%c: i1, %p: !spirv.ptr<vector<2xf32>, Function>, %a: vector<2xf32>, %b: vector<2xf32>) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "Function" %p, %a : vector<2xf32>
      spirv.Branch ^merge
    ^else:
      spirv.Store "Function" %p, %b : vector<2xf32>
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}

// CHECK-LABEL: @poison
// CHECK-NOT: spirv.IAdd %
// CHECK: spirv.IAddCarry
// CHECK: spirv.SMulExtended
// CHECK: spirv.UMulExtended
!pair = !spirv.struct<(i32, i32)>
func.func @poison(%x: i32) -> (i32, !pair, !pair, !pair) {
  %poison = ub.poison : i32
  %three = spirv.Constant 3 : i32
  %sum = spirv.IAdd %x, %poison : i32
  %a = spirv.IAddCarry %sum, %three : !pair
  %b = spirv.SMulExtended %poison, %three : !pair
  %c = spirv.UMulExtended %three, %poison : !pair
  return %sum, %a, %b, %c : i32, !pair, !pair, !pair
}
