//===- LegalizeEdges.cpp - Splits parallel edges --------------------------===//

#include "cfg/transforms/LegalizeEdges.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
/// The indices of one block's edges to one target.
using Group = SmallVector<uint32_t, 2>;

class Legalizer {
public:
  Legalizer(FlatFunction &function, FlatModule &module,
            const ConstructTree *nest, EdgeRules rules)
      : function(function), module(module), nest(nest), rules(rules) {}

  bool run() {
    for (BlockIndex block = 0, end = function.size(); block < end; ++block) {
      const FlatBranch &branch = function[block].branch;
      if (branch.kind == BranchKind::Switch)
        legalizeSwitch(block);
      else if (branch.kind == BranchKind::Conditional &&
               branch.edges[0].target == branch.edges[1].target)
        legalizeConditional(block);
    }
    return changed;
  }

private:
  FlatEdge &edge(BlockIndex block, uint32_t index) {
    return function[EdgeRef{block, index}];
  }
  bool differs(BlockIndex block, const Group &group) {
    return any_of(group, [&](uint32_t index) {
      return edge(block, index).arguments != edge(block, group[0]).arguments;
    });
  }
  void split(BlockIndex block, ArrayRef<uint32_t> group) {
    for (uint32_t index : group)
      function.splitEdge({block, index});
    changed = true;
  }

  BlockIndex choose(BlockIndex block, const Group &group);
  void legalizeConditional(BlockIndex block);
  std::vector<Group> parallelGroups(BlockIndex block);
  bool isFallenInto(BlockIndex target) const {
    return (*nest)[nest->around(target)].isFallenInto;
  }
  void legalizeSwitch(BlockIndex block);

  FlatFunction &function;
  FlatModule &module;
  const ConstructTree *nest;
  EdgeRules rules;
  bool changed = false;
  /// By target: the last block seen to branch to it, and that edge's group.
  std::vector<std::pair<BlockIndex, uint32_t>> lastSeen;
};

/// Makes the group's arguments equal. Returns the block that now has the
/// branch.
BlockIndex Legalizer::choose(BlockIndex block, const Group &group) {
  BlockIndex chooser = block;
  if (function[block].merge.isLoop())
    chooser = function.splitBeforeBranch(block);
  BlockIndex real = function.splitBeforeBranch(chooser);
  const FlatBranch &model = function[real].branch;
  FlatBranch choice{model.kind, model.hasWeights, model.caseWords,
                    model.condition};
  // The group's first edge serves as the default of a choosing switch.
  for (uint32_t index : group)
    choice.edges.push_back({real, edge(real, index).literal});

  BlockIndex target = edge(real, group[0]).target;
  for (auto [position, parameter] : enumerate(function[target].parameters)) {
    if (all_of(group, [&](uint32_t index) {
          return edge(real, index).arguments[position] ==
                 edge(real, group[0]).arguments[position];
        }))
      continue;
    Id chosen = module.newId();
    function[real].parameters.push_back({chosen, parameter.type});
    for (auto [index, option] : zip(group, choice.edges))
      option.arguments.push_back(
          std::exchange(edge(real, index).arguments[position], chosen));
  }
  function[chooser].branch = std::move(choice);
  function[chooser].merge.block = real;
  split(chooser, to_vector(seq<uint32_t>(group.size())));
  return real;
}

void Legalizer::legalizeConditional(BlockIndex block) {
  const Group both{0, 1};
  BlockIndex target = edge(block, 0).target;
  bool isDifferent = differs(block, both);
  bool isLatch = nest && (*nest)[nest->inside(block)].kind ==
                             ConstructTree::Kind::Continue;
  bool isHeader = function[block].merge.isSelection();
  // NVIDIA's driver loses what two such edges bring to a phi with other
  // parents.
  bool upsetsDriver = (rules.isKernel || (nest && !isHeader)) &&
                      !edge(block, 0).arguments.empty();
  if (!isDifferent && !upsetsDriver && !rules.labelsMustDiffer)
    return;
  changed = true;
  if (!nest || (isHeader && function[block].merge.block == target))
    return split(block, both);

  // A branch that heads nothing is legal as long as one target is an exit. A
  // back edge is none, even if the loop header is a merge too.
  if (!isHeader && !isLatch && nest->isMergeOrContinue(target) && isDifferent)
    return split(block, 0);
  if (rules.isKernel && !isLatch)
    return split(block, both);
  if (isDifferent)
    block = choose(block, both);
  if (!isHeader)
    function.setPlainBranch(block, edge(block, 0));
  else if (rules.labelsMustDiffer)
    split(block, both);
}

std::vector<Group> Legalizer::parallelGroups(BlockIndex block) {
  lastSeen.resize(function.size(), {kNoBlock, 0});
  std::vector<Group> groups;
  for (auto [index, each] : enumerate(function[block].branch.edges)) {
    if (each.arguments.empty())
      continue;
    auto &[source, group] = lastSeen[each.target];
    if (std::exchange(source, block) != block) {
      group = groups.size();
      groups.emplace_back();
    }
    groups[group].push_back(index);
  }
  erase_if(groups, [](const Group &group) { return group.size() < 2; });
  return groups;
}

void Legalizer::legalizeSwitch(BlockIndex block) {
  for (const Group &group : parallelGroups(block)) {
    bool isDifferent = differs(block, group);
    if (!isDifferent && !rules.isKernel)
      continue;
    BlockIndex target = edge(block, group[0]).target;
    // No legal structure keeps a Kernel's fall-through clear of a shared phi.
    if (!nest || !function[block].merge.isSelection() ||
        function[block].merge.block == target ||
        (rules.isKernel && isFallenInto(target))) {
      split(block, group);
      continue;
    }
    if (isDifferent)
      block = choose(block, group);
    if (!rules.isKernel)
      continue;
    split(block, group[0]);
    for (uint32_t index : group)
      edge(block, index) = {edge(block, group[0]).target,
                            edge(block, index).literal};
  }
}
} // namespace

bool legalizeEdges(FlatFunction &function, FlatModule &module,
                   const ConstructTree *nest, EdgeRules rules) {
  return Legalizer(function, module, nest, rules).run();
}

} // namespace spvflow::cfg
