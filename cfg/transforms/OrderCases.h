//===- OrderCases.h - The order of a structured switch's cases --*- C++ -*-===//
//
// SPIR-V wants the cases of one target listed together, and directly before
// those of the target that it falls into:
//
//   1: ^a, 2: ^b, 3: ^c, 4: ^a    where ^c falls into ^a
//   =>  3: ^c, 1: ^a, 4: ^a, 2: ^b
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_ORDERCASES_H
#define SPVFLOW_CFG_TRANSFORMS_ORDERCASES_H

#include "cfg/ConstructTree.h"

namespace spvflow::cfg {

/// Cases that are in order already stay as they are. Returns whether any moved.
bool orderCases(FlatFunction &function, const ConstructTree &tree);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_ORDERCASES_H
