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

#ifndef SPVFLOW_DESERIALIZER_FITREGIONS_H
#define SPVFLOW_DESERIALIZER_FITREGIONS_H

#include "spvflow/cfg/FlatNest.h"

#include <variant>

namespace spvflow::deserializer {

/// Returns the nest of the function as it is afterwards, or else why its merges
/// describe no nest; the function is then of no further use.
std::variant<cfg::FlatNest, cfg::FlatProblem>
fitRegions(cfg::FlatFunction &function, cfg::FlatModule &module);

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_FITREGIONS_H
