//===- BuildOps.h - Instructions to ops -------------------------*- C++ -*-===//
//
// An instruction becomes the stock op of its table row if the row's slots take
// its words and the op's own verifier then agrees. Otherwise it becomes a raw
// op.
//
// Two caches make that quick. `verdicts` runs the verifier once for each
// combination of types and attributes. In front of it, `cachedOps` lets an
// instruction that has only values as operands skip the decoding too.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_BUILDOPS_H
#define SPVFLOW_DESERIALIZER_BUILDOPS_H

#include "binary/InternTable.h"
#include "deserializer/Globals.h"
#include "deserializer/Values.h"
#include "dialect/OpTable.h"

namespace spvflow::deserializer {

class OpFactory {
public:
  explicit OpFactory(Globals &globals);

  Globals &globals;
  Values values;

  /// Appends the op, if any, for an instruction other than a branch, phi or
  /// merge.
  void build(WordsRef words, mlir::Block *block) {
    unsigned number = cacheSlotFor(words);
    if (!number || !repeat(cachedOps[number - 1], words, block))
      buildAfresh(words, block);
  }
  /// Defines a phi, and appends raw ops for its decorations.
  void definePhi(Id id, mlir::Value value, mlir::Block *block);

  /// An op whose attributes are all unset.
  mlir::Operation *create(mlir::OperationName name, mlir::TypeRange results,
                          mlir::ValueRange operands,
                          mlir::BlockRange successors = {},
                          unsigned regions = 0) const {
    return mlir::Operation::create(source.location(), name, results, operands,
                                   noAttributes, nullptr, successors, regions);
  }

  /// These make ops with an empty region, and no dictionary on the way.
  mlir::Operation *regionOp(bool isLoop, uint32_t control,
                            mlir::TypeRange results);
  mlir::spirv::FuncOp functionOp(mlir::StringAttr name, mlir::FunctionType type,
                                 mlir::spirv::FunctionControl control);

private:
  using Attributes = llvm::SmallVector<mlir::Attribute, 4>;
  /// An op that verified, and that has nothing but a type and operands. Most
  /// instructions differ from an earlier one only in their values.
  struct CachedOp {
    static constexpr size_t kMaxOperands = 3;

    mlir::OperationName name;
    uint32_t firstWord;
    /// Zero and null if it has no result.
    Id typeId;
    mlir::Type type;
    /// For an extended instruction, its set and number; otherwise zeros.
    std::array<uint32_t, 2> extended;
    std::array<mlir::Type, kMaxOperands> operandTypes;
  };
  struct Verdict {
    mlir::OperationName name;
    bool verifies = false;
    /// One per slot, and null for a value's; or none, if it has only values.
    Attributes attributes;
  };
  class SlotReader;

  static bool verifies(mlir::Operation *op);
  mlir::OperationName nameOf(mlir::TypeID id) const {
    return *mlir::RegisteredOperationName::lookup(id, source.context);
  }
  mlir::OperationName nameOf(const dialect::OpRow &row) const {
    return nameOf(row.typeId());
  }
  /// The one place where the number of an instruction's cached op may be.
  uint16_t &cacheSlotFor(WordsRef words) {
    Op opcode = binary::opcodeOf(words[0]);
    // A store and a return are too short to have a result.
    uint32_t type = words.size() > 3 ? words[1] : 0;
    uint32_t number = opcode == Op::OpExtInst ? words[4] : 0;
    return cacheSlots[(words[0] + 37 * type + number) % cacheSlots.size()];
  }
  bool repeat(const CachedOp &cached, WordsRef words, mlir::Block *block);
  void cacheOp(mlir::Operation *op, WordsRef words);
  void buildAfresh(WordsRef words, mlir::Block *block);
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
  /// The controls and the signature that were last asked for.
  mlir::spirv::FunctionControlAttr lastFunction;
  mlir::spirv::LoopControlAttr lastLoop;
  mlir::spirv::SelectionControlAttr lastSelection;
  mlir::TypeAttr lastSignature;
  /// Both caches number their entries from 1.
  std::array<uint16_t, 256> cacheSlots{};
  llvm::SmallVector<CachedOp, 32> cachedOps;
  binary::InternTable verdictNumbers;
  llvm::SmallVector<Verdict, 48> verdicts;
  unsigned specDepth = 0;
  mlir::ScopedDiagnosticHandler silencer;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_BUILDOPS_H
