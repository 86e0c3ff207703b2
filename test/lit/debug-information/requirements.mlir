// A `requires` clause that was derived from the ops allows nothing that only debug information needs.
// RUN: spv-translate --serialize-spirv -g --validate %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpModuleProcessed
// WARN: warning: an OpModuleProcessed is left out, because it needs SPIR-V 1.1
// CHECK: DebugTypeArray {{%[0-9]+}} %uint_4

#processed = loc(fused<{at = 1, name = "ModuleProcessed", operands = ["a tool"]}>[unknown])
#int = loc(fused<{at = 2, name = "DebugTypeBasic", operands = [{string = "int"}, {constant = 32 : i32}, 4], set = "OpenCL.DebugInfo.100"}>[unknown])
#array = loc(fused<{at = 3, name = "DebugTypeArray", operands = [{ref = 2}, {constant = 4 : i64}], set = "OpenCL.DebugInfo.100"}>[unknown])
spirv.module Physical32 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Linkage], []> attributes {spvflow.debug_info} {
} loc(fused<{spvflow.debug_info = [#processed, #int, #array]}>[unknown])
