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

#ifndef SPVFLOW_DESERIALIZER_ROUTEEXITS_H
#define SPVFLOW_DESERIALIZER_ROUTEEXITS_H

#include "spvflow/cfg/FlatNest.h"

namespace spvflow::deserializer {

/// Returns whether any edge crossed. If so, `nest` is out of date, and some
/// definitions may no longer dominate their uses.
bool routeExits(cfg::FlatFunction &function, cfg::FlatModule &module,
                const cfg::FlatNest &nest);

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_ROUTEEXITS_H
