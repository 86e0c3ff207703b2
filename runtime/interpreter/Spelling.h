//===- Spelling.h - One view of stock ops and raw ones ----------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_SPELLING_H
#define SPVFLOW_RUNTIME_INTERPRETER_SPELLING_H

#include "dialect/Decorations.h"
#include "runtime/launch/Position.h"

namespace spvflow::interpreter {

/// SPIR-V's name for the op's instruction, as the tables of Semantics have it.
std::string instructionName(mlir::OperationName name);

/// Whether the op is "spirv.raw." followed by `name`.
bool isRaw(mlir::Operation *op, llvm::StringRef name);

using Operands = llvm::SmallVector<dialect::RawOperand, 4>;

/// A raw op's operands, or just the values of any other op; nothing if they are
/// malformed.
std::optional<Operands> operandsOf(mlir::Operation *op);

/// The first operand of the decoration, or zero if it has none.
std::optional<uint32_t> findDecoration(mlir::Operation *op,
                                       spv::Decoration kind);

/// Whether a function's parameter points at a copy of what the caller passes.
bool isByValue(mlir::spirv::FuncOp function, unsigned parameter);
/// Whether the op is the extended instruction of NonSemantic.DebugPrintf.
bool isDebugPrintf(mlir::Operation *op);

/// The type of a module-level constant or variable; else null.
mlir::Type typeOfSymbol(mlir::Operation *op);

bool isGlobalVariable(mlir::Operation *op);
/// Null where the variable has none.
mlir::Attribute initializerOf(mlir::Operation *variable);
/// What `operand` stands for, spelled as a constant's value; else null.
mlir::Attribute valueOf(mlir::MLIRContext *context,
                        const dialect::RawOperand &operand);

/// An op whose location is only a name has that name for its file.
runtime::Position positionOf(mlir::Operation *op);

/// "file:line:column" or a name, where the op has such a location; else empty.
std::string formatLocation(mlir::Operation *op);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_SPELLING_H
