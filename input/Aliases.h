//===- Aliases.h - Names for large types and constants ----------*- C++ -*-===//
//
// MLIR prints a type or a constant in full at each use, so the text of a module
// with a wide struct or a long table would be quadratic. With aliases it is
//
//   !struct = !spirv.struct<(i32, i32, ...)>
//   #constant = dense<[0, 1, ...]> : tensor<1000xi32>
//   ...
//   %0 = spirv.Variable : !spirv.ptr<!struct, Function>
//   %1 = spirv.Constant #constant : !spirv.array<1000 x i32>
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_ALIASES_H
#define SPVFLOW_INPUT_ALIASES_H

#include "mlir/IR/Operation.h"

namespace spvflow::input {

/// Prints `root` with an alias for each large type, and for each large constant
/// or string that it repeats. MLIR prints aliases only for an op without a
/// parent.
void printWithAliases(mlir::Operation *root, llvm::raw_ostream &out,
                      const mlir::OpPrintingFlags &flags);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_ALIASES_H
