//===- Function.h - The blocks and edges of a binary's function -*- C++ -*-===//
//
// These views take whatever parses. What is not well formed is left out of the
// graph here, and reported by the rules.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_FUNCTION_H
#define SPVFLOW_CFG_FUNCTION_H

#include "binary/Module.h"
#include "cfg/Dominators.h"

#include <optional>

namespace spvflow::cfg {

using Instructions = llvm::ArrayRef<binary::Instruction>;

/// Each function's instructions, from OpFunction through OpFunctionEnd. One
/// that lacks its end runs up to the next function or the end of the module.
std::vector<Instructions> splitFunctions(const binary::Module &module);

/// Calls `visit(label, word)` for each target of a terminator, in order; `word`
/// is the label's place in the instruction.
template <typename Visit>
void forEachTarget(const binary::Module &module,
                   const binary::Instruction &inst, Visit visit) {
  switch (inst.opcode()) {
  case spv::Op::OpBranch:
    visit(inst[1], 1U);
    break;
  case spv::Op::OpBranchConditional:
    visit(inst[2], 2U);
    visit(inst[3], 3U);
    break;
  case spv::Op::OpSwitch:
    for (unsigned word = 2, step = module.caseWords(inst[1]) + 1;
         word < inst.size(); word += step)
      visit(inst[word], word);
    break;
  default:
    break;
  }
}

/// "true", "false", "default" or "case 7" for the target at `word` of a
/// terminator; empty for a plain branch.
std::string edgeName(const binary::Module &module,
                     const binary::Instruction &terminator, unsigned word);

/// Whether the instruction only says where in the source its neighbours are.
inline bool isLineInfo(const binary::Instruction &inst) {
  return inst.opcode() == spv::Op::OpLine || inst.opcode() == spv::Op::OpNoLine;
}

struct Block {
  /// From the label up to the next label or the function's end.
  Instructions instructions;
  /// The first terminator, and the last merge instruction before it; or null.
  const binary::Instruction *terminator = nullptr;
  const binary::Instruction *mergeInst = nullptr;
  BlockIndex merge = kNoBlock;
  /// Set for loop headers only.
  BlockIndex continueTarget = kNoBlock;

  const binary::Instruction &label() const { return instructions.front(); }
  binary::Id id() const { return label().result; }
  bool isHeader() const { return merge != kNoBlock; }
  bool isLoopHeader() const { return continueTarget != kNoBlock; }
  bool endsIn(spv::Op opcode) const {
    return terminator && terminator->opcode() == opcode;
  }
};

class Function {
public:
  Function(const binary::Module &module, Instructions instructions);

  const binary::Module &module() const { return owner; }
  Instructions instructions() const { return all; }
  const binary::Instruction &declaration() const { return all.front(); }

  llvm::ArrayRef<Block> blocks() const { return blockList; }
  const Block &operator[](BlockIndex block) const { return blockList[block]; }
  uint32_t size() const { return blockList.size(); }

  bool contains(const binary::Instruction &inst) const {
    return &inst >= all.begin() && &inst < all.end();
  }
  /// The block of an instruction of this function; kNoBlock before the first.
  BlockIndex blockOf(const binary::Instruction &inst) const {
    return homes[&inst - all.begin()];
  }
  /// kNoBlock unless `label` is a label of this function.
  BlockIndex blockWithLabel(binary::Id label) const {
    const binary::Instruction *inst = owner.definition(label);
    return inst && inst->opcode() == spv::Op::OpLabel && contains(*inst)
               ? blockOf(*inst)
               : kNoBlock;
  }

  /// Whether every block has a terminator, and every label operand is a block.
  bool isWhole() const { return whole; }
  /// The branch edges.
  const Graph &graph() const { return edges; }
  const Graph &predecessors() const;
  /// Needs at least one block.
  const DominatorTree &dominators() const;

private:
  void findBlocks();
  void connect(Block &block);

  const binary::Module &owner;
  Instructions all;
  llvm::SmallVector<Block, 4> blockList;
  llvm::SmallVector<BlockIndex, 32> homes;
  bool whole = true;
  Graph edges;
  mutable std::optional<Graph> reversed;
  mutable std::optional<DominatorTree> tree;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_FUNCTION_H
