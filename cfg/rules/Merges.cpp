//===- Merges.cpp - The operands of merge instructions --------------------===//

#include "cfg/rules/Rules.h"

#include "llvm/ADT/bit.h"

using Control = spv::LoopControlMask;

namespace spvflow::cfg::rules {
namespace {
constexpr uint32_t bitOf(Control control) {
  return static_cast<uint32_t>(control);
}

void checkLoopControl(const binary::Module &module, const Instruction &inst,
                      Report &report) {
  if (inst.size() < 4)
    return;
  llvm::SmallVector<binary::Operand, 8> operands;
  if (module.decode(inst.words(), operands)) {
    report.error(Rule::LoopControl, inst,
                 "the operands after the loop control do not match its bits");
    return;
  }
  uint32_t mask = inst[3];
  constexpr std::pair<Control, const char *> kUnrolling[] = {
      {Control::Unroll, "Unroll"},
      {Control::PeelCount, "PeelCount"},
      {Control::PartialCount, "PartialCount"}};
  for (auto [control, name] : kUnrolling)
    if (mask & bitOf(Control::DontUnroll) && mask & bitOf(control))
      report.error(Rule::LoopControl, inst, {"DontUnroll excludes {}", {name}});

  constexpr uint32_t kEarlierOperands = bitOf(Control::DependencyLength) |
                                        bitOf(Control::MinIterations) |
                                        bitOf(Control::MaxIterations);
  if (mask & bitOf(Control::IterationMultiple) &&
      inst[4 + llvm::popcount(mask & kEarlierOperands)] == 0)
    report.error(Rule::LoopControl, inst, "IterationMultiple must be positive");
}
} // namespace

void checkMerges(const Function &function, Report &report) {
  llvm::SmallVector<const Block *> headerOf(function.size());
  for (BlockIndex index = 0; index < function.size(); ++index) {
    const Block &block = function[index];
    if (!block.isHeader())
      continue;
    const Instruction &inst = *block.mergeInst;
    if (const Block *other = std::exchange(headerOf[block.merge], &block))
      report
          .error(Rule::SharedMerge, inst,
                 {"{} is the merge of both {} and {}; give each its own",
                  {function[block.merge], *other, block}})
          .note(*other->mergeInst, "the other header declares it here");
    if (!block.isLoopHeader())
      continue;
    if (block.merge == index || block.merge == block.continueTarget)
      report.error(Rule::LoopMergeTarget, inst,
                   {"the loop's merge {} is also its {}",
                    {function[block.merge],
                     block.merge == index ? "header" : "continue target"}});
    checkLoopControl(function.module(), inst, report);
  }
}

} // namespace spvflow::cfg::rules
