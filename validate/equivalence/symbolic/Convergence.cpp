//===- Convergence.cpp - Which invocations run together -------------------===//

#include "validate/equivalence/symbolic/Convergence.h"

#include "cfg/Dominators.h"

#include "llvm/ADT/Sequence.h"

using llvm::BitVector;

namespace spvflow::equivalence {
namespace {

class ScopeFinder {
public:
  explicit ScopeFinder(const Program &program)
      : blocks(program.blocks), size(blocks.size()), parents(size, kNoBlock) {
    findParents();
    findPostDominators();
  }

  ConvergenceScope loopAt(BlockIndex header) const;
  ConvergenceScope branchAt(BlockIndex block) const;

private:
  void findParents();
  void findPostDominators();
  /// The innermost construct around the branch that ends `block`.
  BlockIndex constructOf(BlockIndex block) const {
    return blocks[block].isConstruct ? block : parents[block];
  }
  /// Whether `construct` or one around it reconverges at `target`.
  bool reconverges(BlockIndex construct, BlockIndex target) const;
  BlockIndex joinOf(BlockIndex block) const;

  llvm::ArrayRef<Block> blocks;
  BlockIndex size;
  /// The header of the innermost construct around each block.
  std::vector<BlockIndex> parents;
  /// Has one more node, `size`, for leaving the innermost construct.
  std::optional<cfg::DominatorTree> postDominators;
};

void ScopeFinder::findParents() {
  for (BlockIndex block : llvm::seq(size))
    for (BlockIndex successor : blocks[block].successors) {
      if (successor <= block)
        continue;
      parents[successor] = constructOf(block);
      for (BlockIndex outer = constructOf(block); outer != kNoBlock;
           outer = parents[outer])
        if (blocks[outer].merge == successor)
          parents[successor] = parents[outer];
        else if (blocks[outer].continueTarget == successor)
          parents[successor] = outer;
    }
}

bool ScopeFinder::reconverges(BlockIndex construct, BlockIndex target) const {
  for (; construct != kNoBlock; construct = parents[construct])
    if (target == blocks[construct].merge || target == construct ||
        target == blocks[construct].continueTarget)
      return true;
  return false;
}

/// Seen from outside, a construct is one step to its merge block.
void ScopeFinder::findPostDominators() {
  cfg::Graph graph;
  for (auto [index, block] : llvm::enumerate(blocks)) {
    graph.addBlock();
    llvm::ArrayRef<BlockIndex> next = block.successors;
    if (block.isConstruct)
      next = block.merge;
    for (BlockIndex successor : next)
      graph.addSuccessor(successor == kNoBlock ||
                                 reconverges(parents[index], successor)
                             ? size
                             : successor);
    if (next.empty() && block.end->opcode() != spv::Op::OpUnreachable)
      graph.addSuccessor(size);
  }
  graph.addBlock();
  postDominators.emplace(graph.reversed(), graph, size);
}

/// Where the branch reconverges, if that is before its construct does.
BlockIndex ScopeFinder::joinOf(BlockIndex block) const {
  if (blocks[block].isConstruct && !blocks[block].isLoopConstruct)
    return kNoBlock;
  BlockIndex join = kNoBlock;
  for (BlockIndex successor : blocks[block].successors) {
    if (reconverges(constructOf(block), successor))
      return kNoBlock;
    if (!postDominators->isReachable(successor))
      continue;
    if (join == kNoBlock)
      join = successor;
    while (!postDominators->dominates(join, successor))
      join = postDominators->immediateDominator(join);
  }
  return join;
}

ConvergenceScope ScopeFinder::loopAt(BlockIndex header) const {
  BitVector members(size);
  members.set(header);
  for (BlockIndex block : llvm::seq(header + 1, size))
    if (parents[block] != kNoBlock && members[parents[block]])
      members.set(block);
  return {header, /*isLoop=*/true, members, members};
}

ConvergenceScope ScopeFinder::branchAt(BlockIndex block) const {
  ConvergenceScope scope{block, /*isLoop=*/false, BitVector(size),
                         BitVector(size)};
  BlockIndex join = joinOf(block);
  auto targets = blocks[block].successors;
  llvm::sort(targets);
  targets.erase(llvm::unique(targets), targets.end());
  for (BlockIndex target : targets) {
    BitVector reached(size);
    llvm::SmallVector<BlockIndex> work{target};
    while (!work.empty()) {
      BlockIndex next = work.pop_back_val();
      if (next == join || reached[next] ||
          reconverges(constructOf(block), next))
        continue;
      reached.set(next);
      llvm::append_range(work, blocks[next].successors);
    }
    BitVector again = reached;
    scope.dependents |= again &= scope.members;
    scope.members |= reached;
  }
  if (scope.members[block] && targets.size() > 1)
    scope.dependents = scope.members;
  return scope;
}

} // namespace

std::vector<ConvergenceScope>
findConvergenceScopes(const Program &program, const BitVector &observers) {
  std::vector<ConvergenceScope> scopes;
  if (observers.none())
    return scopes;
  ScopeFinder finder(program);
  auto add = [&](ConvergenceScope scope) {
    if (scope.dependents.anyCommon(observers))
      scopes.push_back(std::move(scope));
  };
  for (auto [index, block] : llvm::enumerate(program.blocks)) {
    if (block.isLoopConstruct && block.isLoopHeader())
      add(finder.loopAt(index));
    if (block.successors.size() > 1)
      add(finder.branchAt(index));
  }
  return scopes;
}

} // namespace spvflow::equivalence
