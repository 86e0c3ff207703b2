//===- KeepMerges.cpp - Selections that make no choice --------------------===//

#include "cfg/transforms/KeepMerges.h"

namespace spvflow::cfg {

/// Whether unconditional branches and whole constructs lead from the header to
/// the merge.
static bool isStraightLine(const FlatFunction &function,
                           SingleTargetSelection selection) {
  if (function[selection.header].branch.kind != BranchKind::Plain)
    return false;
  BlockIndex block = function[selection.header].branch.edges[0].target;
  // The bound ends the walk in a cycle.
  for (uint32_t left = function.size(); left && block != selection.merge;
       --left) {
    if (function[block].merge.isDeclared())
      block = function[block].merge.block;
    else if (function[block].branch.kind == BranchKind::Plain)
      block = function[block].branch.edges[0].target;
    else
      return false;
  }
  return block == selection.merge;
}

bool keepMerges(FlatFunction &function, FlatModuleWithIntegers &module,
                llvm::ArrayRef<SingleTargetSelection> selections) {
  bool changed = false;
  for (auto [header, merge] : selections) {
    if (function[header].branch.edges[0].target == merge ||
        isStraightLine(function, {header, merge}))
      continue;
    changed = true;
    // A switch cannot end a loop header.
    if (function[header].merge.isLoop())
      header = function.splitBeforeBranch(header);
    FlatMerge declared = std::exchange(function[header].merge, {});
    if (!declared.isDeclared())
      declared.block = merge;
    if (!declared.isDeclared()) {
      declared.block = function.addBlock(header);
      function[declared.block].isDead = true;
      function.setUnreachable(declared.block);
    }
    function.splitBeforeBranch(header);
    function[header].merge = declared;
    function[header].branch.kind = BranchKind::Switch;
    function[header].branch.condition = module.integer(0);
  }
  return changed;
}

} // namespace spvflow::cfg
