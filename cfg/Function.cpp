//===- Function.cpp - The blocks and edges of a binary's function ---------===//

#include "cfg/Function.h"

#include "binary/Names.h"

using namespace spvflow::binary;
using spv::Op;

namespace spvflow::cfg {

std::vector<Instructions> splitFunctions(const Module &module) {
  std::vector<Instructions> functions;
  functions.reserve(module.functionCount());
  const Instruction *open = nullptr;
  for (const Instruction &inst : module.instructions()) {
    if (inst.opcode() == Op::OpFunction) {
      if (open)
        functions.emplace_back(open, &inst);
      open = &inst;
    } else if (inst.opcode() == Op::OpFunctionEnd && open) {
      functions.emplace_back(open, &inst + 1);
      open = nullptr;
    }
  }
  if (open)
    functions.emplace_back(open, module.instructions().end());
  return functions;
}

std::string edgeName(const Module &module, const Instruction &terminator,
                     unsigned word) {
  if (terminator.opcode() == Op::OpBranchConditional)
    return word == 2 ? "true" : "false";
  if (terminator.opcode() != Op::OpSwitch)
    return "";
  if (word == 2)
    return "default";
  unsigned width = module.caseWords(terminator[1]);
  return "case " +
         binary::printNumber(terminator.words().slice(word - width, width),
                             module.typeOf(terminator[1]));
}

Function::Function(const Module &module, Instructions instructions)
    : owner(module), all(instructions) {
  findBlocks();
  edges.reserve(size(), 2 * size());
  for (Block &block : blockList)
    connect(block);
}

void Function::findBlocks() {
  homes.resize_for_overwrite(all.size());
  const Instruction *end =
      all.end() - (all.back().opcode() == Op::OpFunctionEnd);
  Block *block = nullptr;
  for (const Instruction &inst : all) {
    Op opcode = inst.opcode();
    if (opcode == Op::OpLabel) {
      if (block)
        block->instructions = {block->instructions.begin(), &inst};
      block = &blockList.emplace_back();
      block->instructions = {&inst, end};
    } else if (block && !block->terminator) {
      if (isTerminator(opcode))
        block->terminator = &inst;
      else if (opcode == Op::OpSelectionMerge || opcode == Op::OpLoopMerge)
        block->mergeInst = &inst;
    }
    homes[&inst - all.begin()] = block ? blockList.size() - 1 : kNoBlock;
  }
}

void Function::connect(Block &block) {
  auto resolve = [&](Id label) {
    BlockIndex target = blockWithLabel(label);
    whole &= target != kNoBlock;
    return target;
  };
  edges.addBlock();
  if (!block.terminator) {
    whole = false;
    return;
  }
  forEachTarget(owner, *block.terminator, [&](Id label, unsigned) {
    if (BlockIndex target = resolve(label); target != kNoBlock)
      edges.addSuccessor(target);
  });
  if (!block.mergeInst)
    return;
  block.merge = resolve((*block.mergeInst)[1]);
  if (block.isHeader() && block.mergeInst->opcode() == Op::OpLoopMerge)
    block.continueTarget = resolve((*block.mergeInst)[2]);
}

const Graph &Function::predecessors() const {
  if (!reversed)
    reversed = edges.reversed();
  return *reversed;
}

const DominatorTree &Function::dominators() const {
  if (!tree)
    tree.emplace(edges, predecessors());
  return *tree;
}

} // namespace spvflow::cfg
