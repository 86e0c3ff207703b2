// Each function has a rewrite that looks right and is not.
// RUN: spv-translate --canonicalize=aggressive --test-spirv-roundtrip --validate --split-input-file %s | FileCheck %s

!buffers = !spirv.ptr<!spirv.array<4 x !spirv.struct<(i32 [0]), Block>>, StorageBuffer>
!word = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450
    requires #spirv.vce<v1.3, [Shader, Linkage, Groups, StorageBufferArrayDynamicIndexing], [SPV_AMD_shader_ballot]> {
  spirv.GlobalVariable @buffers bind(0, 0) : !buffers

  // A fold would move the decoration to the parameter.
  // CHECK-LABEL: func @raw_decoration
  // CHECK: spirv.IAdd {{.*}}relaxed_precision
  spirv.func @raw_decoration(%x: i32) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %sum = spirv.IAdd %x, %zero : i32
    "spirv.raw.Decorate"(%sum) {operands = [unit, {Decoration = "RelaxedPrecision"}]} : (i32) -> ()
    spirv.ReturnValue %sum : i32
  }

  // CHECK-LABEL: func @extended_group_op
  // CHECK-COUNT-2: SPV_AMD_shader_ballot
  spirv.func @extended_group_op(%c: i1, %x: i32) -> i32 "None" {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    %a = "spirv.raw.ExtInst"(%x) {operands = [{import = "SPV_AMD_shader_ballot"}, 2, unit,
        {constant = dense<1> : vector<3xi32>}]} : (i32) -> i32
    spirv.ReturnValue %a : i32
  ^else:
    %b = "spirv.raw.ExtInst"(%x) {operands = [{import = "SPV_AMD_shader_ballot"}, 2, unit,
        {constant = dense<1> : vector<3xi32>}]} : (i32) -> i32
    spirv.ReturnValue %b : i32
  }

  spirv.func @wait() "None" {
    spirv.ControlBarrier <Subgroup>, <Subgroup>, <None>
    spirv.Return
  }

  // CHECK-LABEL: func @raw_call
  // CHECK-COUNT-2: spirv.FunctionCall
  spirv.func @raw_call(%c: i1) "None" {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    "spirv.raw.FunctionCall"() {operands = [@wait]} : () -> ()
    spirv.Return
  ^else:
    "spirv.raw.FunctionCall"() {operands = [@wait]} : () -> ()
    spirv.Return
  }

  // The index may be uniform in each arm, but not in both together.
  // CHECK-LABEL: func @descriptor
  // CHECK-COUNT-2: spirv.Store
  spirv.func @descriptor(%c: i1, %index: i32) "None" {
    %zero = spirv.Constant 0 : i32
    %all = spirv.mlir.addressof @buffers : !buffers
    %p = spirv.AccessChain %all[%index, %zero] : !buffers, i32, i32 -> !word
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "StorageBuffer" %p, %index : i32
    spirv.Return
  ^else:
    spirv.Store "StorageBuffer" %p, %zero : i32
    spirv.Return
  }

  // At a constant index, the arms are merged.
  // CHECK-LABEL: func @constant_descriptor
  // CHECK: spirv.Store
  // CHECK-NOT: spirv.Store
  spirv.func @constant_descriptor(%c: i1, %x: i32) "None" {
    %zero = spirv.Constant 0 : i32
    %all = spirv.mlir.addressof @buffers : !buffers
    %p = spirv.AccessChain %all[%zero, %zero] : !buffers, i32, i32 -> !word
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "StorageBuffer" %p, %x : i32
    spirv.Return
  ^else:
    spirv.Store "StorageBuffer" %p, %zero : i32
    spirv.Return
  }

  // CHECK-LABEL: func @uniform
  // CHECK-COUNT-2: spirv.IMul
  spirv.func @uniform(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    %a = spirv.IMul %x, %x {uniform} : i32
    spirv.ReturnValue %a : i32
  ^else:
    %b = spirv.IMul %y, %y {uniform} : i32
    spirv.ReturnValue %b : i32
  }
}

// -----

!string = !spirv.ptr<i8, UniformConstant>
!function = !spirv.ptr<i8, CodeSectionINTEL>
spirv.module Physical64 OpenCL
    requires #spirv.vce<v1.2, [Addresses, Kernel, Linkage, Int8, FunctionPointersINTEL], [SPV_INTEL_function_pointers]> {
  spirv.GlobalVariable @yes : !string
  spirv.GlobalVariable @no : !string

  // A driver must know the format when it compiles the kernel.
  // CHECK-LABEL: func @format
  // CHECK-COUNT-2: spirv.CL.printf
  spirv.func @format(%c: i1, %x: i32) "None" {
    %yes = spirv.mlir.addressof @yes : !string
    %no = spirv.mlir.addressof @no : !string
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    %a = spirv.CL.printf %yes %x : !string, i32 -> i32
    spirv.Return
  ^else:
    %b = spirv.CL.printf %no %x : !string, i32 -> i32
    spirv.Return
  }

  // The callee may have a convergent op.
  // CHECK-LABEL: func @indirect_call
  // CHECK-COUNT-2: FunctionPointerCallINTEL
  spirv.func @indirect_call(%c: i1, %callee: !function) -> i32 "None" {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    %a = "spirv.raw.FunctionPointerCallINTEL"(%callee) : (!function) -> i32
    spirv.ReturnValue %a : i32
  ^else:
    %b = "spirv.raw.FunctionPointerCallINTEL"(%callee) : (!function) -> i32
    spirv.ReturnValue %b : i32
  }
}
