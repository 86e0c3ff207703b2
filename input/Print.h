//===- Print.h - MLIR text that MLIR reads back -----------------*- C++ -*-===//

#ifndef SPVFLOW_INPUT_PRINT_H
#define SPVFLOW_INPUT_PRINT_H

#include "mlir/IR/Operation.h"

#include <string>

namespace spvflow::input {

/// Prints a verified op under the command line's --mlir-print-* flags.
std::string printModule(mlir::Operation *module);

/// MLIR cannot parse every spirv.Switch that it prints. It prints literals as
/// unsigned and parses them as int64_t, so this writes those that do not fit as
/// the negative numbers they are. And it parses no operand such as `%2#1`
/// there, so this gives each result of `%2` a name of its own.
void respellSwitches(std::string &text);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_PRINT_H
