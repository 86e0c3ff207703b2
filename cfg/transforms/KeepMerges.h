//===- KeepMerges.h - Selections that make no choice ------------*- C++ -*-===//
//
// A selection whose header has only one target usually needs no merge. But its
// merge is still where invocations reconverge, if they diverge further inside.
// A switch with no cases can declare it:
//
//   br ^a                       SelectionMerge ^m; switch 0 ^h
//   ^a: br %c ^b, ^m     =>     ^h: br ^a
//                               ^a: br %c ^b, ^m
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_KEEPMERGES_H
#define SPVFLOW_CFG_TRANSFORMS_KEEPMERGES_H

#include "cfg/FlatFunction.h"

namespace spvflow::cfg {

/// A selection whose header has one target, by one edge or by two.
struct SingleTargetSelection {
  BlockIndex header;
  /// kNoBlock if no branch reaches it.
  BlockIndex merge;
};

/// Declares the merges of those selections that hold more than straight-line
/// code. Inner selections must be listed first. Returns whether any did.
bool keepMerges(FlatFunction &function, FlatModuleWithIntegers &module,
                llvm::ArrayRef<SingleTargetSelection> selections);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_KEEPMERGES_H
