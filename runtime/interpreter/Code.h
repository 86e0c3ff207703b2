//===- Code.h - Functions as the interpreter executes them ------*- C++ -*-===//
//
// A function is decoded when it is first called. Its regions become one flat
// graph of blocks, and each SSA value becomes a run of cells in its frame.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_CODE_H
#define SPVFLOW_RUNTIME_INTERPRETER_CODE_H

#include "runtime/interpreter/Types.h"

#include "llvm/ADT/SmallVector.h"

namespace spvflow::interpreter {

struct Semantics;

constexpr uint32_t kNone = UINT32_MAX;

/// Where a value is in the frame.
struct Slot {
  const Type *type = nullptr;
  uint32_t first = 0;
};

struct Edge {
  uint32_t target;
  /// The case literal of a switch.
  uint64_t literal = 0;
  /// Copied all at once, as phis are.
  llvm::SmallVector<std::pair<Slot, Slot>, 2> fromTo;
};

struct Instruction {
  enum Kind : uint8_t {
    /// Runs `semantics`.
    Plain,
    /// Runs `semantics` together with other invocations.
    Collective,
    Constant,
    Branch,
    Conditional,
    /// Edge 0 is the default; the others are sorted by literal.
    Switch,
    Call,
    Return,
    Unreachable,
    Unsupported,
    /// It handles a value of more than kMaxValueScalars.
    TooLarge,
  };

  Kind kind = Unsupported;
  /// Of a Collective: whether it spans the workgroup rather than a subgroup.
  bool workgroupScope = false;
  uint32_t origin = 0;
  uint32_t cost = 1;
  mlir::Operation *op = nullptr;
  const Semantics *semantics = nullptr;
  /// The scalar operation that an atomic or a reduction applies.
  const Semantics *combiner = nullptr;
  /// The callee, or the global variable whose address is taken.
  mlir::Operation *symbol = nullptr;
  Slot result;
  /// In SPIR-V's order, but without a Collective's execution scope.
  llvm::SmallVector<Slot, 3> operands;
  llvm::SmallVector<uint32_t, 2> literals;
  llvm::SmallVector<Cell, 1> constant;
  std::vector<Edge> edges;
  /// What is not supported.
  std::string problem;
};

struct Block {
  std::vector<Instruction> instructions;
  /// The innermost loop whose region this block is in, by its header; for the
  /// header, the block that follows the loop.
  uint32_t declaredSuccessor = kNone;
  /// See orderBlocks.
  uint32_t rank = 0;
  uint32_t loop = kNone;
};

struct Loop {
  uint32_t parent;
  /// Its blocks are those with ranks in this range, the header first.
  uint32_t firstRank;
  uint32_t endRank;

  bool contains(const Block &block) const {
    return block.rank >= firstRank && block.rank < endRank;
  }
};

struct Function {
  /// The entry block is first.
  std::vector<Block> blocks;
  std::vector<Loop> loops;
  llvm::SmallVector<Slot> parameters;
  /// Those that point at a copy of what the caller passes.
  llvm::SmallVector<Slot, 0> byValue;
  /// The frame holds the values, and then an iteration count for each loop.
  uint32_t valueCells = 0;

  size_t frameCells() const { return valueCells + loops.size(); }
};

/// Finds the loops of `function`, irreducible ones too, and ranks its blocks so
/// that each loop is contiguous and only an edge to a loop's header leads to a
/// lower rank. A `spirv.mlir.loop` keeps the blocks on its way out. Returns
/// false if loops nest more deeply than SPIR-V allows.
[[nodiscard]] bool orderBlocks(Function &function);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_CODE_H
