//===- Parse.h - MLIR's parser, made safe for any input ---------*- C++ -*-===//

#ifndef SPVFLOW_INPUT_PARSE_H
#define SPVFLOW_INPUT_PARSE_H

#include "input/Input.h"

namespace spvflow::input {

mlir::Location locateFile(const Input &input, mlir::MLIRContext *context);

/// The line and column of an offset into `text`.
mlir::Location locateOffset(mlir::StringAttr file, llvm::StringRef text,
                            size_t offset);

/// The input's top-level ops, not verified; null after an error. Of a log, it
/// reads the last dump, or with `allModules` that of each module.
std::unique_ptr<mlir::Block>
parseInput(const Input &input, mlir::MLIRContext *context, bool allModules);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_PARSE_H
