//===- BuildOps.h - Instructions to ops -------------------------*- C++ -*-===//
//
// An instruction becomes the stock op of its table row if the row's slots take
// its words and the op's own verifier then agrees. Otherwise it becomes a raw
// op. Verdicts are remembered, so each combination of types is verified once.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_BUILDOPS_H
#define SPVFLOW_DESERIALIZER_BUILDOPS_H

#include "spvflow/deserializer/Globals.h"
#include "spvflow/deserializer/Values.h"
#include "spvflow/dialect/OpTable.h"

#include "llvm/Support/Allocator.h"

namespace spvflow::deserializer {

class OpFactory {
public:
  explicit OpFactory(Globals &globals);

  Globals &globals;
  Values values;

  /// Appends the op, if any, for an instruction other than a branch, phi or
  /// merge.
  void build(WordsRef words, mlir::Block *block);
  /// Defines a phi, and appends raw ops for its decorations.
  void definePhi(Id id, mlir::Value value, mlir::Block *block);

  /// An op whose attributes are all unset.
  mlir::Operation *create(mlir::OperationName name, mlir::TypeRange results,
                          mlir::ValueRange operands,
                          mlir::BlockRange successors = {},
                          unsigned regions = 0) const {
    return mlir::Operation::create(source.location, name, results, operands,
                                   noAttributes, nullptr, successors, regions);
  }

  /// These make ops with an empty region, and no dictionary on the way.
  mlir::Operation *regionOp(bool isLoop, uint32_t control,
                            mlir::TypeRange results);
  mlir::spirv::FuncOp functionOp(mlir::StringAttr name, mlir::FunctionType type,
                                 mlir::spirv::FunctionControl control);

private:
  using Attributes = llvm::SmallVector<mlir::Attribute, 4>;
  struct RowState {
    mlir::OperationName name;

    /// For a plain op, the result and operand types with which it last
    /// verified.
    llvm::SmallVector<mlir::Type, 4> verifiedTypes;
  };
  struct Verdict {
    bool verifies = false;
    /// One per slot; null for a value's.
    Attributes attributes;
  };
  class SlotReader;

  static bool verifies(mlir::Operation *op);
  RowState &stateOf(const dialect::OpRow &row);
  mlir::Operation *rebuildPlain(RowState &state, mlir::Type type,
                                WordsRef words);
  mlir::Operation *buildStock(const dialect::OpRow &row, mlir::Type type,
                              WordsRef words, mlir::DictionaryAttr decorations);
  mlir::Operation *buildCall(WordsRef words, mlir::Type type);
  mlir::Operation *buildRaw(WordsRef words, mlir::Type type);
  // Materialize.cpp
  mlir::Operation *materialize(const Instruction &inst);
  mlir::Operation *stockValue(const Instruction &inst, mlir::Type type);
  mlir::Operation *wrapSpecOperation(const Instruction &inst, mlir::Type type);

  Source &source;
  /// Has no insertion point.
  mlir::OpBuilder builder;
  mlir::DictionaryAttr noAttributes;
  mlir::OperationName callName, constantName, functionName, loopName,
      selectionName;
  /// The attributes for the control None.
  mlir::spirv::FunctionControlAttr plainFunction;
  mlir::spirv::LoopControlAttr plainLoop;
  mlir::spirv::SelectionControlAttr plainSelection;
  /// By row, made on first use.
  std::vector<RowState *> rows;
  std::deque<RowState> states;
  const dialect::OpRow *firstRow = dialect::opRows().data();
  llvm::BumpPtrAllocator keys;
  llvm::SmallDenseMap<llvm::ArrayRef<uintptr_t>, Verdict, 32> verdicts;
  unsigned specDepth = 0;
  mlir::ScopedDiagnosticHandler silencer;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_BUILDOPS_H
