//===- Decoder.h - Turns one function into Code -----------------*- C++ -*-===//
//
// Blocks are decoded as branches reach them, so a value's definition is decoded
// before its uses. That lets a constant, or a value that is only a part of
// another, do without an instruction.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_DECODER_H
#define SPVFLOW_RUNTIME_INTERPRETER_DECODER_H

#include "runtime/interpreter/Executable.h"

namespace spvflow::dialect {
struct OpRow;
} // namespace spvflow::dialect

namespace spvflow::interpreter {

class Decoder {
public:
  Decoder(Executable &executable, Function &function)
      : executable(executable), function(function) {}

  /// Returns false if the function is over a limit.
  bool run();

private:
  /// A block of the code, and its first op. It ends at a terminator or at an op
  /// with a region.
  struct PendingBlock {
    uint32_t index;
    mlir::Operation *first;
  };
  struct BlockInfo {
    uint32_t index;
    bool isReached = false;
  };
  struct RegionInfo {
    /// Where the region's merge or yield leads.
    uint32_t exit = kNone;
    /// The header of the innermost loop op around the region's op.
    mlir::Block *outerLoop = nullptr;
  };

  bool withinLimit() const {
    return executable.scalars <= runtime::kMaxProgramScalars;
  }

  // Decoder.cpp: blocks and control flow.
  void reserve();
  uint32_t newBlock();
  uint32_t indexOf(mlir::Block *block);
  uint32_t reach(mlir::Block *block);
  mlir::Block *loopAround(mlir::Block *block);
  void decodeBlock(PendingBlock pending);
  bool isControlFlow(mlir::Operation &op) const;
  void decodeControlFlow(mlir::Operation &op, Instruction &inst);
  void enterRegion(mlir::Operation &op, Instruction &inst);
  void leaveRegion(mlir::Operation &op, Instruction &inst);
  void decodeBranch(mlir::Operation &op, Instruction::Kind kind,
                    Instruction &inst);
  void addEdge(Instruction &inst, uint32_t target, mlir::ValueRange from,
               mlir::ValueRange to);

  // DecodeInstruction.cpp: values, and all other ops.
  Slot newSlot(const Type &type);
  Slot slotOf(mlir::Value value);
  Slot constantSlot(const Type &type, llvm::MutableArrayRef<Cell> value,
                    uint32_t origin);
  uint32_t originOf(mlir::Operation &op);
  Instruction &append(mlir::Operation &op);
  void refuse(Instruction &inst, const llvm::Twine &what);
  void checkTypes(Instruction &inst);
  void dropUnlessTraced(Instruction &inst);
  void decodeInstruction(mlir::Operation &op);
  void decodeConstant(mlir::Operation &op, mlir::Attribute value);
  void decodeStockOperands(const dialect::OpRow &row, Instruction &inst);
  bool decodeOperands(Instruction &inst);
  void decodeCall(mlir::spirv::FunctionCallOp call, Instruction &inst);
  void decodePointerCall(Instruction &inst);
  void decodeImport(mlir::spirv::FuncOp callee, Instruction &inst);
  void decodeByName(Instruction &inst);
  void decodeScope(Instruction &inst);

  Executable &executable;
  Function &function;
  llvm::DenseMap<mlir::Value, Slot> slots;
  /// The constants that stand for scopes and memory semantics, by value.
  llvm::SmallDenseMap<uint64_t, Slot> words;
  llvm::SmallDenseMap<mlir::Block *, BlockInfo, 16> blocks;
  llvm::SmallDenseMap<mlir::Region *, RegionInfo> regions;
  llvm::SmallVector<PendingBlock> pendingBlocks;
  /// The block that is being filled.
  Block *current = nullptr;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_DECODER_H
