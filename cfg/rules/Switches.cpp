//===- Switches.cpp - The cases of a structured switch --------------------===//

#include "cfg/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace spvflow::cfg::rules {
namespace {
/// Gives two blocks the same number just if, where one dominates the other,
/// real branches lead from the first to the second.
std::vector<BlockIndex> numberRuns(const Function &function,
                                   const Structure &structure) {
  std::vector<BlockIndex> runs(function.size(), kNoBlock), work;
  for (BlockIndex root : structure.dominators().preOrder()) {
    for (work.push_back(root); !work.empty();) {
      BlockIndex block = work.back();
      work.pop_back();
      if (runs[block] != kNoBlock)
        continue;
      runs[block] = root;
      llvm::append_range(work, function.graph().successors(block));
    }
  }
  return runs;
}

class SwitchChecker {
public:
  SwitchChecker(const Function &function, const Structure &structure,
                Severity severity, Report &report)
      : function(function), structure(structure), severity(severity),
        report(report), cases(function.size()) {}

  void findFallThroughs();
  void checkTargets(BlockIndex header);
  void checkOrder(BlockIndex header);

private:
  /// What is known of a block as the target of a switch.
  struct Case {
    /// The case that it falls into, and the block whose branch does so.
    BlockIndex next = kNoBlock;
    BlockIndex exit = kNoBlock;
    /// How much a fault in that branch weighs.
    Severity weight = Severity::Error;
    /// The case that falls into it.
    BlockIndex previous = kNoBlock;
    /// The last switch that listed it with a literal.
    BlockIndex listedBy = kNoBlock;
  };

  void addFallThrough(BlockIndex from, BlockIndex to, Severity weight);
  void noteFallThrough(BlockIndex entry) {
    report.note(*function[cases[entry].exit].terminator,
                {"{} falls into {} here",
                 {function[entry], function[cases[entry].next]}});
  }

  const Function &function;
  const Structure &structure;
  Severity severity;
  Report &report;
  std::vector<Case> cases;
};

void SwitchChecker::addFallThrough(BlockIndex from, BlockIndex to,
                                   Severity weight) {
  BlockIndex entry = structure[structure.innermost(from)].entry;
  if (cases[entry].next == to)
    return;
  const Instruction &branch = *function[from].terminator;
  if (cases[entry].next != kNoBlock) {
    report
        .add(weight, Rule::FallThroughSplit, branch,
             {"the case {} falls into both {} and {}",
              {function[entry], function[cases[entry].next], function[to]}})
        .onEdgeTo(function[to]);
    noteFallThrough(entry);
    return;
  }
  cases[entry].next = to;
  cases[entry].exit = from;
  cases[entry].weight = weight;
  if (BlockIndex other = std::exchange(cases[to].previous, entry);
      other != kNoBlock) {
    report
        .add(weight, Rule::FallThroughJoin, branch,
             {"both {} and {} fall into the case {}",
              {function[other], function[entry], function[to]}})
        .onEdgeTo(function[to]);
    noteFallThrough(other);
  }
}

/// spirv-val does not see a fall-through in dead code, so those come last and
/// give warnings only.
void SwitchChecker::findFallThroughs() {
  std::vector<BlockIndex> runs = numberRuns(function, structure);
  for (bool isLive : {true, false})
    for (BlockIndex from = 0; from < function.size(); ++from) {
      const Structure::Construct &here = structure[structure.innermost(from)];
      if (here.kind != Structure::Kind::Case ||
          (runs[from] == runs[here.entry]) != isLive)
        continue;
      for (BlockIndex to : function.graph().successors(from))
        if (structure.classify(from, to) == Structure::Edge::FallThrough)
          addFallThrough(from, to, isLive ? severity : Severity::Warning);
    }
}

void SwitchChecker::checkTargets(BlockIndex header) {
  const Block &block = function[header];
  llvm::ArrayRef<BlockIndex> targets = function.graph().successors(header);
  for (size_t i = 0; i < targets.size(); ++i) {
    BlockIndex target = targets[i];
    bool isRepeat =
        i > 0 && std::exchange(cases[target].listedBy, header) == header;
    if (isRepeat && targets[i - 1] != target)
      report.warning(Rule::CaseAdjacency, *block.terminator,
                     {"the entries for {} must be next to each other",
                      {function[target]}});
    if (isRepeat || (i > 0 && target == targets[0]) || target == block.merge ||
        structure.dominators().dominates(header, target))
      continue;
    report
        .add(severity, Rule::CaseDominance, *block.terminator,
             {"the switch in {} does not dominate its case {}; give the case a "
              "block of its own",
              {block, function[target]}})
        .onEdgeTo(function[target]);
  }
}

void SwitchChecker::checkOrder(BlockIndex header) {
  llvm::ArrayRef<BlockIndex> targets = function.graph().successors(header);
  if (targets.empty())
    return;
  BlockIndex fallback = targets.consume_front();
  bool isFallbackListed = llvm::is_contained(targets, fallback);
  for (size_t i = 0; i < targets.size(); ++i) {
    BlockIndex entry = targets[i], due = cases[entry].next;
    Severity weight = cases[entry].weight;
    // A default that has no place in the table passes the demand on.
    if (due == fallback && !isFallbackListed) {
      due = cases[fallback].next;
      weight = std::min(weight, cases[fallback].weight);
    }
    BlockIndex following = i + 1 < targets.size() ? targets[i + 1] : kNoBlock;
    if (due == kNoBlock || following == due || following == entry ||
        structure[structure.around(entry)].header != header)
      continue;
    report.add(weight, Rule::FallThroughOrder, *function[header].terminator,
               {"the case {} falls through to {}, so it must be listed "
                "directly before it",
                {function[entry], function[due]}});
    noteFallThrough(entry);
  }
}
} // namespace

void checkSwitches(const Function &function, const Structure &structure,
                   Severity severity, Report &report) {
  auto switches = llvm::make_filter_range(
      structure.constructs(), [](const Structure::Construct &construct) {
        return construct.kind == Structure::Kind::Switch;
      });
  if (switches.empty())
    return;
  SwitchChecker checker(function, structure, severity, report);
  checker.findFallThroughs();
  for (const Structure::Construct &construct : switches) {
    checker.checkTargets(construct.header);
    checker.checkOrder(construct.header);
  }
}

} // namespace spvflow::cfg::rules
