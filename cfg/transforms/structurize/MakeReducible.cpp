//===- MakeReducible.cpp - One entry for each cycle -----------------------===//
//
// Each strongly connected component gets one entry. Without that entry it falls
// into smaller components, which are treated alike.
//
// To keep the source's reconvergence, a component is instead cut at its
// *pivot*, the last of its blocks that post-dominates all entries. Each
// iteration of the new loop runs the pivot once, so cycles that avoid it become
// inner loops:
//
//   ^h: br %c ^h, ^p              ^outer: br ^h
//   ^p: br %d ^h, ^end     =>     ^h: br %c ^h, ^p
//                                 ^p: br %d ^outer, ^end
//
//===----------------------------------------------------------------------===//

#include "cfg/convergence/Reconvergence.h"
#include "cfg/transforms/structurize/Steps.h"

#include "llvm/ADT/SetVector.h"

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

  bool areTogether(BlockIndex a, BlockIndex b) const {
    return group[a] == group[b];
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

/// Sends the bundle's edges, which lead to `entries`, through a new block.
void addDispatcher(Work &work, ArrayRef<BlockIndex> entries, Bundle bundle) {
  FlatFunction &function = work.function;
  BlockIndex block = function.addBlock(entries.front());
  Junction junction = work.router.join(std::move(bundle), block);
  if (entries.size() == 1)
    return function.setPlainBranch(block,
                                   work.router.take(junction, entries.front()));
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

class CycleCutter {
public:
  CycleCutter(Work &work, const Graph &graph)
      : work(work), graph(graph), components(graph),
        incoming(work.function.incomingEdges()) {
    if (work.goal == Goal::SourceReconvergence)
      source.emplace(work.function);
  }

  void run();

private:
  void addComponentsOf(ArrayRef<BlockIndex> blocks) {
    for (Component &inner : components.split(blocks))
      open.push_back(std::move(inner));
  }
  BlockIndex findPivot(ArrayRef<BlockIndex> entries) const;
  void redirect(ArrayRef<BlockIndex> blocks,
                function_ref<bool(BlockIndex)> isRedirectedSource);
  bool cutAtPivot(Component members, ArrayRef<BlockIndex> entries,
                  BlockIndex pivot);

  Work &work;
  const Graph &graph;
  Components components;
  std::vector<SmallVector<EdgeRef, 2>> incoming;
  std::optional<Reconvergence> source;
  std::vector<Component> open;
};

/// kNoBlock if there is none, or if the component is a loop of the source.
BlockIndex CycleCutter::findPivot(ArrayRef<BlockIndex> entries) const {
  if (!source || work.function[entries[0]].merge.isLoop())
    return kNoBlock;
  BlockIndex last = entries[0];
  while (source->parent(last) != source->never() &&
         components.areTogether(source->parent(last), last))
    last = source->parent(last);
  bool postDominatesAll = all_of(
      entries, [&](BlockIndex entry) { return source->waitsAt(last, entry); });
  return postDominatesAll ? last : kNoBlock;
}

/// Sends the edges into `blocks` from the chosen sources to one dispatcher.
void CycleCutter::redirect(ArrayRef<BlockIndex> blocks,
                           function_ref<bool(BlockIndex)> isRedirectedSource) {
  Bundle bundle;
  Component targets;
  for (BlockIndex block : blocks) {
    size_t before = bundle.edges.size();
    SmallVector<EdgeRef, 2> kept;
    for (EdgeRef edge : incoming[block]) {
      if (isRedirectedSource(edge.source))
        bundle.edges.emplace_back(edge, nullptr);
      else
        kept.push_back(edge);
    }
    incoming[block] = std::move(kept);
    if (bundle.edges.size() > before)
      targets.push_back(block);
  }
  BlockIndex firstAdded = work.function.size();
  addDispatcher(work, targets, std::move(bundle));
  incoming.resize(work.function.size());
  for (BlockIndex block = firstAdded; block < work.function.size(); ++block)
    for (auto [index, edge] : enumerate(work.function[block].branch.edges))
      incoming[edge.target].push_back({block, static_cast<uint32_t>(index)});
}

/// Fails if a back edge would lead to a block other than an entry. That block
/// could use values of the previous iteration, which nothing carries round.
bool CycleCutter::cutAtPivot(Component members, ArrayRef<BlockIndex> entries,
                             BlockIndex pivot) {
  // The blocks that can run before the pivot first does, and the pivot.
  SetVector<BlockIndex> early(entries.begin(), entries.end());
  for (size_t next = 0; next < early.size(); ++next)
    if (BlockIndex block = early[next]; block != pivot)
      for (BlockIndex target : graph.successors(block))
        if (components.areTogether(target, pivot))
          early.insert(target);
  for (BlockIndex block : early.getArrayRef().drop_front(entries.size()))
    for (EdgeRef edge : incoming[block])
      if (edge.source == pivot || !early.contains(edge.source))
        return false;
  redirect(entries, [&](BlockIndex from) {
    return from == pivot || !early.contains(from);
  });
  erase_if(members, [&](BlockIndex block) { return early.contains(block); });
  early.remove(pivot);
  addComponentsOf(early.getArrayRef());
  addComponentsOf(members);
  return true;
}

void CycleCutter::run() {
  addComponentsOf(graph.postOrder());
  while (!open.empty()) {
    Component members = std::move(open.back()), entries, rest;
    open.pop_back();
    for (BlockIndex block : members)
      (components.isEntry(block) ? entries : rest).push_back(block);
    if (BlockIndex pivot = findPivot(entries);
        pivot != kNoBlock && cutAtPivot(std::move(members), entries, pivot))
      continue;
    if (entries.size() > 1)
      redirect(entries, [](BlockIndex) { return true; });
    addComponentsOf(rest);
  }
}
} // namespace

void makeReducible(Work &work) {
  const Graph graph = structuralGraph(work.function);
  if (work.goal == Goal::SourceReconvergence || !isReducible(graph))
    CycleCutter(work, graph).run();
}

} // namespace spvflow::cfg
