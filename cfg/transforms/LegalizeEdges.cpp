//===- LegalizeEdges.cpp - Splits parallel edges --------------------------===//
//
// A block's edges to one target form a group. `shapeOf` gathers the facts about
// a group, `classify` chooses its rewrite from those alone, and `apply` makes
// it. Groups whose values must be chosen first share one choosing selection.
//
//===----------------------------------------------------------------------===//

#include "cfg/transforms/LegalizeEdges.h"

#include "cfg/convergence/Reconvergence.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <map>

using namespace llvm;

namespace spvflow::cfg {
namespace {
/// The indices of one block's edges to one target.
using Group = SmallVector<uint32_t, 2>;

/// The rows of the manual's table.
enum class Rewrite : uint8_t {
  /// The edges stay, and share one entry in each phi.
  Keep,
  /// Each edge gets a block of its own.
  SplitEach,
  /// The true edge gets a block, and the false edge stays a structured exit.
  SplitTrueEdge,
  /// The cases branch to one new block, which passes their equal values on.
  ShareEdgeBlock,
  /// The conditional branch becomes an unconditional one.
  MakeUnconditional,
  /// A new selection chooses the values. The edges then carry equal values, and
  /// are classified again.
  ChooseThenBranch,
};

/// All that decides the rewrite of a group.
struct Shape {
  bool isSwitch;
  bool hasValues;
  bool valuesDiffer;
  /// The branch ends the header of a selection; the target is its merge.
  bool isHeader;
  bool targetsOwnMerge;
  /// Edge blocks would part invocations that must reach the target together.
  bool splittingDiverges = false;
  /// The function has a structure to keep. Without one, the rest are false.
  bool isStructured = false;
  /// The branch lies directly in a continue construct.
  bool isLatch = false;
  bool targetsMergeOrContinue = false;
  /// Another case falls through into the target.
  bool targetIsFallenInto = false;
};

/// Whether a driver mishandles these edges though their values are equal, as
/// SPIR-V allows. These are driver workarounds.
bool upsetsDriver(const Shape &shape, EdgeRules rules) {
  // Intel's GPU compiler crashes on two edges from one block into a phi.
  bool crashesIntel = rules.isKernel;
  // NVIDIA's driver loses what both edges of a conditional branch without a
  // merge bring to a phi that has other parents too.
  bool misleadsNvidia =
      !shape.isSwitch && shape.isStructured && !shape.isHeader;
  return shape.hasValues && (crashesIntel || misleadsNvidia);
}

Rewrite classifyConditional(const Shape &shape, EdgeRules rules) {
  // A branch without a merge is legal if one of its targets is a structured
  // exit. A back edge is not one, even if the loop header is a merge too.
  if (shape.valuesDiffer && shape.targetsMergeOrContinue && !shape.isHeader &&
      !shape.isLatch)
    return Rewrite::SplitTrueEdge;
  // Edge blocks after a latch would give its loop two back edges.
  if (rules.isKernel && !shape.isLatch)
    return Rewrite::SplitEach;
  if (shape.valuesDiffer)
    return Rewrite::ChooseThenBranch;
  if (!shape.isHeader)
    return Rewrite::MakeUnconditional;
  return rules.labelsMustDiffer ? Rewrite::SplitEach : Rewrite::Keep;
}

Rewrite classifySwitch(const Shape &shape, EdgeRules rules) {
  // No legal structure keeps a Kernel's fall-through clear of a shared phi.
  if (!shape.isHeader || (rules.isKernel && shape.targetIsFallenInto))
    return Rewrite::SplitEach;
  return shape.valuesDiffer ? Rewrite::ChooseThenBranch
                            : Rewrite::ShareEdgeBlock;
}

Rewrite classify(const Shape &shape, EdgeRules rules) {
  bool isIllegal =
      shape.valuesDiffer || (!shape.isSwitch && rules.labelsMustDiffer);
  if (!isIllegal && !upsetsDriver(shape, rules))
    return Rewrite::Keep;
  if (shape.splittingDiverges && shape.valuesDiffer)
    return Rewrite::ChooseThenBranch;
  // A shared edge block would break the structure of a fall-through.
  if (shape.splittingDiverges && shape.isSwitch && shape.targetIsFallenInto)
    return Rewrite::Keep;
  if (shape.splittingDiverges)
    return shape.isSwitch || shape.isHeader ? Rewrite::ShareEdgeBlock
                                            : Rewrite::MakeUnconditional;
  // Here edge blocks can break no rule of structure.
  if (!shape.isStructured || shape.targetsOwnMerge)
    return Rewrite::SplitEach;
  return shape.isSwitch ? classifySwitch(shape, rules)
                        : classifyConditional(shape, rules);
}

class Legalizer {
public:
  Legalizer(FlatFunction &function, FlatModule &module,
            const ConstructTree *tree, EdgeRules rules)
      : function(function), module(module), tree(tree), rules(rules) {}

  bool run();

private:
  FlatEdge &edge(BlockIndex block, uint32_t index) {
    return function[EdgeRef{block, index}];
  }
  std::vector<Group> findParallelEdges(BlockIndex block);
  Shape shapeOf(BlockIndex block, const Group &group);
  void apply(BlockIndex block, const Group &group, const Shape &shape);
  SmallVector<uint32_t> findDiffering(BlockIndex block, const Group &group);
  SmallVector<Id> signatureOf(BlockIndex block, const Group &group);
  BlockIndex chooseValues(BlockIndex block, ArrayRef<Group> groups);
  void legalize(BlockIndex block);

  FlatFunction &function;
  FlatModule &module;
  const ConstructTree *tree;
  EdgeRules rules;
  bool changed = false;
  /// By target: the last block seen to branch to it, and that edge's group.
  std::vector<std::pair<BlockIndex, uint32_t>> lastSeen;
};

/// Cases that carry no values may always share a target, and are left out.
std::vector<Group> Legalizer::findParallelEdges(BlockIndex block) {
  const FlatBranch &branch = function[block].branch;
  if (branch.kind == BranchKind::Conditional &&
      branch.edges[0].target == branch.edges[1].target)
    return {{0, 1}};
  if (branch.kind != BranchKind::Switch)
    return {};
  lastSeen.resize(function.size(), {kNoBlock, 0});
  std::vector<Group> groups;
  for (auto [index, each] : enumerate(branch.edges)) {
    if (each.arguments.empty())
      continue;
    auto &[source, group] = lastSeen[each.target];
    if (std::exchange(source, block) != block) {
      group = groups.size();
      groups.emplace_back();
    }
    groups[group].push_back(index);
  }
  erase_if(groups, [](const Group &group) { return group.size() < 2; });
  return groups;
}

Shape Legalizer::shapeOf(BlockIndex block, const Group &group) {
  const FlatEdge &first = edge(block, group[0]);
  const FlatMerge &merge = function[block].merge;
  Shape shape{.isSwitch = function[block].branch.kind == BranchKind::Switch,
              .hasValues = !first.arguments.empty(),
              .valuesDiffer = any_of(group,
                                     [&](uint32_t index) {
                                       return edge(block, index).arguments !=
                                              first.arguments;
                                     }),
              .isHeader = merge.isSelection(),
              .targetsOwnMerge =
                  merge.isSelection() && merge.block == first.target};
  if (const Reconvergence *points = rules.reconvergence)
    shape.splittingDiverges =
        !points->waitsAt(first.target, points->afterBranch(block));
  if (!tree)
    return shape;
  shape.isStructured = true;
  shape.isLatch = !shape.isSwitch &&
                  (*tree)[tree->inside(block)].kind == ConstructKind::Continue;
  shape.targetsMergeOrContinue = tree->isMergeOrContinue(first.target);
  shape.targetIsFallenInto = (*tree)[tree->around(first.target)].isFallenInto;
  return shape;
}

void Legalizer::apply(BlockIndex block, const Group &group,
                      const Shape &shape) {
  Rewrite rewrite = classify(shape, rules);
  changed |= rewrite != Rewrite::Keep;
  switch (rewrite) {
  case Rewrite::Keep:
    break;
  case Rewrite::SplitEach:
    for (uint32_t index : group)
      function.splitEdge({block, index});
    break;
  case Rewrite::SplitTrueEdge:
    function.splitEdge({block, 0});
    break;
  case Rewrite::ShareEdgeBlock: {
    BlockIndex shared = function.splitEdge({block, group[0]});
    for (uint32_t index : group)
      edge(block, index) = {shared, edge(block, index).literal};
    break;
  }
  case Rewrite::MakeUnconditional:
    function.setPlainBranch(block, edge(block, 0));
    break;
  case Rewrite::ChooseThenBranch:
    llvm_unreachable("the values have been chosen");
  }
}

/// The positions at which the group's edges pass different values.
SmallVector<uint32_t> Legalizer::findDiffering(BlockIndex block,
                                               const Group &group) {
  SmallVector<uint32_t> positions;
  for (auto [position, value] : enumerate(edge(block, group[0]).arguments))
    if (any_of(group, [&](uint32_t index) {
          return edge(block, index).arguments[position] != value;
        }))
      positions.push_back(position);
  return positions;
}

/// Groups with one signature can share the phis that hold their chosen values.
SmallVector<Id> Legalizer::signatureOf(BlockIndex block, const Group &group) {
  SmallVector<Id> signature;
  const FlatBlock &target = function[edge(block, group[0]).target];
  for (uint32_t position : findDiffering(block, group)) {
    const Parameter &parameter = target.parameters[position];
    // A phi of pointers may have to stay within one buffer.
    bool isPointer = binary::opcodeOf(module.declaration(parameter.type)[0]) ==
                     spv::Op::OpTypePointer;
    signature.push_back(isPointer ? parameter.id : parameter.type);
  }
  return signature;
}

/// Makes the arguments within each group equal. The groups have one signature.
/// Returns the block that now has the branch.
BlockIndex Legalizer::chooseValues(BlockIndex block, ArrayRef<Group> groups) {
  BlockIndex chooser = block;
  if (function[block].merge.isLoop())
    chooser = function.splitBeforeBranch(block);
  BlockIndex real = function.splitBeforeBranch(chooser);
  const FlatBlock &firstTarget = function[edge(real, groups[0][0]).target];
  for (uint32_t position : findDiffering(real, groups[0]))
    function[real].parameters.push_back(
        {module.newId(), firstTarget.parameters[position].type});

  const FlatBranch &model = function[real].branch;
  FlatBranch choice{model.kind, model.hasWeights, model.caseWords,
                    model.condition};
  // The first edge of all serves as the default of a choosing switch.
  for (const Group &group : groups) {
    const SmallVector<uint32_t> positions = findDiffering(real, group);
    for (uint32_t index : group) {
      choice.edges.push_back({real, edge(real, index).literal});
      for (auto [position, chosen] : zip(positions, function[real].parameters))
        choice.edges.back().arguments.push_back(
            std::exchange(edge(real, index).arguments[position], chosen.id));
    }
  }
  function[chooser].branch = std::move(choice);
  function[chooser].merge.block = real;
  for (uint32_t index : seq<uint32_t>(function[chooser].branch.edges.size()))
    function.splitEdge({chooser, index});
  changed = true;
  return real;
}

void Legalizer::legalize(BlockIndex block) {
  const std::vector<Group> groups = findParallelEdges(block);
  if (groups.empty())
    return;
  SmallVector<Shape> shapes;
  std::map<SmallVector<Id>, std::vector<Group>> toChoose;
  for (const Group &group : groups) {
    Shape &shape = shapes.emplace_back(shapeOf(block, group));
    if (classify(shape, rules) == Rewrite::ChooseThenBranch) {
      toChoose[signatureOf(block, group)].push_back(group);
      shape.valuesDiffer = false;
    }
  }
  for (ArrayRef<Group> alike : make_second_range(toChoose))
    block = chooseValues(block, alike);
  for (auto [group, shape] : zip(groups, shapes))
    apply(block, group, shape);
}

bool Legalizer::run() {
  for (BlockIndex block : seq(function.size()))
    legalize(block);
  return changed;
}
} // namespace

bool shouldDropSelectionMerge(const FlatBranch &header, BlockIndex merge,
                              EdgeRules rules) {
  return !rules.isKernel && rules.labelsMustDiffer &&
         header.kind == BranchKind::Conditional &&
         header.edges[0].target == header.edges[1].target &&
         header.edges[0].target != merge;
}

bool legalizeEdges(FlatFunction &function, FlatModule &module,
                   const ConstructTree *tree, EdgeRules rules) {
  return Legalizer(function, module, tree, rules).run();
}

} // namespace spvflow::cfg
