//===- Tangles.cpp - Which invocations run a node together ----------------===//
//
// Recipes are small, so post-dominators are found from their definition: take a
// node away, and see whether the exit can still be reached.
//
//===----------------------------------------------------------------------===//

#include "fuzz/generators/Tangles.h"
#include "cfg/Dominators.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spvflow::fuzz {
namespace {
constexpr NodeIndex kExit = kNoNode - 1;

/// The graph of each scope, in which a nested construct is just its opener.
class ScopeGraph {
public:
  explicit ScopeGraph(const Recipe &recipe);

  SmallVector<NodeIndex> postDominatorsOf(NodeIndex node) const;

private:
  bool reachesExit(NodeIndex from, NodeIndex without,
                   bool countsDeadEnds) const;

  std::vector<SmallVector<NodeIndex>> successors;
};

bool isLoopHeader(const Recipe &recipe, NodeIndex node) {
  NodeIndex scope = recipe.nodes[node].scope;
  return scope != kNoNode && recipe.nodes[scope].opens == Construct::Loop &&
         recipe.nodes[scope].edges[0].target == node;
}

/// Whether `node` lies in the construct that `opener` opens, at any depth.
bool isWithin(const Recipe &recipe, NodeIndex node, NodeIndex opener) {
  do
    node = recipe.nodes[node].scope;
  while (node != kNoNode && node != opener);
  return node == opener;
}

ScopeGraph::ScopeGraph(const Recipe &recipe) : successors(recipe.nodes.size()) {
  for (NodeIndex source : graphOf(recipe).postOrder()) {
    const Node &node = recipe.nodes[source];
    if (node.edges.empty() && !node.traps)
      successors[source].push_back(kExit);
    // An edge belongs to its source, and to each construct that it leaves.
    for (const Edge &edge : node.edges) {
      for (NodeIndex from = source;
           from != kNoNode && !isWithin(recipe, edge.target, from);
           from = recipe.nodes[from].scope) {
        bool staysInScope =
            recipe.nodes[edge.target].scope == recipe.nodes[from].scope &&
            !isLoopHeader(recipe, edge.target);
        successors[from].push_back(staysInScope ? edge.target : kExit);
      }
    }
  }
}

bool ScopeGraph::reachesExit(NodeIndex from, NodeIndex without,
                             bool countsDeadEnds) const {
  SmallSetVector<NodeIndex, 16> reached;
  reached.insert(from);
  for (size_t next = 0; next < reached.size(); ++next) {
    NodeIndex node = reached[next];
    if (node == without)
      continue;
    if (node == kExit || (countsDeadEnds && successors[node].empty()))
      return true;
    reached.insert_range(successors[node]);
  }
  return false;
}

SmallVector<NodeIndex> ScopeGraph::postDominatorsOf(NodeIndex node) const {
  SmallVector<NodeIndex> found;
  bool countsDeadEnds = !reachesExit(node, kNoNode, false);
  if (!reachesExit(node, kNoNode, countsDeadEnds))
    return found;
  for (NodeIndex other = 0; other < successors.size(); ++other)
    if (other != node && !reachesExit(node, other, countsDeadEnds))
      found.push_back(other);
  return found;
}
} // namespace

TangleTracker::TangleTracker(const Recipe &recipe)
    : joins(recipe.nodes.size()), isAmbiguousSwitch(recipe.nodes.size()),
      hasAmbiguousJoin(recipe.nodes.size()) {
  const ScopeGraph scopes(recipe);
  const cfg::Graph sources = graphOf(recipe).reversed();
  for (NodeIndex index = 0; index < recipe.nodes.size(); ++index) {
    const Node &node = recipe.nodes[index];
    if (isLoopHeader(recipe, index))
      joins[index].push_back(recipe.nodes[node.scope].latch);
    if (node.opens != Construct::None)
      joins[index].push_back(node.merge);
    else if (node.edges.size() > 1)
      joins[index].append(scopes.postDominatorsOf(index));
    isAmbiguousSwitch[index] =
        node.selector && any_of(node.edges, [&](const Edge &edge) {
          return sources.successors(edge.target).size() > 1 &&
                 !is_contained(joins[index], edge.target);
        });
    hasAmbiguousJoin[index] =
        node.selector && node.opens == Construct::None &&
        any_of(node.edges, [&](const Edge &edge) {
          if (!is_contained(joins[index], edge.target))
            return false;
          const cfg::DominatorTree backwards(sources, edge.target);
          return any_of(node.edges, [&](const Edge &other) {
            return !backwards.isReachable(other.target);
          });
        });
  }
}

void TangleTracker::enter(NodeIndex node) {
  auto closed = find_if(frames, [&](const Frame &frame) {
    return frame.join == node || node == 0;
  });
  if (closed != frames.end())
    history.resize(closed->historySize);
  frames.erase(closed, frames.end());
  if (node == 0)
    history.clear();
  history.push_back(node);
  if (hasAmbiguousJoin[node])
    frames.push_back({kNoNode, history.size(), true});
  for (NodeIndex join : joins[node])
    frames.push_back({join, history.size(), false});
  if (isAmbiguousSwitch[node])
    frames.push_back({kNoNode, history.size(), true});
}

bool TangleTracker::dependsOnDriver() const {
  return any_of(frames,
                [](const Frame &frame) { return frame.dependsOnDriver; });
}

} // namespace spvflow::fuzz
