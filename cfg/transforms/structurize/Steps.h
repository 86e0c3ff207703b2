//===- Steps.h - What the structurizer's steps share ------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STEPS_H
#define SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STEPS_H

#include "cfg/Dominators.h"
#include "cfg/transforms/structurize/Junction.h"

namespace spvflow::cfg {

struct BlockFacts {
  bool isLoop = false;
  /// Heads a construct of the source.
  bool isDeclared = false;
  /// The choice of structure may decide which invocations run it together.
  bool isAffected = false;
};

class Work {
public:
  Work(FlatFunction &function, FlatModuleWithIntegers &module)
      : function(function), module(module), router(function, module) {}

  FlatFunction &function;
  FlatModuleWithIntegers &module;
  Router router;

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
/// which switches on a selector.
void makeReducible(Work &work);

/// Gives each loop its continue target, and loops and switches a merge where
/// one block is to follow them. These merges are proposals: all they do is move
/// their block up the dominator tree.
void chooseMerges(Work &work);

/// Replaces all merges by final ones. Definitions may lose dominance.
std::optional<FlatProblem> nestConstructs(Work &work);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STEPS_H
