//===- Print.h - MLIR text that MLIR reads back -----------------*- C++ -*-===//

#ifndef SPVFLOW_INPUT_PRINT_H
#define SPVFLOW_INPUT_PRINT_H

#include "mlir/IR/Operation.h"

#include <string>

namespace spvflow::input {

/// Prints a verified op under the command line's --mlir-print-* flags. It uses
/// the generic form if the custom syntax would lose something. The text is
/// linear in the op: it has aliases, and indents by 80 columns at most.
std::string printModule(mlir::Operation *module);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_PRINT_H
