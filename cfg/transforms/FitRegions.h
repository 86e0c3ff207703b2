//===- FitRegions.h - Shapes a graph as region ops need it ------*- C++ -*-===//
//
// Afterwards:
//   - a loop is entered by one plain branch, and has its own continue block;
//   - a continue construct is a chain of blocks and nested constructs;
//   - no edge crosses a selection (RouteExits.h);
//   - neither of two shapes is left that MLIR's canonicalizer breaks. It erases
//     a merge or continue block that no branch leads to, so such a block gets a
//     branch that is never taken. And it turns an if/else of two stores into a
//     spirv.Select, losing the results, so that gets one more block.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_FITREGIONS_H
#define SPVFLOW_CFG_TRANSFORMS_FITREGIONS_H

#include "cfg/ConstructTree.h"

#include <variant>

namespace spvflow::cfg {

/// Returns the construct tree of the function as it is afterwards, or else why
/// its constructs do not nest; the function is then of no further use.
std::variant<ConstructTree, FlatProblem> fitRegions(FlatFunction &function,
                                                    FlatModule &module);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_FITREGIONS_H
