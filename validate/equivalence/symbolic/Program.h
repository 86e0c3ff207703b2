//===- Program.h - An entry point with its calls inlined --------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_PROGRAM_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_PROGRAM_H

#include "cfg/Graph.h"
#include "validate/equivalence/Subject.h"

#include "llvm/ADT/DenseMap.h"

namespace spvflow::equivalence {

using cfg::BlockIndex;
using cfg::kNoBlock;

/// The index of a value in a State.
using Register = uint32_t;

/// One inlined call of a function.
struct Frame {
  /// For each variable, and each id that is used outside its block, the offset
  /// of its register from `base`.
  const llvm::DenseMap<Id, Register> *offsets;
  Register base;
  Id function;
  /// Null for the entry point.
  const Instruction *call;
  uint32_t caller;

  std::optional<Register> registerOf(Id id) const {
    auto found = offsets->find(id);
    if (found == offsets->end())
      return std::nullopt;
    return base + found->second;
  }
};

/// A basic block, or the part of one before, between or after its calls.
struct Block {
  uint32_t frame;
  /// The label of the basic block, by which phis name it.
  Id label;
  llvm::ArrayRef<Instruction> code;
  /// The terminator or call after `code`. Null if the next part simply follows.
  const Instruction *end;
  /// One for each label of the terminator. A call leads to its callee, and a
  /// callee's return to what follows the call.
  llvm::SmallVector<BlockIndex, 2> successors;
  /// Whether it opens a selection, a loop or a call, which ends at `merge`.
  /// That and the continue target are kNoBlock if they cannot be reached.
  bool isConstruct = false, isLoopConstruct = false;
  BlockIndex merge = kNoBlock;
  BlockIndex continueTarget = kNoBlock;
  /// Set for the target of a back edge: the last block of its loop.
  BlockIndex loopEnd = kNoBlock;

  bool isLoopHeader() const { return loopEnd != kNoBlock; }
};

/// Holds the reachable blocks in a weak topological order: each loop is a run
/// of blocks that starts with its header, and only back edges lead backward.
class Program {
public:
  /// Fails with a LocatedError on recursion, or if the result is too large.
  static llvm::Expected<Program> inlineCalls(const Routine &routine);

  cfg::Graph graph() const;
  bool hasLoops() const {
    return llvm::any_of(blocks, std::mem_fn(&Block::isLoopHeader));
  }
  /// The first block that runs after the test at the top of a loop. It is the
  /// header itself if the loop tests only at its end.
  BlockIndex findBodyStart(BlockIndex header) const;

  std::vector<Block> blocks;
  std::vector<Frame> frames;
  Register registerCount = 0;

private:
  friend class Inliner;
  void sortBlocks();

  std::map<Id, llvm::DenseMap<Id, Register>> offsetsByFunction;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_PROGRAM_H
