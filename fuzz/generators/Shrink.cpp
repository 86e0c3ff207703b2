//===- Shrink.cpp - The smallest recipe that still fails ------------------===//
//
// A greedy search, boldest edits first. An edit counts only if it lowers the
// recipe's weight, so the search ends.
//
//===----------------------------------------------------------------------===//

#include "fuzz/generators/Shrink.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spvflow::fuzz {
namespace {

/// Nodes, then edges, then all else.
std::array<size_t, 3> weightOf(const Recipe &recipe) {
  size_t edges = 0, rest = recipe.invocations + recipe.hasVariablePointers;
  for (const Node &node : recipe.nodes) {
    edges += node.edges.size();
    rest += (node.opens != Construct::None) + node.hasHints + node.traps +
            !node.isSilent + node.hasBallot + !node.mark.isConstant();
    if (node.selector)
      rest += 1 + (node.selector != Type::I32);
    for (Type type : node.parameters)
      rest += 1 + (type != Type::I32);
    for (const Edge &edge : node.edges)
      rest += edge.operands.size() +
              count_if(edge.operands,
                       [](const Operand &each) { return !each.isConstant(); });
  }
  return {recipe.nodes.size(), edges, rest};
}

void eraseDeadNodes(Recipe &recipe) {
  cfg::DominatorTree tree(graphOf(recipe, /*withMerges=*/true));
  eraseNodes(recipe, [&](NodeIndex node) { return !tree.isReachable(node); });
}

/// Gives the entry the ending of node `from`, and drops what is then dead.
void startAt(Recipe &recipe, NodeIndex from) {
  if (recipe.nodes[from].opens == Construct::None) {
    Node copy = recipe.nodes[from];
    if (recipe.nodes[0].opens != Construct::None)
      dissolve(recipe, 0);
    recipe.nodes[0].edges = copy.edges;
    recipe.nodes[0].selector = copy.selector;
    recipe.nodes[0].hasHints = copy.hasHints;
  } else {
    NodeIndex merge = recipe.nodes[from].merge;
    for (NodeIndex scope = 0; scope < recipe.nodes.size(); ++scope)
      if (recipe.nodes[scope].opens != Construct::None &&
          (scope == 0 || scope == recipe.nodes[from].scope))
        dissolve(recipe, scope);
    recipe.nodes[0] = std::exchange(recipe.nodes[from], {});
    recipe.nodes[0].parameters.clear();
    recipe.nodes[0].scope = recipe.nodes[merge].scope = kNoNode;
    for (Node &node : recipe.nodes)
      node.scope = node.scope == from ? 0 : node.scope;
  }
}

void dropParameter(Recipe &recipe, NodeIndex at, size_t slot) {
  auto renumber = [&](Operand &operand) {
    if (operand.node == at && operand.parameter == slot)
      operand = {operand.number};
    else if (operand.node == at && operand.parameter > slot)
      --operand.parameter;
  };
  recipe.nodes[at].parameters.erase(&recipe.nodes[at].parameters[slot]);
  for (Node &node : recipe.nodes) {
    renumber(node.mark);
    for (Edge &edge : node.edges) {
      if (edge.target == at)
        edge.operands.erase(&edge.operands[slot]);
      for_each(edge.operands, renumber);
    }
  }
}

class Shrinker {
public:
  Shrinker(Recipe recipe, function_ref<bool(const Recipe &)> stillFails)
      : best(std::move(recipe)), stillFails(stillFails) {}

  Recipe run();

private:
  bool attempt(function_ref<void(Recipe &)> edit);
  /// An edit of the graph, which is first tried without what it cuts off.
  bool attemptCut(function_ref<void(Recipe &)> edit);
  bool shrinkGraphAt(NodeIndex at);
  bool shrinkValuesAt(NodeIndex at);

  Recipe best;
  function_ref<bool(const Recipe &)> stillFails;
};

bool Shrinker::attempt(function_ref<void(Recipe &)> edit) {
  Recipe candidate = best;
  edit(candidate);
  if (!isBuildable(candidate))
    return false;
  repair(candidate);
  if (weightOf(candidate) >= weightOf(best) || !stillFails(candidate))
    return false;
  best = std::move(candidate);
  return true;
}

bool Shrinker::attemptCut(function_ref<void(Recipe &)> edit) {
  return attempt([&](Recipe &recipe) {
    edit(recipe);
    // This dissolves the constructs that are left with no edge.
    eraseNodes(recipe, [](NodeIndex) { return false; });
    eraseDeadNodes(recipe);
  });
}

bool Shrinker::shrinkGraphAt(NodeIndex at) {
  const Node node = best.nodes[at];
  auto isThis = [&](NodeIndex other) { return other == at; };
  if (attemptCut([&](Recipe &r) { r.nodes[at].edges.clear(); }) ||
      (at != 0 && attemptCut([&](Recipe &r) { startAt(r, at); })) ||
      attempt([&](Recipe &r) { eraseNodes(r, isThis); }))
    return true;
  if (node.opens != Construct::None &&
      (attemptCut([&](Recipe &r) {
         dissolve(r, at);
         r.nodes[at].edges = {{node.merge}};
         r.nodes[at].selector.reset();
       }) ||
       attempt([&](Recipe &r) { dissolve(r, at); })))
    return true;
  for (size_t position = 0; position < node.edges.size(); ++position) {
    auto bypass = [&](Recipe &r) {
      for (Node &source : r.nodes)
        for (Edge &edge : source.edges)
          if (edge.target == at)
            edge = {node.edges[position].target, edge.key};
    };
    auto drop = [&](Recipe &r) {
      r.nodes[at].edges.erase(&r.nodes[at].edges[position]);
    };
    if (attemptCut(bypass) || attemptCut(drop) || attempt(drop))
      return true;
  }
  return false;
}

bool Shrinker::shrinkValuesAt(NodeIndex at) {
  auto onNode = [&](function_ref<void(Node &)> edit) {
    return attempt([&](Recipe &recipe) { edit(recipe.nodes[at]); });
  };
  bool changed = false;
  for (size_t slot = best.nodes[at].parameters.size(); slot--;)
    changed |= attempt([&](Recipe &r) { dropParameter(r, at, slot); }) ||
               onNode([&](Node &n) { n.parameters[slot] = Type::I32; });
  changed |= onNode([](Node &n) { n.selector.reset(); });
  changed |= onNode([](Node &n) { n.hasHints = n.traps = false; });
  changed |= onNode([](Node &n) { n.mark = {n.mark.number}; });
  changed |= onNode([](Node &n) { n.isSilent = true; });
  changed |= onNode([](Node &n) { n.hasBallot = false; });
  if (best.nodes[at].selector)
    changed |= onNode([](Node &n) { n.selector = Type::I32; });
  for (size_t edge = 0; edge < best.nodes[at].edges.size(); ++edge)
    for (size_t slot = best.nodes[at].edges[edge].operands.size(); slot--;)
      changed |= onNode([&](Node &n) {
        n.edges[edge].operands[slot] = {uint32_t(100 + 10 * at + edge)};
      });
  return changed;
}

Recipe Shrinker::run() {
  for (bool changed = true; changed;) {
    changed = attemptCut([](Recipe &) {});
    for (NodeIndex at = 0; at < best.nodes.size(); ++at)
      while (at < best.nodes.size() && shrinkGraphAt(at))
        changed = true;
    for (NodeIndex at = 0; at < best.nodes.size(); ++at)
      changed |= shrinkValuesAt(at);
    changed |= attempt([](Recipe &r) { r.hasVariablePointers = false; });
  }
  // Last, since on a device fewer invocations can bring faults of their own.
  attempt([](Recipe &r) { r.invocations = 1; });
  return std::move(best);
}

} // namespace

Recipe shrink(Recipe recipe, function_ref<bool(const Recipe &)> stillFails) {
  return Shrinker(std::move(recipe), stillFails).run();
}

} // namespace spvflow::fuzz
