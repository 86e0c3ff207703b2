//===- RouteExits.cpp - Breaks and continues ------------------------------===//

#include "cfg/transforms/RouteExits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
bool isSelection(const ConstructTree::Construct &construct) {
  return construct.kind == ConstructTree::Kind::Selection ||
         construct.kind == ConstructTree::Kind::Switch;
}

/// Sends all `exits` of one selection to a new merge, and returns the edges by
/// which those that go further leave that.
SmallVector<EdgeRef> reroute(FlatFunction &function, FlatModule &module,
                             BlockIndex header, ArrayRef<EdgeRef> exits) {
  // At most a switch's merge, a loop's merge and continue, and the own merge.
  BlockIndex own = function[header].merge.block;
  SmallVector<BlockIndex, 4> targets;
  for (EdgeRef exit : exits)
    if (function[exit].target != own &&
        !is_contained(targets, function[exit].target))
      targets.push_back(function[exit].target);
  if (function[own].isDead)
    function[own] = {};
  else
    targets.push_back(own);

  // A flag for each target but the last, then the arguments of each.
  BlockIndex merge = function[header].merge.block = function.addBlock(header);
  auto addParameter = [&](Id id, Id type) {
    function[merge].parameters.push_back({id, type});
    return id;
  };
  SmallVector<Id, 4> flags;
  while (flags.size() + 1 < targets.size())
    flags.push_back(addParameter(module.newId(), module.boolType()));
  SmallVector<FlatEdge, 4> onward;
  for (BlockIndex target : targets) {
    onward.push_back({target});
    for (const Parameter &parameter : function[target].parameters)
      onward.back().arguments.push_back(
          addParameter(module.newId(), parameter.type));
  }

  for (EdgeRef exit : exits) {
    FlatEdge &edge = function[exit];
    FlatEdge routed{merge, edge.literal};
    for (BlockIndex target : ArrayRef(targets).drop_back())
      routed.arguments.push_back(module.boolean(target == edge.target));
    for (BlockIndex target : targets)
      routed.arguments.append(
          target == edge.target ? edge.arguments
                                : function.undefEdge(target, module).arguments);
    edge = std::move(routed);
  }

  SmallVector<EdgeRef> further;
  BlockIndex block = merge;
  if (flags.empty())
    function.setPlainBranch(block, onward.back());
  for (auto [index, flag] : enumerate(flags)) {
    bool isLast = index + 1 == flags.size();
    FlatEdge otherwise =
        isLast ? onward.back() : FlatEdge{function.addBlock(header)};
    function.setConditionalBranch(block, flag, onward[index], otherwise);
    further.push_back({block, 0});
    block = isLast ? block : otherwise.target;
  }
  if (targets.back() != own)
    further.push_back({block, flags.empty() ? 0U : 1U});
  return further;
}
} // namespace

bool routeExits(FlatFunction &function, FlatModule &module,
                const ConstructTree &tree) {
  auto forEachExit = [&](auto visit) {
    for (BlockIndex block : tree.order()) {
      ConstructTree::Index construct = tree.whole(tree.inside(block));
      if (!isSelection(tree[construct]))
        continue;
      uint32_t index = 0;
      for (const FlatEdge &edge : function[block].branch.edges) {
        if (tree.isMergeOrContinue(edge.target))
          visit(construct, EdgeRef{block, index},
                tree.mergedAt(edge.target) != construct);
        ++index;
      }
    }
  };
  bool anyCrosses = false;
  forEachExit([&](ConstructTree::Index, EdgeRef, bool crosses) {
    anyCrosses |= crosses;
  });
  if (!anyCrosses)
    return false;

  std::vector<SmallVector<EdgeRef, 2>> exits(tree.constructs().size());
  forEachExit([&](ConstructTree::Index construct, EdgeRef edge, bool) {
    exits[construct].push_back(edge);
  });
  // Children come after their parents, so this goes from the inside out.
  for (ConstructTree::Index construct = exits.size(); construct-- > 0;) {
    BlockIndex header = tree[construct].head;
    // Rerouting an inner selection does away with its merge, if that is dead.
    erase_if(exits[construct], [&](EdgeRef exit) {
      return function[exit.source].branch.edges.empty();
    });
    if (all_of(exits[construct], [&](EdgeRef exit) {
          return function[exit].target == function[header].merge.block;
        }))
      continue;
    SmallVector<EdgeRef> further =
        reroute(function, module, header, exits[construct]);
    if (ConstructTree::Index outer = tree.whole(tree[construct].parent);
        isSelection(tree[outer]))
      exits[outer].append(further);
  }
  return true;
}

} // namespace spvflow::cfg
