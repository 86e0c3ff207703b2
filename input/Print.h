//===- Print.h - MLIR text that MLIR reads back -----------------*- C++ -*-===//

#ifndef SPVFLOW_INPUT_PRINT_H
#define SPVFLOW_INPUT_PRINT_H

#include "mlir/IR/Operation.h"

#include <string>

namespace spvflow::input {

/// Prints a verified op under the command line's --mlir-print-* flags. It uses
/// the generic form if the custom syntax would lose something. The text is
/// linear in the op: it has aliases, and indents by 80 columns at most.
/// `withLocations` overrides --mlir-print-debuginfo. The names of values are
/// printed either way.
std::string printModule(mlir::Operation *module,
                        std::optional<bool> withLocations = {});

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_PRINT_H
