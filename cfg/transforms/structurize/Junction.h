//===- Junction.h - Edges that share a block --------------------*- C++ -*-===//
//
// Edges to different targets can share a path if each names its target.
// The block at which they join has a parameter for that selector, and slots for
// their arguments. Only one target is meant at a time, so targets share slots.
//
//   br ^a(%x)        br ^join(0, %x)
//   br ^b(%y)   =>   br ^join(1, %y)
//                    ^join(%to, %v): br (%to == 0) ^a(%v), ^b(%v)
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_JUNCTION_H
#define SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_JUNCTION_H

#include "cfg/FlatFunction.h"

#include "llvm/ADT/DenseMap.h"

namespace spvflow::cfg {

/// What is known where edges have joined.
struct Junction {
  /// Not set if there is one target.
  Id selector = 0;
  /// Values by slot, sorted; a slot that is not listed holds undef.
  llvm::SmallVector<std::pair<uint32_t, Id>, 2> slots;
  /// Never iterated unless it has one element, so its order does not matter.
  llvm::SmallDenseSet<BlockIndex, 4> targets;

  BlockIndex onlyTarget() const {
    return targets.size() == 1 ? *targets.begin() : kNoBlock;
  }
};

/// Edges that wait for the block at which they will join.
struct Bundle {
  /// Each leads to its own target, or to the targets of its junction.
  std::vector<std::pair<EdgeRef, std::unique_ptr<Junction>>> edges;
};

class Router {
public:
  Router(FlatFunction &function, FlatModuleWithIntegers &module)
      : function(function), module(module) {}

  /// Whether all the edges lead straight to `target`; true if there are none.
  bool allLeadTo(const Bundle &bundle, BlockIndex target);
  /// Sends the edges to `block`, a new block, and gives that its parameters.
  Junction join(Bundle bundle, BlockIndex block);
  /// An edge to `target` with its arguments, for use after the junction, which
  /// no longer counts that target.
  FlatEdge take(Junction &junction, BlockIndex target);
  /// Makes it the body of `block` to test whether the selector names `target`.
  Id test(const Junction &junction, BlockIndex target, BlockIndex block);
  /// The selector's value for `target`.
  uint32_t codeOf(BlockIndex target) {
    return codes.try_emplace(target, codes.size()).first->second;
  }

private:
  llvm::SmallVector<uint32_t> slotsOf(BlockIndex target);

  FlatFunction &function;
  FlatModuleWithIntegers &module;
  llvm::DenseMap<BlockIndex, uint32_t> codes;
  llvm::DenseMap<std::pair<Id, uint32_t>, uint32_t> slotNumbers;
  std::vector<Id> slotTypes;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_STRUCTURIZE_JUNCTION_H
