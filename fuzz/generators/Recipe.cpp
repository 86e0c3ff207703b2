//===- Recipe.cpp - A test program, before it is written ------------------===//

#include "fuzz/generators/Recipe.h"

#include "llvm/ADT/STLExtras.h"

#include <bitset>

using namespace llvm;

namespace spvflow::fuzz {

unsigned bitsOf(Type type) {
  switch (type) {
  case Type::I8:
  case Type::SI8:
    return 8;
  case Type::I16:
  case Type::SI16:
    return 16;
  case Type::I64:
    return 64;
  default:
    return 32;
  }
}

int64_t literalOf(Type selector, int8_t key) {
  constexpr int64_t kBothWords = 0x1'0000'0003;
  return key * (selector == Type::I64 ? kBothWords : 1);
}

bool Recipe::uses(Type type) const {
  return any_of(nodes, [&](const Node &node) {
    return node.selector == type || is_contained(node.parameters, type);
  });
}

bool Recipe::hasBallots() const {
  return any_of(nodes, [](const Node &node) { return node.hasBallot; });
}

std::vector<bool> Recipe::mergeNodes() const {
  std::vector<bool> isMerge(nodes.size());
  for (const Node &node : nodes)
    if (node.opens != Construct::None)
      isMerge[node.merge] = true;
  return isMerge;
}

cfg::Graph graphOf(const Recipe &recipe, bool withMerges) {
  cfg::Graph graph;
  for (auto [index, node] : enumerate(recipe.nodes)) {
    graph.addBlock();
    if (withMerges && node.scope != kNoNode) {
      const Node &opener = recipe.nodes[node.scope];
      if (opener.opens == Construct::Loop && opener.edges[0].target == index)
        graph.addSuccessor(opener.latch);
    }
    if (withMerges && node.opens != Construct::None)
      graph.addSuccessor(node.merge);
    for (const Edge &edge : node.edges)
      graph.addSuccessor(edge.target);
  }
  return graph;
}

cfg::DominatorTree visibilityOf(const Recipe &recipe) {
  // No value leaves an MLIR region, and the edges to merges see to that.
  return cfg::DominatorTree(graphOf(recipe, !recipe.isBinary));
}

static void repairTerminator(Node &node) {
  if (node.edges.empty())
    node.selector.reset();
  else if (node.edges.size() > 2 && !node.selector)
    node.selector = Type::I32;
  node.traps &= node.edges.empty();
  node.isSilent &= node.edges.size() < 2 && !node.selector;
  std::bitset<256> isTaken;
  for (Edge &edge : node.edges) {
    while (isTaken[uint8_t(edge.key)])
      ++edge.key;
    isTaken[uint8_t(edge.key)] = true;
  }
}

void repair(Recipe &recipe) {
  cfg::DominatorTree visibility = visibilityOf(recipe);
  uint32_t fresh = 0;
  for (auto [index, node] : enumerate(recipe.nodes)) {
    auto check = [&, at = NodeIndex(index)](Operand &operand) {
      if (!operand.isConstant() &&
          (operand.parameter >= recipe.nodes[operand.node].parameters.size() ||
           (operand.node != at && !visibility.dominates(operand.node, at))))
        operand = {operand.number};
    };
    repairTerminator(node);
    check(node.mark);
    for (Edge &edge : node.edges) {
      size_t count = recipe.nodes[edge.target].parameters.size();
      while (edge.operands.size() < count)
        edge.operands.push_back({++fresh});
      edge.operands.truncate(count);
      for_each(edge.operands, check);
      if (recipe.isBinary)
        edge.operands = find_if(node.edges, [&](const Edge &first) {
                          return first.target == edge.target;
                        })->operands;
    }
  }
  recipe.hasVariablePointers = recipe.isShader() &&
                               recipe.uses(Type::Pointer) &&
                               (recipe.hasVariablePointers || recipe.isBinary);
}

void dissolve(Recipe &recipe, NodeIndex opener) {
  Node &node = recipe.nodes[opener];
  node.opens = Construct::None;
  node.merge = node.latch = kNoNode;
  for (Node &inner : recipe.nodes)
    if (inner.scope == opener)
      inner.scope = node.scope;
}

void eraseNodes(Recipe &recipe, function_ref<bool(NodeIndex)> isDoomed) {
  std::vector<NodeIndex> renamed(recipe.nodes.size());
  NodeIndex count = 0;
  for (auto [index, name] : enumerate(renamed))
    name = index != 0 && isDoomed(index) ? kNoNode : count++;
  auto isGone = [&](NodeIndex node) {
    return node != kNoNode && renamed[node] == kNoNode;
  };
  for (auto [index, node] : enumerate(recipe.nodes)) {
    erase_if(node.edges, [&](const Edge &edge) { return isGone(edge.target); });
    if (node.opens != Construct::None &&
        (isGone(index) || isGone(node.merge) || isGone(node.latch) ||
         node.edges.empty()))
      dissolve(recipe, index);
  }

  auto rename = [&](NodeIndex &node) {
    node = node == kNoNode ? kNoNode : renamed[node];
  };
  std::vector<Node> kept;
  for (auto [index, node] : enumerate(recipe.nodes)) {
    if (isGone(index))
      continue;
    for (NodeIndex *name :
         {&node.scope, &node.merge, &node.latch, &node.mark.node})
      rename(*name);
    for (Edge &edge : node.edges) {
      rename(edge.target);
      for (Operand &operand : edge.operands)
        rename(operand.node);
    }
    kept.push_back(std::move(node));
  }
  recipe.nodes = std::move(kept);
}

bool isBuildable(const Recipe &recipe) {
  std::vector<bool> isMerge = recipe.mergeNodes();
  for (auto [index, node] : enumerate(recipe.nodes)) {
    auto isBlockIn = [&](NodeIndex scope, NodeIndex target) {
      return recipe.nodes[target].scope == scope && !isMerge[target];
    };
    NodeIndex scope = node.opens == Construct::None ? node.scope : index;
    for (const Edge &edge : node.edges) {
      bool leaves =
          scope != kNoNode && edge.target == recipe.nodes[scope].merge;
      if (edge.target == 0 ||
          (!recipe.isBinary && !leaves && !isBlockIn(scope, edge.target)))
        return false;
    }
    if (node.opens == Construct::Loop &&
        (node.edges.size() != 1 || node.selector ||
         !isBlockIn(index, node.edges[0].target) ||
         !isBlockIn(index, node.latch) ||
         (!recipe.isBinary && node.latch == node.edges[0].target)))
      return false;
    if (node.opens == Construct::Selection && node.edges.empty())
      return false;
  }
  return recipe.nodes[0].parameters.empty();
}

} // namespace spvflow::fuzz
