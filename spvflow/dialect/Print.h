//===- Print.h - MLIR text that MLIR reads back -----------------*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_PRINT_H
#define SPVFLOW_DIALECT_PRINT_H

#include "mlir/IR/Operation.h"

#include <string>

namespace spvflow::dialect {

/// Prints a verified op under the command line's --mlir-print-* flags.
std::string printModule(mlir::Operation *module);

/// MLIR prints the literals of a spirv.Switch as unsigned, and parses them as
/// int64_t. This writes those that do not fit as the negative numbers they are.
void respellCaseLiterals(std::string &text);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_PRINT_H
