//===- BuildOps.h - Instructions to ops -------------------------*- C++ -*-===//
//
// An instruction becomes the stock op of its table row if the row's slots take
// its words and the op's own verifier then agrees. Otherwise it becomes a raw
// op.
//
// Two caches make that quick. `verdicts` runs the verifier once for each
// combination of types and attributes. In front of it, `cachedOps` lets an
// instruction that has only values as operands skip the decoding too.
// docs/performance.md has the gain of each.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_BUILDOPS_H
#define SPVFLOW_DESERIALIZER_BUILDOPS_H

#include "deserializer/Globals.h"
#include "deserializer/Values.h"
#include "dialect/OpTable.h"

#include "llvm/Support/Allocator.h"

namespace spvflow::deserializer {

class OpFactory {
public:
  explicit OpFactory(Globals &globals);

  Globals &globals;
  Values values;

  /// Appends the op, if any, for an instruction other than a branch, phi or
  /// merge.
  void build(WordsRef words, mlir::Block *block) {
    const CachedOp *cached = cacheSlotFor(words);
    if (!cached || !repeat(*cached, words, block))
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
    bool verifies = false;
    /// One per slot; null for a value's.
    Attributes attributes;
  };
  class SlotReader;

  static bool verifies(mlir::Operation *op);
  mlir::OperationName nameOf(const dialect::OpRow &row);
  /// The one place where an instruction's cached op may be.
  CachedOp *&cacheSlotFor(WordsRef words) {
    Op opcode = binary::opcodeOf(words[0]);
    // A store and a return are too short to have a result.
    uint32_t type = words.size() > 3 ? words[1] : 0;
    uint32_t number = opcode == Op::OpExtInst ? words[4] : 0;
    return cachedOps[(words[0] + 37 * type + number) % cachedOps.size()];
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
  /// The attributes for the control None.
  mlir::spirv::FunctionControlAttr plainFunction;
  mlir::spirv::LoopControlAttr plainLoop;
  mlir::spirv::SelectionControlAttr plainSelection;
  mlir::TypeAttr lastSignature;
  /// By row, looked up on first use.
  llvm::SmallVector<const void *, 0> names;
  std::array<CachedOp *, 256> cachedOps{};
  llvm::BumpPtrAllocator arena;
  llvm::SmallDenseMap<llvm::ArrayRef<uintptr_t>, Verdict, 32> verdicts;
  unsigned specDepth = 0;
  mlir::ScopedDiagnosticHandler silencer;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_BUILDOPS_H
