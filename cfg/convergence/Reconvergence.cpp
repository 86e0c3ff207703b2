//===- Reconvergence.cpp - Where invocations meet again -------------------===//
//
// Post-dominators are computed for all constructs at once, on a graph with one
// exit. An edge that leaves a construct becomes an edge to that exit, and an
// edge from the construct's header to the target. A loop header is two
// vertices: one stands for the whole loop, and one for its own branch within
// the loop.
//
//===----------------------------------------------------------------------===//

#include "cfg/convergence/Reconvergence.h"

#include "cfg/FlatFunction.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
/// A position in the construct tree.
struct Position {
  /// The header of the innermost construct; kNoBlock for the function.
  BlockIndex header = kNoBlock;
  /// Where that construct next reconverges; kNoBlock until the block is found.
  BlockIndex join = kNoBlock;
};

class ConstructGraph {
public:
  ConstructGraph(const Graph &branches, ArrayRef<BlockRole> roles);

  /// By vertex, its immediate post-dominator; kNoBlock if that is not a block.
  std::vector<BlockIndex> postDominators() const;
  /// The vertex that has the block's own branch; kNoBlock for a selection.
  BlockIndex branchVertex(BlockIndex block) const {
    if (roles[block].kind == BlockRole::SelectionHeader)
      return kNoBlock;
    return roles[block].kind == BlockRole::LoopHeader ? size + block : block;
  }

  /// By block, where it stands, and where its edges start.
  std::vector<Position> around, inside;
  /// Whether headers dominate their merges and continue targets, and constructs
  /// are entered only by headers and left only for those blocks.
  bool isNested = true;

private:
  void enter(BlockIndex block);
  void addEdge(BlockIndex source, BlockIndex target);

  ArrayRef<BlockRole> roles;
  BlockIndex size, exit;
  std::vector<SmallVector<BlockIndex, 2>> successors;
  std::vector<bool> isNamed;
  DenseSet<std::pair<BlockIndex, BlockIndex>> constructExits;
};

/// Sets `inside` for the block, and places the blocks that its merge names.
void ConstructGraph::enter(BlockIndex block) {
  const BlockRole &role = roles[block];
  inside[block] = around[block];
  if (role.kind == BlockRole::Plain)
    return;
  inside[block].header = block;
  for (auto [named, position] : {std::pair(role.merge, &around[block]),
                                 {role.continueTarget, &inside[block]}}) {
    if (named == kNoBlock)
      continue;
    if (around[named].join == kNoBlock)
      around[named] = *position;
    else if (named != block)
      isNested = false;
    isNamed[named] = true;
    inside[block].join = named;
  }
}

void ConstructGraph::addEdge(BlockIndex source, BlockIndex target) {
  BlockIndex vertex = branchVertex(source);
  for (BlockIndex header = inside[source].header;
       header != around[target].header; header = around[header].header) {
    if (vertex != kNoBlock)
      successors[vertex].push_back(exit);
    if (header == target)
      return;
    isNested &= header != kNoBlock &&
                (isNamed[target] || around[header].header == target);
    if (header == kNoBlock || !constructExits.insert({header, target}).second)
      return;
    vertex = header;
  }
  if (vertex != kNoBlock)
    successors[vertex].push_back(target);
}

ConstructGraph::ConstructGraph(const Graph &branches, ArrayRef<BlockRole> roles)
    : around(roles.size()), inside(roles.size()), roles(roles),
      size(roles.size()), exit(2 * size), successors(exit), isNamed(size) {
  around[0].join = size;
  const std::vector<BlockIndex> postOrder = branches.postOrder();
  const DominatorTree dominators(branches);
  for (BlockIndex block : reverse(postOrder)) {
    for (BlockIndex named : {roles[block].merge, roles[block].continueTarget})
      isNested &= named == kNoBlock || !dominators.isReachable(named) ||
                  dominators.dominates(block, named);
    enter(block);
    for (BlockIndex target : branches.successors(block)) {
      if (around[target].join == kNoBlock)
        around[target] = inside[block];
      addEdge(block, target);
    }
    if (branches.successors(block).empty() && !roles[block].isDeadEnd &&
        branchVertex(block) != kNoBlock)
      successors[branchVertex(block)].push_back(exit);
  }
}

/// Paths to dead ends are ignored where there is a path to the exit. The other
/// vertices get a second round, in which dead ends lead to the exit.
std::vector<BlockIndex> ConstructGraph::postDominators() const {
  std::vector<BlockIndex> result(exit, kNoBlock);
  std::vector<bool> isDone(exit);
  for (bool endsAtDeadEnds : {false, true}) {
    Graph graph;
    for (BlockIndex vertex = 0; vertex < exit; ++vertex) {
      graph.addBlock();
      if (isDone[vertex])
        continue;
      for (BlockIndex target : successors[vertex])
        graph.addSuccessor(target);
      if (endsAtDeadEnds && successors[vertex].empty() && vertex < size)
        graph.addSuccessor(exit);
    }
    graph.addBlock();
    const DominatorTree tree(graph.reversed(), graph, exit);
    for (BlockIndex vertex : tree.preOrder().drop_front()) {
      isDone[vertex] = true;
      if (tree.immediateDominator(vertex) != exit)
        result[vertex] = tree.immediateDominator(vertex);
    }
  }
  return result;
}

bool endsInUnreachable(const FlatFunction &function, const FlatBlock &block) {
  spv::Op last = spv::Op::OpNop;
  for (ArrayRef<uint32_t> rest = function.words(block.body); !rest.empty();
       rest = rest.drop_front(binary::wordCountOf(rest[0])))
    last = binary::opcodeOf(rest[0]);
  return last == spv::Op::OpUnreachable;
}

std::vector<BlockRole> rolesOf(const FlatFunction &function) {
  std::vector<BlockRole> roles;
  roles.reserve(function.size());
  for (const FlatBlock &block : function.blocks) {
    BlockRole &role = roles.emplace_back();
    if (block.merge.isDeclared())
      role = {block.merge.isLoop() ? BlockRole::LoopHeader
                                   : BlockRole::SelectionHeader,
              false, block.merge.block, block.merge.continueTarget};
    role.isDeadEnd =
        block.branch.edges.empty() && endsInUnreachable(function, block);
  }
  return roles;
}
} // namespace

DominatorTree Reconvergence::build(const Graph &branches,
                                   ArrayRef<BlockRole> roles) {
  const ConstructGraph constructs(branches, roles);
  if (!constructs.isNested) {
    isNested = false;
    std::vector<BlockRole> plain;
    for (const BlockRole &role : roles)
      plain.push_back({.isDeadEnd = role.isDeadEnd});
    return build(branches, plain);
  }
  const std::vector<BlockIndex> postDominators = constructs.postDominators();
  auto pointFor = [&](BlockIndex vertex, Position position) -> BlockIndex {
    if (vertex != kNoBlock && postDominators[vertex] != kNoBlock)
      return postDominators[vertex];
    return position.join == kNoBlock ? roles.size() : position.join;
  };
  Graph upward;
  for (BlockIndex block = 0; block < roles.size(); ++block) {
    parents.push_back(pointFor(block, constructs.around[block]));
    branchPoints.push_back(
        pointFor(constructs.branchVertex(block), constructs.inside[block]));
    upward.addBlock();
    upward.addSuccessor(parents.back());
  }
  upward.addBlock();
  return {upward.reversed(), upward, never()};
}

Reconvergence::Reconvergence(const Graph &branches, ArrayRef<BlockRole> roles)
    : tree(build(branches, roles)) {}

Reconvergence::Reconvergence(const FlatFunction &function)
    : Reconvergence(function.graph(), rolesOf(function)) {}

} // namespace spvflow::cfg
