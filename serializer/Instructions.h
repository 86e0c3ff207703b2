//===- Instructions.h - Ops that are not control flow -----------*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_INSTRUCTIONS_H
#define SPVFLOW_SERIALIZER_INSTRUCTIONS_H

#include "dialect/OpTable.h"
#include "dialect/PointerMap.h"
#include "serializer/Attributes.h"
#include "serializer/Declarations.h"

namespace spvflow::serializer {

/// Gives the values of one function or graph their ids, and encodes its ops. An
/// op must come after the ops that define its operands.
class InstructionWriter {
public:
  explicit InstructionWriter(Declarations &declarations)
      : declarations(declarations), writer(declarations.writer),
        noAttributes(mlir::DictionaryAttr::get(writer.current->getContext())) {}

  /// `valueCount` is at least the number of values that the function defines.
  void startFunction(size_t valueCount);
  /// Declares the constants that nothing used.
  void finishFunction();

  Id idOf(mlir::Value value) {
    Id id = ids.lookup(value.getImpl());
    return id != dialect::PointerMap::kAbsent ? id : liftOnUse(value);
  }
  /// Zero if the value has none, as in code that no path reaches.
  Id findId(mlir::Value value) const {
    Id id = ids.lookup(value.getImpl());
    return id != dialect::PointerMap::kAbsent ? id : 0;
  }
  void define(mlir::Value value, Id id) { ids[value.getImpl()] = id; }

  void prefetchIds(uintptr_t address) const { ids.prefetch(address); }

  /// Appends the op's instruction to `code`, unless it belongs elsewhere, as a
  /// constant's does. `row` is null for an op outside the dialect. `runsOnce`
  /// tells whether the op is in the function's first block.
  void write(mlir::Operation *op, const dialect::OpRow *row, WordSink &code,
             bool runsOnce) {
    if (row && row->kind == dialect::OpKind::Regular &&
        (row->isPlain || hasOnlyValues(op, *row)) &&
        row->opcode != Op::OpSelect && row->opcode != Op::OpExtInst &&
        !hasAttributes(op) && !writer.tracksLocations)
      writePlain(op, row->opcode, code);
    else
      writeAny(op, row, code, runsOnce);
  }

  /// Whether the op has discardable attributes.
  bool hasAttributes(mlir::Operation *op) const {
    return op->getRawDictionaryAttrs() != noAttributes;
  }
  /// For an op that has no result id to carry decorations.
  void warnOfAttributes(mlir::Operation *op) const {
    if (hasAttributes(op))
      warnOfDroppedAttributes(op, /*isDecorated=*/false);
  }

  /// The function's OpVariable instructions, which must open its first block.
  llvm::ArrayRef<uint32_t> variables() const { return hoisted; }

private:
  static bool hasOnlyValues(mlir::Operation *op, const dialect::OpRow &row);
  Id liftOnUse(mlir::Value value);
  Id resultType(mlir::Operation *op);
  void finish(mlir::Operation *op, WordSink &code, size_t start, Op opcode,
              bool hasResult);
  size_t appendSlots(mlir::Operation *op, const dialect::OpRow &row,
                     WordSink &code, bool &hasMask);
  void writePlain(mlir::Operation *op, Op opcode, WordSink &code);
  void writeRegular(mlir::Operation *op, const dialect::OpRow &row,
                    WordSink &code);
  bool needsSplat(mlir::Operation *op) const;
  void splatCondition(mlir::Operation *select, WordSink &code, size_t start);
  void writeAny(mlir::Operation *op, const dialect::OpRow *row, WordSink &code,
                bool runsOnce);
  void writeCall(mlir::spirv::FunctionCallOp call, WordSink &code);
  void writeForeign(mlir::Operation *op, WordSink &code);
  Id specConstantOperation(mlir::spirv::SpecConstantOperationOp op);
  Id moduleLevelId(mlir::Operation *op, const dialect::OpRow *row);
  void hoistVariable(WordSink &code, size_t start, bool runsOnce);

  Declarations &declarations;
  ModuleWriter &writer;
  mlir::DictionaryAttr noAttributes;
  dialect::PointerMap ids;
  /// The ops whose values are module-level ids. Each is declared at its first
  /// use, so moving constants about does not change the binary.
  llvm::SmallVector<mlir::Operation *, 32> lifted;
  Words hoisted;
  uint32_t variableCount = 0;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_INSTRUCTIONS_H
