//===- Structurize.cpp - Structure for any graph --------------------------===//

#include "cfg/transforms/structurize/Structurize.h"

#include "cfg/transforms/RestoreDominance.h"
#include "cfg/transforms/structurize/Steps.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
/// Whether a declared continue block leads nowhere but to its back edge, and
/// from there to the loop's merge.
bool isProperContinue(const FlatFunction &function, BlockIndex header) {
  const FlatMerge &loop = function[header].merge;
  SmallSetVector<BlockIndex, 8> reached;
  reached.insert(loop.continueTarget);
  for (size_t next = 0; next < reached.size(); ++next) {
    const FlatBlock &block = function[reached[next]];
    auto leadsTo = [&](BlockIndex target) {
      return count_if(block.branch.edges, [&](const FlatEdge &edge) {
        return edge.target == target;
      });
    };
    if (size_t back = leadsTo(header)) {
      if (block.branch.kind == BranchKind::Switch ||
          back + leadsTo(loop.block) != block.branch.edges.size())
        return false;
      continue;
    }
    if (block.branch.edges.empty() && !block.isDead)
      return false;
    for (const FlatEdge &edge : block.branch.edges)
      reached.insert(edge.target);
    if (block.merge.isDeclared())
      reached.insert(block.merge.block);
  }
  return true;
}

/// Leaves each loop with a header that only enters the body, and that has a
/// continue target only if that is to stay one.
void prepareLoops(Work &work) {
  FlatFunction &function = work.function;
  const DominatorTree dominators(structuralGraph(function));
  const auto incoming = function.incomingEdges();
  for (BlockIndex block : dominators.preOrder()) {
    if (!function[block].merge.isLoop() &&
        any_of(incoming[block], [&](EdgeRef edge) {
          return dominators.dominates(block, edge.source);
        })) {
      BlockIndex header = function.addBlock(block);
      function[header].parameters =
          std::exchange(function[block].parameters, {});
      function.setPlainBranch(header, {block});
      for (EdgeRef edge : incoming[block])
        function[edge].target = header;
      work.facts(header).isLoop = true;
    }
  }
  for (BlockIndex block : dominators.preOrder()) {
    work.facts(block).isDeclared = function[block].merge.isDeclared();
    if (!function[block].merge.isLoop())
      continue;
    work.facts(block).isLoop = true;
    function.splitBeforeBranch(block);
  }
}

void dropImproperContinues(FlatFunction &function,
                           FlatModuleWithIntegers &module) {
  std::vector<SmallVector<EdgeRef, 2>> incoming;
  for (BlockIndex header = 0, end = function.size(); header < end; ++header) {
    if (!function[header].merge.isLoop() || isProperContinue(function, header))
      continue;
    if (incoming.empty())
      incoming = function.incomingEdges();
    // Flattening numbers the block that enters a loop before the loop's own.
    SmallVector<EdgeRef, 2> backEdges(incoming[header]);
    erase_if(backEdges, [&](EdgeRef edge) { return edge.source < header; });
    BlockIndex latch = backEdges.empty()
                           ? function.addDeadContinue(header, module)
                           : function.addForwarder(header, module);
    function[header].merge.continueTarget = latch;
    for (EdgeRef edge : backEdges)
      function[edge].target = latch;
  }
}

/// Puts an empty block in front of each loop header that is also the merge or
/// the continue target of another construct. This is a driver workaround:
/// NVIDIA's gives wrong ballots after such a loop, or crashes.
void separateLoopHeaders(FlatFunction &function, FlatModule &module) {
  const DominatorTree dominators(structuralGraph(function));
  const auto incoming = function.incomingEdges();
  for (BlockIndex header : dominators.preOrder()) {
    for (auto role : {&FlatMerge::block, &FlatMerge::continueTarget}) {
      BlockIndex loop = function[header].merge.*role;
      if (loop == kNoBlock || loop == header || !function[loop].merge.isLoop())
        continue;
      BlockIndex forwarder = function.addForwarder(loop, module);
      function[header].merge.*role = forwarder;
      for (EdgeRef edge : incoming[loop])
        if (!dominators.dominates(loop, edge.source))
          function[edge].target = forwarder;
    }
  }
}
} // namespace

Graph structuralGraph(const FlatFunction &function) {
  Graph graph;
  for (const FlatBlock &block : function.blocks) {
    graph.addBlock();
    for (BlockIndex named : {block.merge.block, block.merge.continueTarget})
      if (named != kNoBlock)
        graph.addSuccessor(named);
    for (const FlatEdge &edge : reverse(block.branch.edges))
      graph.addSuccessor(edge.target);
  }
  return graph;
}

static std::optional<FlatProblem> addStructure(FlatFunction &function,
                                               FlatModuleWithIntegers &module,
                                               Goal goal,
                                               bool reconvergesMaximally) {
  Work work(function, module, goal);
  work.reconvergesMaximally = reconvergesMaximally;
  dropImproperContinues(function, module);
  makeReducible(work);
  prepareLoops(work);
  chooseMerges(work);
  return nestConstructs(work);
}

std::variant<std::vector<ConvergenceChange>, FlatProblem>
structurize(FlatFunction &function, FlatModuleWithIntegers &module,
            ArrayRef<BlockIndex> convergentBlocks, bool reconvergesMaximally) {
  const FlatFunction source =
      convergentBlocks.empty() ? FlatFunction() : function;
  if (std::optional<FlatProblem> problem = addStructure(
          function, module, Goal::FewestSelectors, reconvergesMaximally))
    return *problem;
  std::vector<ConvergenceChange> changes;
  if (!convergentBlocks.empty())
    changes = findChanges(source, function, module, convergentBlocks);
  if (!changes.empty()) {
    FlatFunction second = source;
    if (!addStructure(second, module, Goal::SourceReconvergence,
                      reconvergesMaximally)) {
      std::vector<ConvergenceChange> remaining =
          findChanges(source, second, module, convergentBlocks);
      if (remaining.size() < changes.size()) {
        function = std::move(second);
        changes = std::move(remaining);
      }
    }
  }
  restoreDominance(function, module);
  if (!convergentBlocks.empty())
    separateLoopHeaders(function, module);
  return changes;
}

} // namespace spvflow::cfg
