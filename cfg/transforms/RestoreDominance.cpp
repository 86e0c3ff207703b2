//===- RestoreDominance.cpp - Mends SSA after edges were rerouted ---------===//
//
// The value of a definition in block D, at the start of a block B, is
//   - the definition, if D dominates B;
//   - undef, if B precedes D in reverse post-order;
//   - its value at B's immediate dominator, if that follows D;
//   - otherwise a parameter of B, fed by the forward edges.
// Jump pointers take the third step many levels at a time.
//
//===----------------------------------------------------------------------===//

#include "cfg/transforms/RestoreDominance.h"

#include "cfg/Dominators.h"
#include "cfg/FlatValues.h"
#include "cfg/transforms/RemoveIllegalPhis.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
class Restorer {
public:
  Restorer(FlatFunction &function, FlatModule &module, const Graph &graph);
  void run();

private:
  /// Stands for undef, so that none is declared unless an edge passes it.
  static constexpr Id kUndef = 0;

  BlockIndex joinAbove(BlockIndex block, BlockIndex definer) const;
  std::optional<Id> known(Id value, BlockIndex block, BlockIndex &join) const;
  Id valueAt(Id value, BlockIndex block);
  Id addParameter(Id value, BlockIndex join, ArrayRef<Id> inputs);
  bool isForward(EdgeRef edge, BlockIndex target) const {
    return dominators.isReachable(edge.source) &&
           rank[edge.source] < rank[target];
  }

  FlatFunction &function;
  FlatModule &module;
  DominatorTree dominators;
  DenseMap<Id, Definition> definitions;
  std::vector<SmallVector<EdgeRef, 2>> incoming;
  /// The place in reverse post-order, and a distant dominator.
  std::vector<uint32_t> rank;
  std::vector<BlockIndex> jump;
  DenseMap<std::pair<Id, BlockIndex>, Id> atJoin;
};

Restorer::Restorer(FlatFunction &function, FlatModule &module,
                   const Graph &graph)
    : function(function), module(module), dominators(graph),
      definitions(findDefinitions(function)),
      incoming(function.incomingEdges()), rank(function.size()),
      jump(function.size()) {
  std::vector<uint32_t> depth(function.size());
  uint32_t next = 0;
  std::vector<BlockIndex> postOrder = graph.postOrder();
  for (BlockIndex block : reverse(postOrder)) {
    rank[block] = next++;
    if (block == 0)
      continue;
    // Skew-binary jumps reach any ancestor in logarithmically many steps.
    BlockIndex parent = dominators.immediateDominator(block),
               far = jump[parent];
    depth[block] = depth[parent] + 1;
    bool equalSpans =
        depth[parent] - depth[far] == depth[far] - depth[jump[far]];
    jump[block] = equalSpans ? jump[far] : parent;
  }
}

/// The highest dominator of `block` that follows `definer`.
BlockIndex Restorer::joinAbove(BlockIndex block, BlockIndex definer) const {
  while (rank[dominators.immediateDominator(block)] > rank[definer])
    block = rank[jump[block]] > rank[definer]
                ? jump[block]
                : dominators.immediateDominator(block);
  return block;
}

/// The value in `block`, or else the join at which it must be worked out first.
std::optional<Id> Restorer::known(Id value, BlockIndex block,
                                  BlockIndex &join) const {
  BlockIndex definer = definitions.at(value).block;
  if (dominators.dominates(definer, block))
    return value;
  if (rank[block] < rank[definer] || !dominators.isReachable(definer))
    return kUndef;
  join = joinAbove(block, definer);
  auto found = atJoin.find({value, join});
  return found == atJoin.end() ? std::nullopt : std::optional(found->second);
}

Id Restorer::addParameter(Id value, BlockIndex join, ArrayRef<Id> inputs) {
  Id type = definitions.at(value).type;
  // A phi that is about to be removed would leave its decorations behind.
  Id parameter = mayPassThroughPhi(type, module) ? module.newIdLike(value)
                                                 : module.newId();
  function[join].parameters.push_back({parameter, type});
  for (EdgeRef edge : incoming[join]) {
    Id input = isForward(edge, join) ? inputs.consume_front() : parameter;
    if (input == kUndef || !dominators.isReachable(edge.source))
      input = module.undef(type);
    function[edge].arguments.push_back(input);
  }
  return parameter;
}

Id Restorer::valueAt(Id value, BlockIndex block) {
  BlockIndex join = kNoBlock;
  SmallVector<BlockIndex> work;
  SmallVector<Id> inputs;
  if (!known(value, block, join))
    work.push_back(join);
  while (!work.empty()) {
    BlockIndex current = work.back();
    if (atJoin.contains({value, current})) {
      work.pop_back();
      continue;
    }
    inputs.clear();
    for (EdgeRef edge : incoming[current]) {
      if (!isForward(edge, current))
        continue;
      if (std::optional<Id> input = known(value, edge.source, join))
        inputs.push_back(*input);
      else
        work.push_back(join);
    }
    if (work.back() == current)
      atJoin[{value, current}] = all_equal(inputs)
                                     ? inputs.front()
                                     : addParameter(value, current, inputs);
  }
  Id result = *known(value, block, join);
  return result == kUndef ? module.undef(definitions.at(value).type) : result;
}

void Restorer::run() {
  for (BlockIndex block : dominators.preOrder()) {
    auto mended = [&](Id id) {
      auto found = definitions.find(id);
      return found == definitions.end() ||
                     dominators.dominates(found->second.block, block)
                 ? id
                 : valueAt(id, block);
    };
    CodeRange body = function[block].body;
    forEachInstruction(
        MutableArrayRef(function.code).slice(body.begin, body.end - body.begin),
        [&](MutableArrayRef<uint32_t> words) {
          forEachIdOperand(words, module, [&](Id &id) { id = mended(id); });
        });
    // Mending can lengthen this very branch's arguments, so go by index.
    FlatBranch &branch = function[block].branch;
    branch.condition = mended(branch.condition);
    for (FlatEdge &edge : branch.edges) {
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        Id argument = mended(edge.arguments[i]);
        edge.arguments[i] = argument;
      }
    }
  }
}
} // namespace

void restoreDominance(FlatFunction &function, FlatModule &module) {
  Restorer(function, module, function.graph()).run();
}

} // namespace spvflow::cfg
