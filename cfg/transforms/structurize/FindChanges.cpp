//===- FindChanges.cpp - What structure did to convergence ----------------===//
//
// Each edge of the source has become a path through added blocks, along which
// all selectors are constants. Following those paths pairs the two functions.
//
//===----------------------------------------------------------------------===//

#include "cfg/convergence/CompareConvergence.h"
#include "cfg/transforms/structurize/Steps.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
class PathFinder {
public:
  PathFinder(const FlatFunction &source, const FlatFunction &result,
             FlatModuleWithIntegers &module)
      : source(source), result(result), module(module) {}

  /// The blocks of the result that an edge of the source enters. The last is
  /// the edge's target.
  ArrayRef<BlockIndex> pathOf(EdgeRef edge);

private:
  Id valueOf(Id id) const { return values.lookup_or(id, id); }
  const FlatBlock &take(const FlatEdge &edge);
  const FlatEdge &selectedEdge(BlockIndex block);

  const FlatFunction &source, &result;
  FlatModuleWithIntegers &module;
  /// By added switch and constant, the index of the edge for that case.
  DenseMap<BlockIndex, DenseMap<Id, uint32_t>> cases;
  SmallVector<BlockIndex> path;
  SmallDenseMap<Id, Id, 16> values;
};

const FlatBlock &PathFinder::take(const FlatEdge &edge) {
  SmallVector<Id> passed;
  for (Id argument : edge.arguments)
    passed.push_back(valueOf(argument));
  for (auto [parameter, value] : zip(result[edge.target].parameters, passed))
    values[parameter.id] = value;
  path.push_back(edge.target);
  return result[edge.target];
}

/// For an added block. Its body is empty, or else the test of Router::test.
const FlatEdge &PathFinder::selectedEdge(BlockIndex block) {
  const FlatBranch &branch = result[block].branch;
  if (ArrayRef<uint32_t> test = result.words(result[block].body); !test.empty())
    return branch.edges[valueOf(test[3]) == test[4] ? 0 : 1];
  if (branch.kind != BranchKind::Switch)
    return branch.edges.front();
  auto [known, isNew] = cases.try_emplace(block);
  for (uint32_t index = 1; isNew && index < branch.edges.size(); ++index)
    known->second[module.integer(branch.edges[index].literal)] = index;
  return branch.edges[known->second.lookup(valueOf(branch.condition))];
}

ArrayRef<BlockIndex> PathFinder::pathOf(EdgeRef edge) {
  path.clear();
  values.clear();
  const FlatBlock *block = &result[edge.source];
  // A loop header has handed its branch to an added block.
  if (source[edge.source].merge.isLoop())
    block = &take(block->branch.edges.front());
  take(block->branch.edges[edge.index]);
  while (path.back() >= source.size())
    take(selectedEdge(path.back()));
  return path;
}

bool isRuledOut(const FlatBranch &branch, uint32_t edge, FlatModule &module) {
  if (branch.kind != BranchKind::Conditional)
    return false;
  ArrayRef<uint32_t> constant = module.declaration(branch.condition);
  return !constant.empty() &&
         binary::opcodeOf(constant[0]) ==
             (edge == 0 ? spv::Op::OpConstantFalse : spv::Op::OpConstantTrue);
}

/// Its nodes are the source's blocks. Nothing if the paths are too long in all.
std::optional<PairedPaths> pairPaths(const FlatFunction &source,
                                     const FlatFunction &result,
                                     FlatModuleWithIntegers &module) {
  constexpr int64_t kBaseBudget = 4'000'000, kBudgetPerBlock = 32;
  int64_t budget = kBaseBudget + kBudgetPerBlock * result.size();
  PairedPaths paths(source.size());
  PathFinder finder(source, result, module);
  for (BlockIndex block : source.graph().postOrder()) {
    const FlatBranch &branch = source[block].branch;
    for (uint32_t index = 0; index < branch.edges.size(); ++index) {
      if (isRuledOut(branch, index, module))
        continue;
      ArrayRef<BlockIndex> path = finder.pathOf({block, index});
      paths.addMove(block, path.back(), {path.take_back(), path});
      budget -= static_cast<int64_t>(path.size());
      if (budget < 0)
        return std::nullopt;
    }
  }
  return paths;
}
} // namespace

std::vector<ConvergenceChange>
findChanges(const FlatFunction &source, const FlatFunction &result,
            FlatModuleWithIntegers &module,
            ArrayRef<BlockIndex> convergentBlocks) {
  std::optional<std::vector<ConvergenceDifference>> differences;
  if (std::optional<PairedPaths> paths = pairPaths(source, result, module)) {
    for (BlockIndex block : convergentBlocks)
      paths->nodes[block].isConvergent = true;
    const Reconvergence before(source), after(result);
    differences = compareConvergence(std::move(*paths), {&before, &after});
  }
  std::vector<ConvergenceChange> changes;
  if (!differences) {
    for (BlockIndex block : convergentBlocks)
      changes.push_back({block, ConvergenceChange::Unknown});
    return changes;
  }
  for (const ConvergenceDifference &difference : *differences)
    changes.push_back({difference.node,
                       difference.apartSide == 0 ? ConvergenceChange::Joined
                                                 : ConvergenceChange::Split,
                       difference.branch});
  return changes;
}

} // namespace spvflow::cfg
