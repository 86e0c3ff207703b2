//===- Steps.h - What the structurizer's steps share ------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STEPS_H
#define SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STEPS_H

#include "cfg/Dominators.h"
#include "cfg/transforms/structurize/Junction.h"
#include "cfg/transforms/structurize/Structurize.h"

namespace spvflow::cfg {

struct BlockFacts {
  bool isLoop = false;
  /// Heads a construct of the source.
  bool isDeclared = false;
};

/// What to aim for where there is a choice of loops and their merges.
enum class Goal : uint8_t {
  FewestSelectors,
  /// Loops end where the source reconverges, though that may take more loops
  /// and more selectors.
  SourceReconvergence,
};

class Work {
public:
  Work(FlatFunction &function, FlatModuleWithIntegers &module, Goal goal)
      : function(function), module(module), goal(goal),
        router(function, module) {}

  FlatFunction &function;
  FlatModuleWithIntegers &module;
  Goal goal;
  Router router;
  /// Whether paths may meet only at merges, continue targets and cases.
  bool reconvergesMaximally = false;

  BlockFacts &facts(BlockIndex block) {
    if (block >= all.size())
      all.resize(function.size());
    return all[block];
  }

private:
  std::vector<BlockFacts> all;
};

/// The branches, and edges from each header to its merge and continue target.
Graph structuralGraph(const FlatFunction &function);

/// Sends all edges into a cycle that has several entries to one new block,
/// which switches on a selector. For Goal::SourceReconvergence, also splits a
/// cycle into nested ones where the source reconverges within it.
void makeReducible(Work &work);

/// Gives each loop its continue target, and loops and switches a merge where
/// one block is to follow them. These merges are proposals: all they do is move
/// their block up the dominator tree.
void chooseMerges(Work &work);

/// Replaces all merges by final ones. Definitions may lose dominance.
std::optional<FlatProblem> nestConstructs(Work &work);

/// The convergent blocks whose sets of invocations differ in `result`, which
/// the steps above have made from a copy of `source`.
std::vector<ConvergenceChange>
findChanges(const FlatFunction &source, const FlatFunction &result,
            FlatModuleWithIntegers &module,
            llvm::ArrayRef<BlockIndex> convergentBlocks);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STEPS_H
