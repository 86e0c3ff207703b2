//===- MakeReducible.cpp - One entry for each cycle -----------------------===//
//
// Each strongly connected component gets one entry. Without that entry it falls
// into smaller components, which are treated alike.
//
//===----------------------------------------------------------------------===//

#include "cfg/transforms/structurize/Steps.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
bool isReducible(const Graph &graph) {
  DominatorTree dominators(graph);
  std::vector<bool> isFinished(graph.size());
  for (BlockIndex block : graph.postOrder()) {
    for (BlockIndex target : graph.successors(block))
      if (!isFinished[target] && !dominators.dominates(target, block))
        return false;
    isFinished[block] = true;
  }
  return true;
}

using Component = std::vector<BlockIndex>;

/// Kosaraju's algorithm, over the graph as it was before any selector: a block
/// that becomes an entry takes no part in later rounds.
class Components {
public:
  explicit Components(const Graph &graph)
      : graph(graph), reversed(graph.reversed()), group(graph.size(), 0) {}

  /// The components of `blocks` that have more than one block.
  std::vector<Component> split(ArrayRef<BlockIndex> blocks) {
    uint32_t unseen = ++groupCount, seen = ++groupCount;
    for (BlockIndex block : blocks)
      group[block] = unseen;
    Component finished;
    for (BlockIndex block : blocks)
      search(graph, block, unseen, seen, finished);
    std::vector<Component> found;
    for (BlockIndex block : reverse(finished)) {
      Component members;
      search(reversed, block, seen, ++groupCount, members);
      if (members.size() > 1)
        found.push_back(std::move(members));
    }
    return found;
  }

  bool isEntry(BlockIndex block) const {
    return any_of(reversed.successors(block), [&](BlockIndex source) {
      return group[source] != group[block];
    });
  }

private:
  /// Moves what `root` reaches in group `from` to group `to`, in post-order.
  void search(const Graph &edges, BlockIndex root, uint32_t from, uint32_t to,
              Component &finished) {
    SmallVector<std::pair<BlockIndex, ArrayRef<BlockIndex>>> path;
    auto enter = [&](BlockIndex block) {
      if (group[block] != from)
        return;
      group[block] = to;
      path.emplace_back(block, edges.successors(block));
    };
    for (enter(root); !path.empty();) {
      if (path.back().second.empty())
        finished.push_back(path.pop_back_val().first);
      else
        enter(path.back().second.consume_front());
    }
  }

  const Graph &graph;
  Graph reversed;
  std::vector<uint32_t> group;
  uint32_t groupCount = 0;
};

void addDispatcher(Work &work, ArrayRef<BlockIndex> entries,
                   ArrayRef<SmallVector<EdgeRef, 2>> incoming) {
  FlatFunction &function = work.function;
  Bundle bundle;
  for (BlockIndex entry : entries)
    for (EdgeRef edge : incoming[entry])
      bundle.edges.emplace_back(edge, nullptr);
  BlockIndex block = function.addBlock(entries.front());
  Junction junction = work.router.join(std::move(bundle), block);
  // The number of a switch's cases is limited; its default leads on to the
  // next.
  while (!entries.empty()) {
    ArrayRef<BlockIndex> cases =
        entries.drop_back().take_front(binary::kMaxSwitchCases);
    entries = entries.drop_front(cases.size());
    FlatBranch branch{BranchKind::Switch, false, 1, junction.selector};
    branch.edges.push_back(
        entries.size() == 1
            ? work.router.take(junction, entries.consume_front())
            : FlatEdge{function.addBlock(block)});
    for (BlockIndex entry : cases) {
      branch.edges.push_back(work.router.take(junction, entry));
      branch.edges.back().literal = work.router.codeOf(entry);
    }
    function[block].branch = std::move(branch);
    block = function[block].branch.edges[0].target;
  }
}
} // namespace

void makeReducible(Work &work) {
  const Graph graph = structuralGraph(work.function);
  if (isReducible(graph))
    return;
  const auto incoming = work.function.incomingEdges();
  Components components(graph);
  std::vector<Component> open = components.split(graph.postOrder());
  while (!open.empty()) {
    Component members = std::move(open.back()), entries, rest;
    open.pop_back();
    for (BlockIndex block : members)
      (components.isEntry(block) ? entries : rest).push_back(block);
    if (entries.size() > 1) {
      addDispatcher(work, entries, incoming);
      for (BlockIndex block : members)
        work.facts(block).isAffected = true;
    }
    for (Component &inner : components.split(rest))
      open.push_back(std::move(inner));
  }
}

} // namespace spvflow::cfg
