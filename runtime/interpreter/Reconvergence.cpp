//===- Reconvergence.cpp - Finds where lanes that diverge meet again ------===//
//
// A region op declares where its lanes reconverge, as a merge instruction does
// under SPV_KHR_maximal_reconvergence. Any other branch reconverges at its
// immediate post-dominator within its own region. There, a nested region op
// counts as one op that all lanes get through, and a loop op's back edge counts
// as an exit. A dead end (`spirv.Unreachable`, or a region op whose merge is
// never reached) counts as an exit only for blocks that lead to no other.
//
//===----------------------------------------------------------------------===//

#include "cfg/Dominators.h"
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

void findJoins(Function &function) {
  if (llvm::any_of(function.blocks, needsPostDominator))
    findPostDominators(function);
  auto addJoin = [&](uint32_t block) {
    if (block != kNone && function.blocks[block].joinIndex == kNone)
      function.blocks[block].joinIndex = function.joinCount++;
  };
  for (auto [index, block] : llvm::enumerate(function.blocks)) {
    addJoin(block.declaredJoin);
    addJoin(block.postDominator);
    if (block.needsAllLanes)
      addJoin(index);
  }
}

} // namespace spvflow::interpreter
