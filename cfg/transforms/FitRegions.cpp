//===- FitRegions.cpp - Shapes a graph for region ops ---------------------===//

#include "cfg/transforms/FitRegions.h"

#include "cfg/FlatValues.h"
#include "cfg/transforms/RemoveIllegalPhis.h"
#include "cfg/transforms/RestoreDominance.h"
#include "cfg/transforms/RouteExits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
/// Gives each loop that lacks them a preheader and a continue block of its own.
/// Returns whether any did.
bool separateLoopHeaders(FlatFunction &function, FlatModule &module,
                         ArrayRef<BlockIndex> order) {
  struct Header {
    uint32_t entries = 0;
    bool needsPreheader = false, hasBackEdge = false;
    BlockIndex preheader = kNoBlock, latch = kNoBlock;
  };
  std::vector<Header> headers(function.size());
  // Edges to a header that has been passed are back edges.
  SmallVector<bool, 64> isPassed(function.size());
  bool hasWork = false;
  for (BlockIndex block : order) {
    const FlatBlock &data = function[block];
    isPassed[block] = true;
    if (data.merge.isLoop())
      hasWork |=
          headers[block].needsPreheader || data.merge.continueTarget == block;
    for (BlockIndex claimed : {data.merge.block, data.merge.continueTarget})
      if (claimed != kNoBlock && claimed != block)
        headers[claimed].needsPreheader = true;
    for (const FlatEdge &edge : data.branch.edges) {
      Header &header = headers[edge.target];
      if (isPassed[edge.target])
        header.hasBackEdge = true;
      else
        header.needsPreheader |=
            ++header.entries > 1 || data.branch.kind != BranchKind::Plain;
    }
  }
  if (!hasWork)
    return false;

  for (BlockIndex block : order) {
    Header &header = headers[block];
    if (function[block].merge.isLoop() && header.needsPreheader)
      header.preheader = function.addForwarder(block, module);
    if (function[block].merge.continueTarget != block)
      continue;
    header.latch = header.hasBackEdge ? function.addForwarder(block, module)
                                      : function.addDeadContinue(block, module);
  }
  isPassed.assign(isPassed.size(), false);
  for (BlockIndex block : order) {
    isPassed[block] = true;
    auto redirect = [&](BlockIndex &target) {
      if (target == kNoBlock)
        return;
      BlockIndex instead =
          isPassed[target] ? headers[target].latch : headers[target].preheader;
      target = instead == kNoBlock ? target : instead;
    };
    redirect(function[block].merge.block);
    redirect(function[block].merge.continueTarget);
    for (FlatEdge &edge : function[block].branch.edges)
      redirect(edge.target);
  }
  return true;
}

/// Adds a branch that is never taken to each dead merge and continue block.
bool keepAlive(FlatFunction &function, FlatModule &module) {
  bool changed = false;
  for (BlockIndex header = 0, end = function.size(); header < end; ++header) {
    const FlatMerge merge = function[header].merge;
    for (BlockIndex dead : {merge.block, merge.continueTarget}) {
      if (dead == kNoBlock || !std::exchange(function[dead].isDead, false))
        continue;
      // A selection's header already has a conditional branch, so the new
      // branch goes into its first arm.
      BlockIndex from =
          merge.isLoop() ? header : function[header].branch.edges[0].target;
      BlockIndex rest = function.splitBeforeBranch(from);
      if (!merge.isLoop())
        function[rest].body = std::exchange(function[from].body, {});
      function.setConditionalBranch(from, module.boolean(true), {rest},
                                    function.undefEdge(dead, module));
      changed = true;
      // The split may have moved a header past the end.
      end = function.size();
    }
  }
  return changed;
}

/// The pointer of the one store that a block makes on its way to `merge`, if it
/// does nothing else; otherwise zero.
Id soleStore(const FlatFunction &function, const FlatModule &module,
             BlockIndex block, BlockIndex merge) {
  const FlatBlock &data = function[block];
  if (data.branch.kind != BranchKind::Plain ||
      data.branch.edges[0].target != merge)
    return 0;
  Id pointer = 0;
  for (ArrayRef<uint32_t> rest = function.words(data.body); !rest.empty();
       rest = rest.drop_front(binary::wordCountOf(rest[0]))) {
    spv::Op opcode = binary::opcodeOf(rest[0]);
    if (opcode == spv::Op::OpStore && !pointer)
      pointer = rest[1];
    else if (opcode != spv::Op::OpLine && opcode != spv::Op::OpNoLine &&
             operandContext(rest, module).extSet != binary::ExtSet::DebugInfo)
      return 0;
  }
  return pointer;
}

/// Adds a block to each if/else with results whose arms just store to one
/// place.
bool keepResults(FlatFunction &function, const FlatModule &module,
                 const ConstructTree &tree) {
  size_t before = function.size();
  for (const ConstructTree::Construct &construct : tree.constructs()) {
    const FlatBlock &header = function[construct.head];
    if (construct.kind != ConstructTree::Kind::Selection ||
        function[header.merge.block].parameters.empty())
      continue;
    BlockIndex first = header.branch.edges[0].target;
    Id pointer = soleStore(function, module, first, header.merge.block);
    if (pointer &&
        pointer == soleStore(function, module, header.branch.edges[1].target,
                             header.merge.block))
      function.splitEdge({first, 0});
  }
  return function.size() != before;
}

/// In a continue construct, a branch with equal targets is a link of the chain.
void straightenContinues(FlatFunction &function, const ConstructTree &tree) {
  for (BlockIndex block : tree.order()) {
    const ConstructTree::Construct &construct = tree[tree.inside(block)];
    if (construct.kind == ConstructTree::Kind::Continue &&
        construct.leadsTo != block &&
        function[block].branch.kind == BranchKind::Conditional)
      function.setPlainBranch(block, function[block].branch.edges[0]);
  }
}
} // namespace

std::variant<ConstructTree, FlatProblem> fitRegions(FlatFunction &function,
                                                    FlatModule &module) {
  bool hasLoops = false, hasDead = false;
  for (const FlatBlock &block : function.blocks) {
    hasLoops |= block.merge.isLoop();
    hasDead |= block.isDead;
  }
  std::vector<BlockIndex> order = structuredOrder(function);
  if (hasLoops && separateLoopHeaders(function, module, order)) {
    hasDead = true;
    order = structuredOrder(function);
  }
  ConstructTree tree(function, ConstructTree::Rules::Declared,
                     std::move(order));
  if (tree.violation())
    return *tree.violation();
  if (const ConstructTree::Construct *deep = tree.findTooDeep())
    return FlatProblem{deep->head,
                       "it nests more deeply than the " +
                           std::to_string(binary::kMaxNestingDepth) +
                           " levels that SPIR-V allows"};
  if (hasLoops)
    straightenContinues(function, tree);
  bool losesDominance = tree.closeDeadEnds(function, module);
  losesDominance |= routeExits(function, module, tree);
  bool changed = keepResults(function, module, tree);
  changed |= hasDead && keepAlive(function, module);
  if (!changed && !losesDominance)
    return tree;

  if (losesDominance) {
    if (tree.hasUndeclaredCycle())
      return FlatProblem{
          0, "this function has both a cycle that no merge declares "
             "and an exit that crosses a selection"};
    restoreDominance(function, module);
    if (std::optional<FlatProblem> problem =
            removeIllegalPhis(function, module))
      return *problem;
  }
  ConstructTree fitted(function, ConstructTree::Rules::Declared);
  if (fitted.violation())
    return *fitted.violation();
  return fitted;
}

} // namespace spvflow::cfg
