//===- Structure.cpp - The constructs that a function declares ------------===//

#include "cfg/Structure.h"

#include "llvm/ADT/BitVector.h"

namespace spvflow::cfg {

/// The structural graph, and after its blocks a root from which a search meets
/// them all: first the entry, then the blocks that nothing leads to.
static Graph graphWithMerges(const Function &function) {
  Graph graph;
  llvm::BitVector isTarget(function.size());
  auto add = [&](BlockIndex target) {
    graph.addSuccessor(target);
    isTarget.set(target);
  };
  for (BlockIndex block = 0; block < function.size(); ++block) {
    graph.addBlock();
    if (function[block].isHeader())
      add(function[block].merge);
    if (function[block].isLoopHeader())
      add(function[block].continueTarget);
    for (BlockIndex target : function.graph().successors(block))
      add(target);
  }
  graph.addBlock();
  graph.addSuccessor(0);
  for (bool wanted : {false, true})
    for (BlockIndex block = 1; block < function.size(); ++block)
      if (isTarget[block] == wanted)
        graph.addSuccessor(block);
  return graph;
}

Structure::Structure(const Function &function)
    : Structure(function, graphWithMerges(function)) {}

Structure::Structure(const Function &function, const Graph &structural)
    : function(function), tree(structural),
      reversePostOrder(structural.postOrder(function.size())),
      places(function.size()), all(1) {
  reversePostOrder.pop_back();
  std::reverse(reversePostOrder.begin(), reversePostOrder.end());
  findBackEdges();
  for (BlockIndex block : tree.preOrder())
    place(block);
}

llvm::StringRef Structure::kindName(Kind kind) {
  switch (kind) {
  case Kind::Selection:
    return "selection";
  case Kind::Switch:
    return "switch";
  case Kind::Case:
    return "case";
  case Kind::Loop:
    return "loop";
  case Kind::Continue:
    return "continue construct";
  case Kind::Function:
    break;
  }
  return "function";
}

void Structure::findBackEdges() {
  uint32_t rank = 0;
  for (BlockIndex block : reversePostOrder)
    places[block].rank = rank++;
  for (BlockIndex from = 0; from < function.size(); ++from)
    for (BlockIndex to : function.graph().successors(from))
      if (isBackEdge(from, to) && places[to].latch != from) {
        places[to].latch = from;
        ++places[to].latches;
      }
}

Structure::Index Structure::open(Kind kind, BlockIndex entry, BlockIndex header,
                                 Index parent) {
  Index index = all.size();
  Construct construct = all[parent];
  construct.kind = kind;
  construct.entry = entry;
  construct.header = header;
  construct.parent = parent;
  construct.depth += kind != Kind::Case;
  if (kind == Kind::Loop || kind == Kind::Continue) {
    construct.loop = index;
    construct.switchInLoop = kTop;
  }
  if (kind == Kind::Switch)
    construct.switchInLoop = index;
  if (kind == Kind::Continue)
    construct.continuing = index;
  all.push_back(construct);
  return index;
}

void Structure::place(BlockIndex block) {
  Place &here = places[block];
  if (BlockIndex above = tree.immediateDominator(block); above != kNoBlock) {
    if (block == function[above].merge)
      here.around = around(above);
    else if (block == function[above].continueTarget)
      here.around = open(Kind::Continue, block, above, around(above));
    else if (here.isCase)
      here.around = open(Kind::Case, block, above, innermost(above));
    else
      here.around = innermost(above);
  }
  here.inner = here.around;
  const Block &info = function[block];
  if (!info.isHeader())
    return;
  Kind kind = info.isLoopHeader()              ? Kind::Loop
              : info.endsIn(spv::Op::OpSwitch) ? Kind::Switch
                                               : Kind::Selection;
  here.inner = open(kind, block, block, here.around);
  if (kind == Kind::Switch)
    for (BlockIndex target : function.graph().successors(block))
      places[target].isCase |= tree.immediateDominator(target) == block;
}

bool Structure::contains(Index index, BlockIndex block) const {
  const Construct &construct = all[index];
  if (!tree.dominates(construct.entry, block))
    return false;
  auto isBehind = [&](BlockIndex bound) {
    return tree.immediateDominator(bound) == construct.entry &&
           tree.dominates(bound, block);
  };
  if (construct.header != construct.entry)
    return true;
  const Block &header = function[construct.header];
  return !isBehind(header.merge) &&
         !(header.isLoopHeader() && isBehind(header.continueTarget));
}

/// The kind of an edge that goes to where some construct around `from` ends.
std::optional<Structure::Edge> Structure::classifyExit(BlockIndex from,
                                                       BlockIndex to) const {
  const Construct &here = all[innermost(from)];
  if (here.kind == Kind::Selection && to == function[here.header].merge)
    return Edge::Merge;
  if (here.switchInLoop != kTop &&
      to == function[all[here.switchInLoop].header].merge)
    return Edge::SwitchBreak;
  if (here.loop == kTop)
    return std::nullopt;
  const Construct &loop = all[here.loop];
  if (to == function[loop.header].merge)
    return Edge::Break;
  if (loop.kind == Kind::Loop && to == function[loop.header].continueTarget)
    return Edge::Continue;
  // The continue construct ends with the back-edge block.
  if (backEdgeBlock(loop.header) == from &&
      tree.dominates(function[loop.header].continueTarget, from))
    return Edge::BadExit;
  return std::nullopt;
}

Structure::Edge Structure::classify(BlockIndex from, BlockIndex to) const {
  Index index = innermost(from);
  const Construct &here = all[index];
  if (isBackEdge(from, to)) {
    bool isFromNested = here.continuing != kTop && here.continuing != index &&
                        all[here.continuing].header == to;
    return isFromNested ? Edge::BadExit : Edge::Back;
  }
  if (!tree.isReachable(from))
    return Edge::Forward;
  if (std::optional<Edge> exit = classifyExit(from, to))
    return *exit;
  if (around(to) == index || (here.kind == Kind::Switch && from == here.entry))
    return Edge::Forward;

  const Construct &there = all[around(to)];
  if (there.entry == to && there.kind == Kind::Case &&
      here.kind == Kind::Case && here.header == there.header)
    return Edge::FallThrough;
  if (!contains(index, to))
    return Edge::BadExit;
  return there.entry == to && there.kind == Kind::Continue ? Edge::BadContinue
                                                           : Edge::BadEntry;
}

} // namespace spvflow::cfg
