//===- Shaders.cpp - The structure that a shader must declare -------------===//

#include "cfg/rules/Rules.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace spvflow::cfg::rules {
namespace {
void checkBackEdges(const Function &function, const Structure &structure,
                    Report &report) {
  for (BlockIndex to = 0; to < function.size(); ++to) {
    if (function[to].isLoopHeader())
      continue;
    BlockIndex last = kNoBlock;
    for (BlockIndex from : function.predecessors().successors(to))
      if (structure.isBackEdge(from, to) && std::exchange(last, from) != from)
        report
            .error(Rule::BackEdgeTarget, *function[from].terminator,
                   {"{} branches back to {}, which has no OpLoopMerge; a "
                    "shader must declare its loops",
                    {function[from], function[to]}})
            .onEdgeTo(function[to])
            .note(function[to].label(), "the cycle starts here");
  }
}

void markDeclaredTargets(const Block &block, llvm::BitVector &marks) {
  if (block.isHeader())
    marks.set(block.merge);
  if (block.isLoopHeader())
    marks.set(block.continueTarget);
}

/// The specification excuses a branch to a declared target. spirv-val excuses
/// one to any target that it has met, so those are only warnings.
void checkSelections(const Function &function, const Structure &structure,
                     Report &report) {
  llvm::BitVector declared(function.size()), met(function.size());
  for (const Block &block : function.blocks())
    markDeclaredTargets(block, declared);
  for (BlockIndex index : structure.order()) {
    const Block &block = function[index];
    if (!structure.dominators().isReachable(index))
      continue;
    markDeclaredTargets(block, met);
    llvm::ArrayRef<BlockIndex> targets = function.graph().successors(index);
    if (block.endsIn(Op::OpBranch))
      continue;
    if (block.endsIn(Op::OpSwitch) && !block.isHeader())
      report.error(Rule::SwitchNeedsMerge, *block.terminator,
                   "a switch in a shader needs an OpSelectionMerge");
    if (block.endsIn(Op::OpBranchConditional) && targets[0] != targets[1] &&
        (!block.isHeader() || block.isLoopHeader())) {
      bool isNew = !met[targets[0]] && !met[targets[1]];
      if (isNew || (!declared[targets[0]] && !declared[targets[1]]))
        report.add(isNew ? Severity::Error : Severity::Warning,
                   Rule::SelectionNeedsMerge, *block.terminator,
                   {"the choice between {} and {} needs an OpSelectionMerge{}, "
                    "since neither is a merge or continue target around it",
                    {function[targets[0]], function[targets[1]],
                     block.isLoopHeader() ? " in a block after the loop header"
                                          : ""}});
    }
    for (BlockIndex target : targets)
      met.set(target);
  }
}

void checkDepth(const Function &function, const Structure &structure,
                Report &report) {
  for (const Structure::Construct &construct : structure.constructs())
    if (construct.depth == binary::kMaxNestingDepth + 1 &&
        construct.entry == construct.header)
      report.error(Rule::NestingDepth, *function[construct.header].mergeInst,
                   {"constructs nest deeper than SPIR-V's limit of {}",
                    {llvm::utostr(binary::kMaxNestingDepth)}});
}
} // namespace

void checkCompulsoryStructure(const Function &function,
                              const Structure &structure, Report &report) {
  checkBackEdges(function, structure, report);
  checkSelections(function, structure, report);
  checkDepth(function, structure, report);
}

} // namespace spvflow::cfg::rules
