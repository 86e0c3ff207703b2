//===- BuildRegions.h - A flat function to blocks and regions ---*- C++ -*-===//
//
// The inverse of the serializer's Flatten.h. In structured order a construct's
// blocks come together, so each region is built once, in place: a header opens
// it, and its merge closes it and carries on in the block that holds the op.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_BUILDREGIONS_H
#define SPVFLOW_DESERIALIZER_BUILDREGIONS_H

#include "cfg/ConstructTree.h"
#include "deserializer/BuildOps.h"
#include "deserializer/Locator.h"

namespace spvflow::deserializer {

/// Fills `entry` and the blocks after it; its arguments are defined already.
/// `tree` comes from fitRegions. Without one, merges become raw marks. `offset`
/// is where the function starts in the binary.
void buildRegions(const cfg::FlatFunction &function,
                  const cfg::ConstructTree *tree, size_t offset,
                  mlir::Block *entry, OpFactory &factory, Locator *locator);

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_BUILDREGIONS_H
