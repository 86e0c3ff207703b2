//===- Features.cpp - Which shapes a recipe has ---------------------------===//

#include "fuzz/generators/Features.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spvflow::fuzz {
namespace {

class Survey {
public:
  explicit Survey(const Recipe &recipe);

  Features found;

private:
  void note(Feature feature, bool holds) {
    if (holds)
      found.set(size_t(feature));
  }
  void surveyNode(NodeIndex index);
  void surveyEdge(NodeIndex from, const Edge &edge);
  bool headsLoop(NodeIndex index) const {
    NodeIndex scope = nodes[index].scope;
    return scope != kNoNode && nodes[scope].opens == Construct::Loop &&
           nodes[scope].edges[0].target == index;
  }

  ArrayRef<Node> nodes;
  std::vector<bool> isMerge;
  cfg::Graph graph;
  cfg::DominatorTree dominators;
  /// By node, its place in a post-order.
  std::vector<unsigned> finish;
};

Survey::Survey(const Recipe &recipe)
    : nodes(recipe.nodes), isMerge(recipe.mergeNodes()), graph(graphOf(recipe)),
      dominators(graph), finish(nodes.size()) {
  note(recipe.isShader() ? Feature::Shader : Feature::Kernel, true);
  note(Feature::Binary, recipe.isBinary);
  note(Feature::Version10, recipe.minorVersion == 0);
  note(Feature::Version16, recipe.minorVersion == 6);
  note(Feature::Divergence, recipe.invocations > 1);
  note(Feature::BoolArgument, recipe.uses(Type::Bool));
  note(Feature::VectorArgument, recipe.uses(Type::Vector));
  note(Feature::StructArgument, recipe.uses(Type::Struct));
  note(Feature::PointerArgument, recipe.uses(Type::Pointer));
  std::vector<NodeIndex> live = graph.postOrder();
  note(Feature::DeadBlock, live.size() < nodes.size());
  for (auto [position, node] : enumerate(live))
    finish[node] = position;
  for (NodeIndex node : live)
    surveyNode(node);
}

void Survey::surveyNode(NodeIndex index) {
  const Node &node = nodes[index];
  if (node.scope != kNoNode) {
    bool opens = node.opens != Construct::None;
    note(Feature::NestedRegions, opens);
    note(Feature::RegionInLoopHeader, opens && headsLoop(index));
    note(Feature::RegionInContinue, opens && nodes[node.scope].latch == index);
    note(Feature::EarlyReturn, node.edges.empty() && !node.traps);
  }
  if (node.selector && node.edges.size() > 1) {
    note(Feature::WideLiteral, bitsOf(*node.selector) > 32);
    note(Feature::NarrowLiteral, bitsOf(*node.selector) < 32);
  }
  for (const Edge &edge : node.edges)
    surveyEdge(index, edge);
}

void Survey::surveyEdge(NodeIndex from, const Edge &edge) {
  const Node &node = nodes[from];
  NodeIndex to = edge.target;
  bool goesBack = dominators.dominates(to, from);
  note(Feature::Irreducible, !goesBack && finish[to] > finish[from]);
  for (auto [slot, operand] : enumerate(edge.operands))
    note(Feature::SwappedValues,
         operand.node == to && operand.parameter != slot && !operand.number);

  NodeIndex scope = node.opens == Construct::None ? node.scope : from;
  if (scope != kNoNode && to != nodes[scope].merge) {
    note(Feature::DeepExit, nodes[to].scope != scope);
    note(Feature::FallThrough, scope != from && nodes[scope].selector &&
                                   is_contained(graph.successors(scope), to));
  }
  for (const Edge &earlier : make_range(node.edges.begin(), &edge)) {
    if (earlier.target != to)
      continue;
    note(earlier.operands == edge.operands ? Feature::ParallelEqual
                                           : Feature::ParallelDifferent,
         true);
    note(Feature::ParallelToMerge, isMerge[to]);
    note(Feature::ParallelBackEdges, goesBack);
    note(Feature::ParallelFromLoopHeader, headsLoop(from));
    note(Feature::SharedCase, node.selector.has_value());
  }
}

} // namespace

Features featuresOf(const Recipe &recipe) { return Survey(recipe).found; }

} // namespace spvflow::fuzz
