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
// Each level of nesting searches its blocks again. In a deep tangle, therefore,
// all blocks that are dominated from outside become entries at once.
//
//===----------------------------------------------------------------------===//

#include "cfg/convergence/Reconvergence.h"
#include "cfg/transforms/structurize/Steps.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
/// By block, whether it closes a cycle with an edge to a block that does not
/// dominate it. A cycle without such a block has one entry.
std::vector<bool> findIrreducible(const Graph &graph,
                                  const DominatorTree &dominators) {
  std::vector<bool> isIrreducible(graph.size()), isFinished(graph.size());
  for (BlockIndex block : graph.postOrder()) {
    isIrreducible[block] = any_of(graph.successors(block), [&](BlockIndex to) {
      return !isFinished[to] && !dominators.dominates(to, block);
    });
    isFinished[block] = true;
  }
  return isIrreducible;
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
  CycleCutter(Work &work, const Graph &graph, const DominatorTree &dominators,
              const std::vector<bool> &isIrreducible)
      : work(work), graph(graph), dominators(dominators),
        isIrreducible(isIrreducible), components(graph),
        incoming(work.function.incomingEdges()) {
    if (work.goal == Goal::SourceReconvergence)
      source.emplace(work.function);
  }

  void run();

private:
  /// How many of the components around one were tangled: they had several
  /// entries, or no pivot to cut them at though that was the goal.
  using Tangles = unsigned;
  static constexpr Tangles kDeep = 8;

  void addComponentsOf(ArrayRef<BlockIndex> blocks, Tangles tangles) {
    for (Component &inner : components.split(blocks))
      open.emplace_back(std::move(inner), tangles);
  }
  bool isEntry(BlockIndex block, Tangles tangles) const;
  BlockIndex findPivot(ArrayRef<BlockIndex> entries) const;
  void redirect(ArrayRef<BlockIndex> blocks,
                function_ref<bool(BlockIndex)> isRedirectedSource);
  bool cutAtPivot(Component members, ArrayRef<BlockIndex> entries,
                  BlockIndex pivot, Tangles tangles);

  Work &work;
  const Graph &graph;
  const DominatorTree &dominators;
  const std::vector<bool> &isIrreducible;
  Components components;
  std::vector<SmallVector<EdgeRef, 2>> incoming;
  std::optional<Reconvergence> source;
  std::vector<std::pair<Component, Tangles>> open;
};

bool CycleCutter::isEntry(BlockIndex block, Tangles tangles) const {
  return components.isEntry(block) ||
         (tangles >= kDeep &&
          !components.areTogether(dominators.immediateDominator(block), block));
}

/// kNoBlock if there is none.
BlockIndex CycleCutter::findPivot(ArrayRef<BlockIndex> entries) const {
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
                             BlockIndex pivot, Tangles tangles) {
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
  addComponentsOf(early.getArrayRef(), tangles);
  addComponentsOf(members, tangles);
  return true;
}

void CycleCutter::run() {
  addComponentsOf(graph.postOrder(), 0);
  while (!open.empty()) {
    auto [members, tangles] = std::move(open.back());
    open.pop_back();
    bool seeksPivot = source && tangles < kDeep;
    if (!seeksPivot && none_of(members, [&](BlockIndex block) {
          return isIrreducible[block];
        }))
      continue;
    Component entries, rest;
    for (BlockIndex block : members)
      (isEntry(block, tangles) ? entries : rest).push_back(block);
    // A loop of the source stays as it is.
    seeksPivot &= !work.function[entries[0]].merge.isLoop();
    if (BlockIndex pivot = seeksPivot ? findPivot(entries) : kNoBlock;
        pivot != kNoBlock &&
        cutAtPivot(std::move(members), entries, pivot, tangles))
      continue;
    if (entries.size() > 1)
      redirect(entries, [](BlockIndex) { return true; });
    addComponentsOf(rest, tangles + (seeksPivot || entries.size() > 1));
  }
}
} // namespace

void makeReducible(Work &work) {
  const Graph graph = structuralGraph(work.function);
  const DominatorTree dominators(graph);
  const std::vector<bool> isIrreducible = findIrreducible(graph, dominators);
  if (work.goal == Goal::SourceReconvergence ||
      is_contained(isIrreducible, true))
    CycleCutter(work, graph, dominators, isIrreducible).run();
}

} // namespace spvflow::cfg
