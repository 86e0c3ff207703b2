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
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STRUCTURIZE_H
#define SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STRUCTURIZE_H

#include "cfg/FlatFunction.h"

#include <variant>

namespace spvflow::cfg {

/// The function's declared merges must come from region ops; they stay merges.
/// Returns, by block, whether the choice of structure may decide which
/// invocations run it together; or the place where constructs nest too deeply
/// for SPIR-V.
std::variant<std::vector<bool>, FlatProblem>
structurize(FlatFunction &function, FlatModuleWithIntegers &module);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_STRUCTURIZE_H
