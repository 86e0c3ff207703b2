//===- InputParse.h - MLIR's parser, made safe for any input ----*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_INPUTPARSE_H
#define SPVFLOW_DIALECT_INPUTPARSE_H

#include "spvflow/dialect/Input.h"

namespace spvflow::dialect {

mlir::Location locateFile(const Input &input, mlir::MLIRContext *context);

/// The input's top-level ops, not verified; null after an error. Of a log, it
/// reads the last dump, or with `allModules` that of each module.
std::unique_ptr<mlir::Block>
parseInput(const Input &input, mlir::MLIRContext *context, bool allModules);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_INPUTPARSE_H
