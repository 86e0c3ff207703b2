//===- Blocks.cpp - How instructions form blocks, and blocks a function ---===//

#include "cfg/rules/Rules.h"

using spvflow::binary::opcodeName;

namespace spvflow::cfg::rules {
namespace {
bool isVariable(Op opcode) {
  constexpr auto kUntypedVariable = static_cast<Op>(4418);
  return opcode == Op::OpVariable || opcode == kUntypedVariable;
}

bool isMerge(Op opcode) {
  return opcode == Op::OpSelectionMerge || opcode == Op::OpLoopMerge;
}

/// The instructions between OpFunction and the first label.
void checkHead(const Function &function, Report &report) {
  Instructions all = function.instructions();
  if (all.back().opcode() != Op::OpFunctionEnd)
    report.error(Rule::BlockShape, all.front(),
                 {"function {} has no OpFunctionEnd", {all.front().result}});
  for (const Instruction &inst : all.drop_front()) {
    Op opcode = inst.opcode();
    if (opcode == Op::OpLabel || opcode == Op::OpFunctionEnd)
      return;
    if (opcode == Op::OpFunctionParameter || isLineInfo(inst) ||
        isDebugInfo(function.module(), inst))
      continue;
    report.error(Rule::BlockShape, inst,
                 {"{} is in no block: a block opens with OpLabel",
                  {opcodeName(opcode)}});
    return;
  }
}

void checkEnd(const Function &function, const Block &block, Report &report) {
  if (!block.terminator) {
    report.error(Rule::BlockShape, block.instructions.back(),
                 {"block {} ends without a terminator", {block}});
    return;
  }
  for (const Instruction &inst :
       Instructions(block.terminator + 1, block.instructions.end())) {
    if (isLineInfo(inst) || isDebugInfo(function.module(), inst))
      continue;
    report
        .error(Rule::BlockShape, inst,
               {"{} comes after the terminator of {}",
                {opcodeName(inst.opcode()), block}})
        .note(*block.terminator, "the block ends here");
    return;
  }
}

void checkMergePlacement(const Block &block, const Instruction &merge,
                         Report &report) {
  bool isLoop = merge.opcode() == Op::OpLoopMerge;
  if (&merge + 1 == block.terminator &&
      (block.endsIn(Op::OpBranchConditional) ||
       block.endsIn(isLoop ? Op::OpBranch : Op::OpSwitch)))
    return;
  report.error(
      Rule::MergePlacement, merge,
      {"{} must come directly before OpBranchConditional or {}",
       {opcodeName(merge.opcode()), isLoop ? "OpBranch" : "OpSwitch"}});
}

void checkContents(const Function &function, BlockIndex index, Report &report) {
  const Block &block = function[index];
  bool takesVariables = index == 0;
  for (const Instruction &inst : block.instructions.drop_front()) {
    Op opcode = inst.opcode();
    if (isVariable(opcode)) {
      if (!takesVariables)
        report.error(Rule::VariablePlacement, inst,
                     {"variable {} must be among the first instructions of "
                      "the entry block",
                      {inst.result}});
      continue;
    }
    takesVariables = takesVariables &&
                     (isLineInfo(inst) || isDebugInfo(function.module(), inst));
    if (isMerge(opcode))
      checkMergePlacement(block, inst, report);
    else if (opcode == Op::OpFunctionParameter)
      report.error(Rule::BlockShape, inst,
                   "parameters must come before the first block");
  }
}

void checkLabelOperands(const Function &function, const Block &block,
                        Report &report) {
  auto checkLabel = [&](const Instruction &inst, Id label) {
    // An id that nothing defines has a rule of its own.
    const Instruction *definition = function.module().definition(label);
    if (definition && function.blockWithLabel(label) == kNoBlock)
      report
          .error(Rule::LabelOperand, inst,
                 {"{} is not a block of this function", {label}})
          .note(*definition, {"{} is defined here", {label}});
  };
  if (const Instruction *merge = block.mergeInst) {
    checkLabel(*merge, (*merge)[1]);
    if (merge->opcode() == Op::OpLoopMerge)
      checkLabel(*merge, (*merge)[2]);
  }
  if (block.terminator)
    forEachTarget(
        function.module(), *block.terminator,
        [&](Id label, unsigned) { checkLabel(*block.terminator, label); });
}

void checkOrder(const Function &function, BlockIndex index, Report &report) {
  const Block &block = function[index];
  if (llvm::is_contained(function.graph().successors(index), 0U))
    report
        .error(Rule::BranchToEntry, *block.terminator,
               {"{} branches to the entry block {}; put a new entry block in "
                "front",
                {block, function[0]}})
        .onEdgeTo(function[0]);
  if (index == 0)
    return;
  BlockIndex dominator = function.dominators().immediateDominator(index);
  if (dominator != kNoBlock && dominator > index)
    report
        .error(Rule::BlockOrder, block.label(),
               {"block {} comes before its dominator {}",
                {block, function[dominator]}})
        .note(function[dominator].label(), "the dominator is here");
}
} // namespace

bool isDebugInfo(const binary::Module &module, const Instruction &inst) {
  return binary::isExtInst(inst.opcode()) &&
         module.extSet(inst[3]) == binary::ExtSet::DebugInfo;
}

void checkGlobalBlocks(Instructions instructions, Report &report) {
  for (const Instruction &inst : instructions) {
    Op opcode = inst.opcode();
    if (opcode == Op::OpLabel || opcode == Op::OpPhi ||
        opcode == Op::OpFunctionParameter || opcode == Op::OpFunctionEnd ||
        isMerge(opcode) || binary::isTerminator(opcode))
      report.error(Rule::BlockShape, inst,
                   {"{} is outside any function", {opcodeName(opcode)}});
  }
}

void checkBlocks(const Function &function, Report &report) {
  checkHead(function, report);
  for (BlockIndex index = 0; index < function.size(); ++index) {
    checkEnd(function, function[index], report);
    checkContents(function, index, report);
    checkOrder(function, index, report);
    if (!function.isWhole())
      checkLabelOperands(function, function[index], report);
  }
}

} // namespace spvflow::cfg::rules
