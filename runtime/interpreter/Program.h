//===- Program.h - A module, specialized for one launch ---------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_PROGRAM_H
#define SPVFLOW_RUNTIME_INTERPRETER_PROGRAM_H

#include "runtime/interpreter/Code.h"
#include "runtime/interpreter/Spelling.h"
#include "runtime/launch/Signature.h"

namespace spvflow::interpreter {

class Program {
public:
  Program(mlir::spirv::ModuleOp module, const runtime::Launch &launch);

  // EntryPoint.cpp

  /// Fills in `entry`, `signature` and `subgroupSize`.
  llvm::Error readEntryPoint();
  /// The set and binding of a global variable that an input stands for.
  std::optional<std::pair<uint32_t, uint32_t>>
  bufferBindingOf(mlir::Operation *variable);

  // Constants.cpp

  /// Appends the cells of a constant, spelled as docs/raw-spelling.md has it.
  /// Returns false if it is not supported, or is not of `type`.
  [[nodiscard]] bool evaluate(mlir::Attribute value, const Type &type,
                              llvm::SmallVectorImpl<Cell> &cells);
  /// The same for an operand that is the id of a constant. Returns its type, or
  /// null.
  const Type *evaluate(const dialect::RawOperand &operand,
                       llvm::SmallVectorImpl<Cell> &cells);
  /// The value of a literal, or of an integer constant.
  std::optional<uint32_t> wordOf(const dialect::RawOperand &operand);

  // Decoder.cpp

  /// The code of a function with a body; null if it is over a limit. An op that
  /// is not supported fails only when it is reached.
  const Function *decode(mlir::spirv::FuncOp function);
  /// The op that a Cell's `undef` stands for.
  mlir::Operation *origin(uint32_t number) const { return origins[number - 1]; }

  mlir::spirv::ModuleOp module;
  const runtime::Launch &launch;
  mlir::SymbolTable symbols;
  TypeTable types;

  mlir::spirv::FuncOp entry;
  runtime::Signature signature;
  /// Zero unless the entry point requires one.
  uint32_t subgroupSize = 0;

private:
  friend class Decoder;

  runtime::Parameter describe(runtime::ParameterKind kind, const Type &type);
  llvm::Error readParameters();
  void readResource(mlir::Operation *variable);
  llvm::Error readConstant(mlir::Operation *op);
  llvm::Error readExecutionMode(mlir::Operation *op);

  bool evaluateElements(mlir::ArrayAttr elements, const Type &type,
                        llvm::SmallVectorImpl<Cell> &cells);
  bool evaluateSplat(mlir::Attribute element, const Type &type,
                     llvm::SmallVectorImpl<Cell> &cells);
  bool evaluateSymbol(mlir::Operation *op, const Type &type,
                      llvm::SmallVectorImpl<Cell> &cells);
  bool evaluateRaw(mlir::Operation *op, const Type &type,
                   llvm::SmallVectorImpl<Cell> &cells);

  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Function>> functions;
  llvm::DenseMap<mlir::OperationName, const Semantics *> semantics;
  /// Empty while a symbol is being evaluated, and if that failed.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<Cell, 1>> symbolValues;
  unsigned constantDepth = 0;
  std::vector<mlir::Operation *> origins;
  /// Counts towards kMaxProgramScalars.
  uint64_t scalars = 0;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_PROGRAM_H
