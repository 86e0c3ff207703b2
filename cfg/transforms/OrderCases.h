//===- OrderCases.h - The order of a structured switch's cases --*- C++ -*-===//
//
// SPIR-V wants the cases of one target listed together, and directly before
// those of the target that it falls into:
//
//   1: ^a, 2: ^b, 3: ^c, 4: ^a    where ^c falls into ^a
//   =>  3: ^c, 1: ^a, 4: ^a, 2: ^b
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SERIALIZER_ORDERCASES_H
#define SPVFLOW_SERIALIZER_ORDERCASES_H

#include "spvflow/cfg/FlatNest.h"

namespace spvflow::serializer {

/// Cases that are in order already stay as they are. Returns whether any moved.
bool orderCases(cfg::FlatFunction &function, const cfg::FlatNest &nest);

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_ORDERCASES_H
