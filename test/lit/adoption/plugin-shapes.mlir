// Branches need no spirv.func, and what the plugin cannot legalize gets an error.
//
// UNSUPPORTED: sanitizers
// RUN: mlir-opt --load-pass-plugin=%build/lib/spvflow-plugin.so --split-input-file --verify-diagnostics \
// RUN:   --pass-pipeline='builtin.module(spvflow-legalize-edges)' %s | FileCheck %s

// CHECK: spirv.Variable
func.func @host(%s: i32, %a: i32) -> i32 {
  spirv.Switch %s : i32, [default: ^other, 1: ^join(%a : i32), 2: ^join(%s : i32)]
^other:
  spirv.Branch ^join(%a : i32)
^join(%x: i32):
  return %x : i32
}

// -----

!p = !spirv.ptr<i32, Workgroup>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @pointers(%c: i1, %p: !p, %q: !p) "None" {
    // expected-error @+1 {{cannot choose between values of type}}
    spirv.BranchConditional %c, ^join(%p : !p), ^join(%q : !p)
  ^join(%r: !p):
    spirv.Return
  }
}

// -----

spirv.func @back_edges(%s: i32, %a: i32) "None" {
  spirv.mlir.loop {
    spirv.Branch ^header(%a : i32)
  ^header(%i: i32):
    spirv.Branch ^latch
  ^latch:
    // expected-error @+1 {{to a loop's header or to a merge}}
    spirv.Switch %s : i32, [default: ^merge, 1: ^header(%a : i32), 2: ^header(%s : i32)]
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
