//===- Code.h - Functions as the interpreter executes them ------*- C++ -*-===//
//
// A function's regions become one flat graph of blocks, and each SSA value
// becomes a run of registers in its frame. Nothing here changes while a launch
// runs, so threads share it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_CODE_H
#define SPVFLOW_RUNTIME_INTERPRETER_CODE_H

#include "runtime/interpreter/Lanes.h"
#include "runtime/interpreter/Types.h"

#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/SmallVector.h"

namespace spvflow::interpreter {

struct Function;
struct Semantics;
class Step;

constexpr uint32_t kNone = UINT32_MAX;

/// Executes an instruction for all the active lanes.
using Handler = void (*)(const Step &);

/// Where a value is in the frame.
struct Slot {
  const Type *type = nullptr;
  uint32_t first = 0;
  /// Of a pointer into a struct member that holds matrices.
  MatrixLayout matrixLayout;
};

/// The lanes that one step of vectorized code covers.
constexpr unsigned kLanesPerStep = 8;
/// What a scalar of one lane costs in code that goes lane by lane.
constexpr uint64_t kStepsPerScalar = 4;

struct Instruction {
  enum Kind : uint8_t {
    /// Runs `execute`.
    Plain,
    /// Waits for the whole workgroup, and then runs `semantics->runGroup`.
    Collective,
    Call,
    Branch,
    Conditional,
    /// Edge 0 is the default; the others are sorted by literal.
    Switch,
    Return,
    Unreachable,
    Unsupported,
    /// It handles a value of more than kMaxValueScalars.
    TooLarge,
  };
  /// A scalar of an operand. The operand kNone stands for an undefined value.
  struct Source {
    uint32_t operand;
    uint32_t cell;
  };
  /// An operand that indexes an array. A bound of zero is none.
  struct Index {
    uint32_t operand;
    uint32_t bound;
    uint64_t stride;
  };

  /// Whether execution goes on with the next instruction.
  bool fallsThrough() const {
    return kind == Plain || kind == Collective || kind == Call;
  }
  bool isRefused() const { return kind == Unsupported || kind == TooLarge; }

  Kind kind = Unsupported;
  /// Decorations.
  bool noSignedWrap = false;
  bool noUnsignedWrap = false;
  bool saturates = false;
  std::optional<llvm::RoundingMode> rounding;
  /// What a memory access promises, in bytes; zero if it makes no promise.
  uint32_t alignment = 0;
  /// The scalars that it handles, times the weight of its semantics.
  uint32_t work = 1;
  Handler execute = nullptr;
  Slot result;
  /// The operands that are values or constants, in SPIR-V's order, but without
  /// a group operation's execution scope. A stock op and its raw spelling have
  /// the same operands, and the same in the three lists below.
  llvm::SmallVector<Slot, 3> operands;

  /// Of an access chain: it adds `offset`, and each index times its stride.
  int64_t offset = 0;
  llvm::SmallVector<Index, 1> indices;
  /// Of an instruction that only moves scalars: one for each of the result's.
  llvm::SmallVector<Source, 0> sources;

  llvm::SmallVector<uint32_t, 2> literals;
  llvm::SmallVector<const Type *, 0> types;
  llvm::SmallVector<llvm::StringRef, 0> strings;

  /// The number that stands for `op` in an undefined value.
  uint32_t origin = 0;
  mlir::Operation *op = nullptr;
  const Semantics *semantics = nullptr;
  /// The scalar operation that an atomic or a reduction applies.
  const Semantics *combiner = nullptr;
  /// Null for a call through a pointer, which is then the last operand.
  Function *callee = nullptr;
  /// What is not supported.
  llvm::StringRef problem;
};

struct Edge {
  struct Copy {
    uint32_t from;
    uint32_t to;
  };

  uint32_t target;
  /// The case literal of a switch.
  uint64_t literal = 0;
  /// The registers that pass the block's arguments, to be copied in this order.
  llvm::SmallVector<Copy, 2> copies;
  /// Registers that count a loop's iterations; see countIterations.
  llvm::SmallVector<uint32_t, 0> countersToReset;
  uint32_t counterToIncrement = kNone;
};

struct Block {
  /// Empty if no path reaches the block.
  std::vector<Instruction> instructions;
  /// Those of the terminator.
  llvm::SmallVector<Edge, 1> edges;
  /// What its vectorized code costs for each kLanesPerStep lanes. A handler
  /// that goes lane by lane charges for that when it runs.
  uint64_t steps = 0;

  /// Where the lanes that leave this block reconverge because a region op or a
  /// raw merge says so: at its merge block, or at a loop's continue block.
  uint32_t declaredJoin = kNone;
  /// The merge block of a loop that this block heads by a `spirv.raw.merge`.
  uint32_t loopMerge = kNone;
  /// Where they reconverge otherwise, if they take different edges.
  uint32_t postDominator = kNone;
  /// If lanes may wait here for others, the block's index in Frame::joins.
  uint32_t joinIndex = kNone;
  /// Whether it holds an op that all invocations must reach, such as a barrier,
  /// or a call that may lead to one.
  bool needsAllLanes = false;
  /// The iteration counters of the loops around such a block.
  llvm::SmallVector<uint32_t, 0> counters;

  /// Whether the terminator is the choice of a `spirv.mlir.selection`.
  bool headsSelection = false;
  /// Whether the terminator is a region's merge, or a loop op's back edge.
  bool endsRegion = false;
  /// If the terminator enters a region, the block that follows the region's op.
  uint32_t afterRegion = kNone;
  /// The header of the innermost `spirv.mlir.loop` that this block is in; for
  /// the header, the block that follows the loop.
  uint32_t declaredSuccessor = kNone;
};

struct Function {
  enum class State : uint8_t { Pending, Decoded, TooLarge };
  struct Constant {
    uint32_t index;
    Cell value;
  };

  Slot addSlot(const Type &type) {
    return {&type, std::exchange(registerCount, registerCount + type.cells)};
  }
  Slot addConstant(const Type &type, llvm::ArrayRef<Cell> value) {
    for (auto [cell, each] : llvm::enumerate(value))
      constants.push_back({static_cast<uint32_t>(registerCount + cell), each});
    return addSlot(type);
  }

  mlir::Operation *op = nullptr;
  /// Its place among the executable's functions.
  uint32_t index = 0;
  State state = State::Pending;

  /// The entry block is first.
  std::vector<Block> blocks;
  llvm::SmallVector<Slot> parameters;
  /// Those that point at a copy of what the caller passes.
  llvm::SmallVector<Slot, 0> byValue;
  /// The registers that never change, in rising order.
  std::vector<Constant> constants;
  uint32_t registerCount = 0;
  uint32_t joinCount = 0;
  /// Whether any of its blocks needs all lanes.
  bool needsAllLanes = false;
};

// RegisterReuse.cpp

/// Renumbers the registers so that the frame is smaller. The function must have
/// no instructions that exist only for a trace.
void reuseRegisters(Function &function);

// Reconvergence.cpp

/// Fills in each block's `postDominator` and `joinIndex`.
void findJoins(Function &function);

// Iterations.cpp

/// Gives a counter to each loop around a block that needs all lanes, so that
/// subgroups can tell whether they wait at the same dynamic instance of a
/// barrier. Returns false if loops nest more deeply than SPIR-V allows.
[[nodiscard]] bool countIterations(Function &function);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_CODE_H
