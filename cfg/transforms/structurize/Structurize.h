//===- Structurize.h - Structure for any control flow -----------*- C++ -*-===//
//
// Gives a Shader function the merges that it lacks. No instruction is moved or
// copied. The steps, each in a file of its own:
//
//   MakeReducible   a cycle with several entries gets one, and a selector
//   ChooseMerges    picks the blocks that breaks and continues will lead to
//   NestConstructs  follows the dominator tree, and routes each edge
//                   that SPIR-V has no exit for through the merges around it
//
// A merge that edges to several places pass through gets a selector
// (Junction.h). A graph that has a structured shape needs none, so it gains
// only merge instructions and empty blocks.
//
// The first attempt aims at few selectors. If FindChanges shows that it changes
// which invocations run a convergent block, a second attempt follows the
// source's post-dominators, and the one with fewer changes is kept.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STRUCTURIZE_H
#define SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STRUCTURIZE_H

#include "cfg/FlatFunction.h"

#include <variant>

namespace spvflow::cfg {

/// A block that other sets of invocations may run than in the source.
struct ConvergenceChange {
  enum Kind : uint8_t {
    /// Invocations that diverge at `branch` run it apart only in the source.
    Joined,
    /// Invocations that run it together in the source are now apart.
    Split,
    /// The function is too large to compare.
    Unknown,
  };
  BlockIndex block;
  Kind kind;
  BlockIndex branch = kNoBlock;
};

/// The function's declared merges must come from region ops; they stay merges.
/// Blocks keep their numbers. Returns those of `convergentBlocks` whose sets of
/// invocations it could not keep; or the place where constructs nest too deeply
/// for SPIR-V.
std::variant<std::vector<ConvergenceChange>, FlatProblem>
structurize(FlatFunction &function, FlatModuleWithIntegers &module,
            llvm::ArrayRef<BlockIndex> convergentBlocks = {},
            bool reconvergesMaximally = false);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STRUCTURIZE_H
