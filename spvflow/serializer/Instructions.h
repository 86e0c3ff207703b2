//===- Instructions.h - Ops that are not control flow -----------*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_INSTRUCTIONS_H
#define SPVFLOW_SERIALIZER_INSTRUCTIONS_H

#include "spvflow/dialect/OpTable.h"
#include "spvflow/serializer/Declarations.h"

namespace spvflow::serializer {

/// Gives the values of one function or graph their ids, and encodes its ops. An
/// op must come after the ops that define its operands.
class InstructionWriter {
public:
  explicit InstructionWriter(Declarations &declarations)
      : declarations(declarations), writer(declarations.writer) {}

  void startFunction();
  /// Declares the constants that nothing used.
  void finishFunction();

  Id idOf(mlir::Value value) {
    auto found = ids.find(value);
    return found != ids.end() ? found->second : liftOnUse(value);
  }
  void define(mlir::Value value, Id id) { ids[value] = id; }

  /// Appends the op's instruction to `code`, unless it belongs elsewhere, as a
  /// constant's does. `row` is null for an op outside the dialect. `runsOnce`
  /// tells whether the op is in the function's first block.
  void write(mlir::Operation *op, const dialect::OpRow *row, Words &code,
             bool runsOnce);

  /// The function's OpVariable instructions, which must open its first block.
  llvm::ArrayRef<uint32_t> variables() const { return hoisted; }

private:
  Id liftOnUse(mlir::Value value);
  Id resultType(mlir::Operation *op);
  void finish(mlir::Operation *op, Words &code, size_t start, Op opcode,
              bool hasResult);
  size_t appendSlots(mlir::Operation *op, const dialect::OpRow &row,
                     Words &code, bool &hasMask);
  void writeRegular(mlir::Operation *op, const dialect::OpRow &row,
                    Words &code);
  void splatCondition(mlir::Operation *select, Words &code, size_t start);
  void writeCall(mlir::spirv::FunctionCallOp call, Words &code);
  void writeForeign(mlir::Operation *op, Words &code);
  Id specConstantOperation(mlir::spirv::SpecConstantOperationOp op);
  Id moduleLevelId(mlir::Operation *op, const dialect::OpRow *row);
  void hoistVariable(Words &code, size_t start, bool runsOnce);

  Declarations &declarations;
  ModuleWriter &writer;
  llvm::DenseMap<mlir::Value, Id> ids;
  /// The ops whose values are module-level ids. Each is declared at its first
  /// use, so moving constants about does not change the binary.
  llvm::SmallVector<mlir::Operation *> lifted;
  Words hoisted;
  uint32_t variableCount = 0;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_INSTRUCTIONS_H
