//===- RestoreDominance.h - Mends SSA after edges were rerouted -*- C++ -*-===//
//
// Sending an edge by way of a shared block can put a join between a definition
// and its use. The value then gets a parameter there, undef on the paths that
// never lead on to the use:
//
//   ^a: %x = ...; br ^use        ^a: %x = ...; br ^join(true, %x)
//   ^b: br ^other           =>   ^b: br ^join(false, undef)
//   ^use: f(%x)                  ^join(%go, %y): br %go ^use, ^other
//                                ^use: f(%y)
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_RESTOREDOMINANCE_H
#define SPVFLOW_CFG_TRANSFORMS_RESTOREDOMINANCE_H

#include "cfg/FlatFunction.h"

namespace spvflow::cfg {

/// The graph must be reducible, and every path that can really be taken to a
/// use must pass its definition. The new parameters may have types that no phi
/// may have: run removeIllegalPhis afterwards.
void restoreDominance(FlatFunction &function, FlatModule &module);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_RESTOREDOMINANCE_H
