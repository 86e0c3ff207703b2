//===- FitRegions.h - Shapes a graph as region ops need it ------*- C++ -*-===//
//
// Afterwards:
//   - a loop is entered by one plain branch, and has a continue block of its
//   own;
//   - a continue construct is a chain of blocks and nested constructs;
//   - no edge crosses a selection (RouteExits.h);
//   - a branch leads to every merge and continue block. MLIR's canonicalizer
//   would
//     erase one that none leads to, and leave a region op that does not verify,
//     so such a block gets a branch that is never taken.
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
