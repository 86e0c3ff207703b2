//===- ChooseMerges.cpp - Where breaks lead -------------------------------===//
//
// Any choice gives right code. These choices spare selectors, by making the
// joins that an edge reaches from deeply nested code the targets of SPIR-V's
// three far exits: a loop's merge, its continue target, and a switch's merge.
//
//===----------------------------------------------------------------------===//

#include "cfg/convergence/Reconvergence.h"
#include "cfg/transforms/structurize/Outline.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
/// By block, the header of the innermost construct of the source that holds it.
/// No block may be taken out of one.
std::vector<BlockIndex> findRegions(Work &work, const Outline &outline) {
  std::vector<BlockIndex> regions(work.function.size(), kNoBlock);
  for (BlockIndex block : outline.order().drop_front()) {
    BlockIndex parent = outline.parent(block);
    bool isInside = work.facts(parent).isDeclared &&
                    work.function[parent].merge.block != block;
    regions[block] = isInside ? parent : regions[parent];
  }
  return regions;
}

/// The exits of one cycle.
struct CycleExits {
  /// Blocks off the cycle whose parent is on it, in topological order.
  SmallVector<BlockIndex, 2> paths;
  /// Whether the cycle also branches straight to a block that it does not
  /// dominate.
  bool hasFarEdge = false;
};

DenseMap<BlockIndex, CycleExits> findCycleExits(Work &work,
                                                const Outline &outline) {
  DenseMap<BlockIndex, CycleExits> exits;
  std::vector<BlockIndex> regions = findRegions(work, outline);
  auto forEachCycleLeft = [&](BlockIndex from, BlockIndex to, auto visit) {
    BlockIndex kept = outline.cycleOf(to);
    for (BlockIndex cycle = outline.cycleOf(from); cycle != kNoBlock;
         cycle = outline.cycleAround(cycle)) {
      while (kept != kNoBlock && outline.depth(kept) > outline.depth(cycle))
        kept = outline.cycleAround(kept);
      if (kept == cycle)
        return;
      visit(cycle);
    }
  };
  for (BlockIndex block : outline.order()) {
    if (block != 0)
      forEachCycleLeft(outline.parent(block), block, [&](BlockIndex cycle) {
        if (regions[block] == regions[cycle])
          exits[cycle].paths.push_back(block);
      });
    for (const FlatEdge &edge : work.function[block].branch.edges)
      forEachCycleLeft(block, edge.target, [&](BlockIndex cycle) {
        exits[cycle].hasFarEdge |= !outline.dominates(cycle, edge.target);
      });
  }
  return exits;
}

/// The path that is to follow the loop; the others stay inside it, as breaks
/// do.
BlockIndex choosePath(const Outline &outline, BlockIndex header,
                      const CycleExits &exits) {
  // A longer path could nest the loops on it too deeply.
  constexpr size_t kMaxKeptInside = 600;
  SmallVector<BlockIndex> leadingOn;
  copy_if(exits.paths, std::back_inserter(leadingOn), [&](BlockIndex path) {
    return !outline.exits(path).empty() &&
           outline.exits(path)[0].depth < outline.depth(header);
  });
  if (leadingOn.size() == 1 && !exits.hasFarEdge)
    return leadingOn[0];
  BlockIndex largest =
      *max_element(exits.paths, [&](BlockIndex a, BlockIndex b) {
        return outline.subtree(a).size() < outline.subtree(b).size();
      });
  if (outline.subtree(largest).size() > kMaxKeptInside)
    return largest;
  // Where all lead on to one block, an empty merge before that serves them all.
  if (outline.exits(header).size() == 1)
    return kNoBlock;
  for (BlockIndex path : reverse(exits.paths))
    if (outline.isFollower(path))
      return path;
  return largest;
}

/// The path at which the source's invocations reconverge after the loop, if
/// there is one. They run all other paths in the iteration that they leave in.
BlockIndex findReconvergencePath(const Reconvergence &source, BlockIndex header,
                                 const CycleExits &exits) {
  const BlockIndex *found = find_if(exits.paths, [&](BlockIndex path) {
    return source.waitsAt(path, header);
  });
  return found == exits.paths.end() ? kNoBlock : *found;
}

void chooseLoopMerges(Work &work) {
  const Outline outline(work.function);
  std::optional<Reconvergence> source;
  if (work.goal == Goal::SourceReconvergence)
    source.emplace(work.function);
  DenseMap<BlockIndex, CycleExits> all = findCycleExits(work, outline);
  std::vector<bool> isTaken(work.function.size());
  for (BlockIndex block : outline.order()) {
    auto found = all.find(block);
    if (found == all.end() || work.facts(block).isDeclared)
      continue;
    CycleExits &exits = found->second;
    exits.hasFarEdge |=
        any_of(exits.paths, [&](BlockIndex path) { return isTaken[path]; });
    erase_if(exits.paths, [&](BlockIndex path) { return isTaken[path]; });
    if (exits.paths.empty())
      continue;
    BlockIndex merge = source ? findReconvergencePath(*source, block, exits)
                              : choosePath(outline, block, exits);
    if (merge != kNoBlock)
      isTaken[work.function[block].merge.block = merge] = true;
  }
}

/// By block: whether an edge to it has to get past another join.
std::vector<bool> findFarJoins(const FlatFunction &function,
                               const Outline &outline) {
  std::vector<bool> isFar(function.size());
  for (BlockIndex block : outline.order()) {
    SmallVector<BlockIndex> followers;
    copy_if(outline.children(block), std::back_inserter(followers),
            [&](BlockIndex child) { return outline.isFollower(child); });
    if (followers.empty())
      continue;
    auto passes = [&](BlockIndex target) {
      isFar[target] = isFar[target] || target != followers[0];
    };
    for (const FlatEdge &edge : function[block].branch.edges)
      if (outline.isFollower(edge.target))
        passes(edge.target);
    for (BlockIndex child : outline.children(block))
      if (child != followers.back() && !outline.isFollower(child))
        for (const Outline::Exit &exit : outline.exits(child))
          passes(exit.target);
  }
  return isFar;
}

/// The highest far join from which every path leads to the loop's one back
/// edge.
BlockIndex chooseContinue(const FlatFunction &function, const Outline &outline,
                          BlockIndex header, BlockIndex latch,
                          const std::vector<bool> &isFar) {
  if (outline.cycleOf(latch) != header || !outline.children(latch).empty() ||
      function[latch].branch.kind == BranchKind::Switch ||
      any_of(function[latch].branch.edges, [&](const FlatEdge &edge) {
        return edge.target != header && outline.isOnCycle(header, edge.target);
      }))
    return kNoBlock;
  BlockIndex best =
      isFar[latch] && !outline.isProposed(latch) ? latch : kNoBlock;
  for (BlockIndex below = latch, top; (top = outline.parent(below)) != header;
       below = top) {
    auto staysInside = [&](BlockIndex child) {
      ArrayRef<Outline::Exit> exits = outline.exits(child);
      return child == below ||
             (outline.isSubtreeOnCycle(header, child) &&
              (exits.empty() || exits[0].depth >= outline.depth(top)));
    };
    if (!outline.isOnCycle(header, top) ||
        !all_of(outline.children(top), staysInside) ||
        any_of(function[top].branch.edges, [&](const FlatEdge &edge) {
          return !outline.dominates(top, edge.target);
        }))
      break;
    if (isFar[top] && !outline.isProposed(top))
      best = top;
  }
  return best;
}

void chooseContinues(Work &work, const Outline &outline,
                     std::vector<bool> &isFar) {
  FlatFunction &function = work.function;
  const auto incoming = function.incomingEdges();
  for (BlockIndex header : outline.order()) {
    if (!work.facts(header).isLoop || work.facts(header).isDeclared)
      continue;
    SmallVector<EdgeRef, 2> backEdges(incoming[header]);
    erase_if(backEdges, [&](EdgeRef edge) {
      return !outline.dominates(header, edge.source);
    });
    BlockIndex target = kNoBlock;
    if (backEdges.front().source == backEdges.back().source)
      target = chooseContinue(function, outline, header,
                              backEdges.front().source, isFar);
    if (target != kNoBlock)
      isFar[function[header].merge.continueTarget = target] = false;
  }
  // Only now, since the outline knows no new blocks.
  for (BlockIndex header : outline.order()) {
    if (!work.facts(header).isLoop || function[header].merge.isLoop())
      continue;
    BlockIndex latch = function.addForwarder(header, work.module);
    function[header].merge.continueTarget = latch;
    for (EdgeRef edge : incoming[header])
      if (outline.dominates(header, edge.source))
        function[edge].target = latch;
  }
}

/// A switch that nothing follows takes the first far join below it.
void chooseSwitchMerges(Work &work, const Outline &outline,
                        const std::vector<bool> &isFar) {
  FlatFunction &function = work.function;
  // By block, the switch that a break from its children would leave.
  std::vector<BlockIndex> breakable(function.size(), kNoBlock);
  std::vector<bool> isContinue(function.size());
  for (BlockIndex block : outline.order()) {
    if (function[block].merge.isLoop())
      isContinue[function[block].merge.continueTarget] = true;
    BlockIndex around = kNoBlock;
    if (BlockIndex parent = outline.parent(block);
        parent != kNoBlock && !isContinue[block]) {
      const FlatMerge &merge = function[parent].merge;
      bool isInside = (merge.isLoop() || work.facts(parent).isDeclared) &&
                      merge.block != block;
      around = isInside ? kNoBlock : breakable[parent];
    }
    if (around != kNoBlock && isFar[block] && !outline.isProposed(block) &&
        !function[around].merge.isDeclared()) {
      function[around].merge.block = block;
      around = kNoBlock;
    }
    bool isFree = function[block].branch.kind == BranchKind::Switch &&
                  none_of(outline.children(block), [&](BlockIndex child) {
                    return outline.isFollower(child);
                  });
    breakable[block] = isFree ? block : around;
  }
}
} // namespace

void chooseMerges(Work &work) {
  chooseLoopMerges(work);
  const Outline outline(work.function);
  std::vector<bool> isFar = findFarJoins(work.function, outline);
  chooseContinues(work, outline, isFar);
  chooseSwitchMerges(work, outline, isFar);
}

} // namespace spvflow::cfg
