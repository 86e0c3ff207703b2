//===- Constructs.cpp - How declared constructs are entered and left ------===//

#include "cfg/rules/Rules.h"

namespace spvflow::cfg::rules {
namespace {
using Edge = Structure::Edge;
using Kind = Structure::Kind;

class ConstructChecker {
public:
  ConstructChecker(const Function &function, const Structure &structure,
                   Severity severity, Report &report)
      : function(function), structure(structure), tree(structure.dominators()),
        severity(severity), report(report) {}

  void checkHeader(BlockIndex header);
  void checkLoop(BlockIndex header);
  void checkEdge(BlockIndex from, BlockIndex to);
  void checkDeadEnd(BlockIndex block);

private:
  void reportBackEdges(BlockIndex header);
  void reportExit(BlockIndex from, BlockIndex to);
  void reportEscape(BlockIndex from, const Structure::Construct &continuing);

  Report &flagEdge(Rule rule, BlockIndex from, BlockIndex to, Message message) {
    return report.add(severity, rule, *function[from].terminator, message)
        .onEdgeTo(function[to]);
  }
  void noteDeclaration(const Structure::Construct &construct) {
    if (construct.kind != Kind::Function)
      report.note(
          *function[construct.header].mergeInst,
          {"the {} is declared here", {Structure::kindName(construct.kind)}});
  }

  const Function &function;
  const Structure &structure;
  const DominatorTree &tree;
  Severity severity;
  Report &report;
};

void ConstructChecker::checkHeader(BlockIndex header) {
  const Block &block = function[header];
  if (tree.immediateDominator(block.merge) == header)
    return;
  const Block &merge = function[block.merge];
  const Structure::Construct &outer = structure[structure.around(header)];
  if (!structure.contains(structure.around(header), block.merge)) {
    report.add(severity, Rule::ConstructNesting, *block.mergeInst,
               {"the header {} is inside the {} at {}, but its merge {} is not",
                {block, Structure::kindName(outer.kind), function[outer.entry],
                 merge}});
    noteDeclaration(outer);
    return;
  }
  report
      .add(severity, Rule::HeaderDominatesMerge, *block.mergeInst,
           {"the header {} does not strictly dominate its merge {}",
            {block, merge}})
      .note(merge.label(),
            "the merge can be reached without passing the header");
}

void ConstructChecker::reportBackEdges(BlockIndex header) {
  const Block &block = function[header];
  llvm::SmallVector<BlockIndex> latches;
  for (BlockIndex from : function.predecessors().successors(header))
    if (structure.isBackEdge(from, header) &&
        (latches.empty() || latches.back() != from))
      latches.push_back(from);
  report.add(severity, Rule::OneBackEdge, *block.mergeInst,
             {latches.empty() ? "no block branches back to the loop header {}; "
                                "its continue target {} must lead to one"
                              : "several blocks branch back to the loop header "
                                "{}; send them through its continue target {}",
              {block, function[block.continueTarget]}});
  for (BlockIndex latch : latches)
    report.note(*function[latch].terminator,
                {"{} branches back here", {function[latch]}});
}

void ConstructChecker::checkLoop(BlockIndex header) {
  const Block &block = function[header];
  const Block &target = function[block.continueTarget];
  if (tree.isReachable(block.continueTarget) &&
      !tree.dominates(header, block.continueTarget))
    report.add(severity, Rule::ContinueDominance, *block.mergeInst,
               {"the loop header {} does not dominate its continue target {}",
                {block, target}});
  if (!tree.isReachable(header))
    return;
  BlockIndex latch = structure.backEdgeBlock(header);
  if (latch == kNoBlock)
    reportBackEdges(header);
  else if (!tree.dominates(block.continueTarget, latch))
    flagEdge(Rule::ContinueDominance, latch, header,
             {"the back edge from {} can be reached without passing the "
              "continue target {}",
              {function[latch], target}})
        .note(*block.mergeInst, "the loop is declared here");
  else if (block.continueTarget == header && latch != header)
    report.add(severity, Rule::ContinueDominance, *block.mergeInst,
               {"only a loop of one block can be its own continue target; name "
                "the back-edge block {} instead",
                {function[latch]}});
}

/// The back-edge block post-dominates the continue target just if no other
/// block leaves the continue construct, by an edge or by ending the function.
void ConstructChecker::reportEscape(BlockIndex from,
                                    const Structure::Construct &continuing) {
  BlockIndex latch = structure.backEdgeBlock(continuing.header);
  if (latch == kNoBlock || tree.dominates(latch, from))
    return;
  report.add(severity, Rule::ContinueDominance, *function[from].terminator,
             {"{} leaves the continue construct at {} before the back-edge "
              "block {}, which must post-dominate it",
              {function[from], function[continuing.entry], function[latch]}});
  noteDeclaration(continuing);
}

void ConstructChecker::checkDeadEnd(BlockIndex block) {
  Structure::Index continuing =
      structure[structure.innermost(block)].continuing;
  if (continuing != Structure::kTop)
    reportEscape(block, structure[continuing]);
}

void ConstructChecker::reportExit(BlockIndex from, BlockIndex to) {
  const Structure::Construct &here = structure[structure.innermost(from)];
  const Block &header = function[here.header];
  const Block &merge = function[header.merge];
  if (here.kind == Kind::Continue || header.continueTarget == from)
    flagEdge(Rule::ContinueExit, from, to,
             {"{} leaves a continue construct for {}, which is neither the "
              "loop's header {} nor its merge {}",
              {function[from], function[to], header, merge}});
  else
    flagEdge(Rule::ConstructExit, from, to,
             {"{} leaves the {} at {} for {}; it may leave only for its merge "
              "{}{}",
              {function[from], Structure::kindName(here.kind),
               function[here.entry], function[to], merge,
               here.kind == Kind::Loop ? " or its continue target"
               : here.kind == Kind::Case
                   ? ", for another case, or by a break or continue"
                   : ", or by a break or continue"}});
  noteDeclaration(here);
}

void ConstructChecker::checkEdge(BlockIndex from, BlockIndex to) {
  const Structure::Construct &there = structure[structure.around(to)];
  switch (structure.classify(from, to)) {
  case Edge::Break:
    if (const Structure::Construct &loop =
            structure[structure[structure.innermost(from)].loop];
        loop.kind == Kind::Continue)
      reportEscape(from, loop);
    break;
  case Edge::BadExit:
    reportExit(from, to);
    break;
  case Edge::BadEntry:
    flagEdge(Rule::ConstructEntry, from, to,
             {"{} branches to {}, bypassing the first block {} of the {} that "
              "contains it",
              {function[from], function[to], function[there.entry],
               Structure::kindName(there.kind)}});
    noteDeclaration(there);
    break;
  case Edge::BadContinue:
    flagEdge(Rule::ContinueEntry, from, to,
             {"{} branches to the continue target {} from outside its loop",
              {function[from], function[to]}});
    noteDeclaration(there);
    break;
  default:
    break;
  }
}
} // namespace

void checkDeclaredStructure(const Function &function,
                            const Structure &structure, Severity severity,
                            Report &report) {
  ConstructChecker checker(function, structure, severity, report);
  // By target: the last block whose edge to it was checked.
  std::vector<BlockIndex> lastSource(function.size(), kNoBlock);
  for (BlockIndex block = 0; block < function.size(); ++block) {
    if (function[block].isLoopHeader())
      checker.checkLoop(block);
    if (!structure.dominators().isReachable(block))
      continue;
    if (function[block].isHeader())
      checker.checkHeader(block);
    llvm::ArrayRef<BlockIndex> targets = function.graph().successors(block);
    if (targets.empty())
      checker.checkDeadEnd(block);
    for (BlockIndex target : targets)
      if (std::exchange(lastSource[target], block) != block)
        checker.checkEdge(block, target);
  }
}

} // namespace spvflow::cfg::rules
