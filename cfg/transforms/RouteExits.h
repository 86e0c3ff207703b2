//===- RouteExits.h - Breaks and continues, region by region ----*- C++ -*-===//
//
// A region cannot branch to a block of an enclosing one, so the dialect cannot
// say `if (c) break;`. An edge that would cross a selection goes to that
// selection's merge instead, with a flag and its values, and leaves again from
// there:
//
//   SelectionMerge ^m                SelectionMerge ^n
//   br %c ^break(%x), ^m      =>     br %c ^n(true, %x), ^n(false, undef)
//   ^m: ...                          ^n(%leaves, %v): br %leaves ^break(%v), ^m
//                                    ^m: ...
//
// No instruction moves, so each runs for the same invocations as before.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_ROUTEEXITS_H
#define SPVFLOW_CFG_TRANSFORMS_ROUTEEXITS_H

#include "cfg/ConstructTree.h"

namespace spvflow::cfg {

/// Returns whether any edge crossed. If so, `tree` is out of date, and some
/// definitions may no longer dominate their uses.
bool routeExits(FlatFunction &function, FlatModule &module,
                const ConstructTree &tree);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_ROUTEEXITS_H
