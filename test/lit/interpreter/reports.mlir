// Traces, JSON, and the interpreter's options in a launch comment.
//
// launch: --group-size 4 --subgroup-size 2 --input 4xf32=1,2,inf,4 \
//   --expect 0:4xf32=3,3,inf,inf
// launch: --group-size 4 --groups 2 --detect-races --input 4xf32=1

// RUN: %expect-exit 1 spv-run %s --trace=1 2>&1 >/dev/null | FileCheck %s
// RUN: %expect-exit 1 spv-run %s --format json --trace > %t.json
// RUN: python3 -m json.tool --compact --sort-keys %t.json | FileCheck %s --check-prefix=JSON
// JSON:      "buffers":[{"input":0,"shape":[4],"type":"f32","values":[3,3,"inf","inf"]}]
// JSON-SAME: "device":"interpreter","findings":[],
// JSON-SAME: "status":"computed","subgroupSize":2,"trace":[
// JSON-SAME: "op":"spirv.GroupNonUniformFAdd","value":"3"}
// JSON-SAME: "buffers":[],"device":"interpreter","findings":[{"location":"{{[^"]*}}reports.mlir:[[#@LINE+31]]:10",
// JSON-SAME: "relatedLocation":"{{[^"]*}}reports.mlir:[[#@LINE+34]]:5","rule":"data-race","severity":"error"}]
// JSON-SAME: "status":"fault"

// RUN: %expect-exit 2 spv-run %s --trace=4 2>&1 | grep 'no invocation 4,0,0 to trace'
// RUN: %expect-exit 2 spv-run %s --trace=x 2>&1 | grep 'expected a global id'
// RUN: %expect-exit 2 spv-run %s --subgroup-size 3 2>&1 | grep 'power of two'
// RUN: %expect-exit 2 spv-run %s --format json --input 4xf32 --output 0:@-

// A round trip takes the same options, from a comment or its command line.
// RUN: %expect-exit 1 spv-roundtrip %s | grep 'data race'
// RUN: sed 's/ --detect-races//; s/ --subgroup-size 2//' %s > %t.mlir
// RUN: %expect-exit 1 spv-roundtrip %t.mlir | grep 'does not give the expected'
// RUN: spv-roundtrip %t.mlir --subgroup-size 2
// RUN: %expect-exit 1 spv-roundtrip %t.mlir --subgroup-size 2 --detect-races | grep 'data race.*\[data-race\]'

!id = !spirv.ptr<i32, Input>
!p = !spirv.ptr<f32, CrossWorkgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.3,
    [Kernel, Addresses, GroupNonUniformArithmetic], []> {
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !id
  spirv.func @k(%x: !p) "None" {
    // CHECK: reports.mlir:[[@LINE+1]]:15: spirv.mlir.addressof = @id
    %id_ptr = spirv.mlir.addressof @id : !id
    // CHECK-NEXT: reports.mlir:[[@LINE+1]]:11: spirv.Load = 1
    %id = spirv.Load "Input" %id_ptr : i32
    // CHECK-NEXT: spirv.PtrAccessChain = input 0 + 4
    %p = spirv.PtrAccessChain %x[%id] : !p, i32 -> !p
    // CHECK-NEXT: spirv.Undef = [undefined, undefined]
    %u = spirv.Undef : vector<2xi32>
    // CHECK-NEXT: spirv.Load = 2
    %v = spirv.Load "CrossWorkgroup" %p : f32
    // CHECK-NEXT: spirv.GroupNonUniformFAdd = 3
    %s = spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %v : f32 -> f32
    // CHECK-NEXT: spirv.Store = 3
    spirv.Store "CrossWorkgroup" %p, %s : f32
    // CHECK-NEXT: spirv.Return{{$}}
    spirv.Return
    // CHECK-NEXT: computed by interpreter, as expected
    // CHECK: error: data race
  }
  spirv.EntryPoint "Kernel" @k, @id
}
