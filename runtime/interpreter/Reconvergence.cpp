//===- Reconvergence.cpp - Finds where lanes that diverge meet again ------===//
//
// A region op declares where its lanes reconverge, as a merge instruction does
// under SPV_KHR_maximal_reconvergence. Any other branch reconverges at its
// immediate post-dominator within its own region. There, a nested region op
// counts as one op that all lanes get through, and a loop op's back edge counts
// as an exit. A dead end (`spirv.Unreachable`, or a region op whose merge is
// never reached) counts as an exit only for blocks that lead to no other.
//
// Plain blocks with raw merges reconverge as the binary that they stand for.
//
//===----------------------------------------------------------------------===//

#include "cfg/convergence/Reconvergence.h"
#include "cfg/Dominators.h"
#include "dialect/Raw.h"
#include "runtime/interpreter/Code.h"

namespace spvflow::interpreter {

static bool needsPostDominator(const Block &block) {
  return block.edges.size() > 1 && !block.headsSelection && !block.endsRegion;
}

/// The exit is the node after the blocks.
static cfg::DominatorTree postDominatorTree(const Function &function,
                                            bool deadEndsExit) {
  cfg::BlockIndex exit = function.blocks.size();
  cfg::Graph graph;
  for (const Block &block : function.blocks) {
    graph.addBlock();
    bool returns = !block.instructions.empty() &&
                   block.instructions.back().kind == Instruction::Return;
    if (block.afterRegion != kNone)
      graph.addSuccessor(block.afterRegion);
    else if (returns || block.endsRegion ||
             (deadEndsExit && block.edges.empty()))
      graph.addSuccessor(exit);
    else
      for (const Edge &edge : block.edges)
        graph.addSuccessor(edge.target);
  }
  graph.addBlock();
  return {graph.reversed(), graph, exit};
}

static void findPostDominators(Function &function) {
  cfg::DominatorTree live = postDominatorTree(function, false);
  std::optional<cfg::DominatorTree> dead;
  for (auto [index, block] : llvm::enumerate(function.blocks)) {
    if (!needsPostDominator(block))
      continue;
    if (!live.isReachable(index) && !dead)
      dead = postDominatorTree(function, true);
    cfg::BlockIndex join =
        (live.isReachable(index) ? live : *dead).immediateDominator(index);
    if (join < function.blocks.size())
      block.postDominator = join;
  }
}

/// Empty unless the function consists of plain blocks with raw merges.
static std::vector<cfg::BlockRole> readRawMerges(const Function &function) {
  namespace raw = dialect::raw;
  llvm::SmallDenseMap<mlir::Attribute, cfg::BlockIndex> labels;
  llvm::SmallVector<std::pair<cfg::BlockIndex, mlir::Operation *>> merges;
  for (auto [index, block] : llvm::enumerate(function.blocks)) {
    if (block.afterRegion != kNone)
      return {};
    if (block.instructions.empty())
      continue;
    for (mlir::Operation &op : *block.instructions.back().op->getBlock()) {
      if (op.getName().getStringRef() == raw::kLabelOp &&
          op.hasAttr(raw::kLabel))
        labels[op.getAttr(raw::kLabel)] = index;
      else if (op.getName().getStringRef() == raw::kMergeOp)
        merges.emplace_back(index, &op);
    }
  }
  std::vector<cfg::BlockRole> roles(merges.empty() ? 0
                                                   : function.blocks.size());
  for (auto [index, merge] : merges)
    roles[index] = {
        merge->hasAttr(raw::kContinue) ? cfg::BlockRole::LoopHeader
                                       : cfg::BlockRole::SelectionHeader,
        false, labels.lookup_or(merge->getAttr(raw::kLabel), cfg::kNoBlock),
        labels.lookup_or(merge->getAttr(raw::kContinue), cfg::kNoBlock)};
  return roles;
}

/// Returns false if the function has no raw merges, or they do not nest.
static bool followRawMerges(Function &function) {
  static_assert(cfg::kNoBlock == kNone);
  std::vector<cfg::BlockRole> roles = readRawMerges(function);
  if (roles.empty())
    return false;
  cfg::Graph graph;
  for (auto [block, role] : llvm::zip(function.blocks, roles)) {
    graph.addBlock();
    for (const Edge &edge : block.edges)
      graph.addSuccessor(edge.target);
    role.isDeadEnd = block.instructions.empty() ||
                     block.instructions.back().kind == Instruction::Unreachable;
  }
  const cfg::Reconvergence points(graph, roles);
  if (points.ignoresMerges())
    return false;
  for (auto [index, block, role] : llvm::enumerate(function.blocks, roles)) {
    bool isLoop = role.kind == cfg::BlockRole::LoopHeader;
    block.loopMerge = isLoop ? role.merge : kNone;
    block.declaredJoin = isLoop ? role.continueTarget : role.merge;
    if (needsPostDominator(block) &&
        points.afterBranch(index) != points.never())
      block.postDominator = points.afterBranch(index);
  }
  return true;
}

void findJoins(Function &function) {
  if (llvm::any_of(function.blocks, needsPostDominator) &&
      !followRawMerges(function))
    findPostDominators(function);
  auto addJoin = [&](uint32_t block) {
    if (block != kNone && function.blocks[block].joinIndex == kNone)
      function.blocks[block].joinIndex = function.joinCount++;
  };
  for (auto [index, block] : llvm::enumerate(function.blocks)) {
    addJoin(block.loopMerge);
    addJoin(block.declaredJoin);
    addJoin(block.postDominator);
    if (block.needsAllLanes)
      addJoin(index);
  }
}

} // namespace spvflow::interpreter
