//===- Reconvergence.h - Where invocations meet again -----------*- C++ -*-===//
//
// Invocations that take different edges of a branch reconverge at
//
//   - the merge block, if the branch ends the header of a selection;
//   - otherwise its immediate post-dominator in the construct that holds it,
//     where a nested construct counts as one block whose returns are ignored;
//   - failing that, the continue target or the merge block of that construct.
//
// One that breaks or continues skips this block and waits at a later one. So
// the blocks form a tree, in which a block's parent is where invocations that
// run it together are next sure to meet. Diverged invocations reconverge at the
// first block that both reach, from the branch's reconvergence point up to the
// root.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_CONVERGENCE_RECONVERGENCE_H
#define SPVFLOW_CFG_CONVERGENCE_RECONVERGENCE_H

#include "cfg/Dominators.h"

namespace spvflow::cfg {

struct FlatFunction;

/// What reconvergence depends on in a block, besides its edges.
struct BlockRole {
  enum Kind : uint8_t { Plain, SelectionHeader, LoopHeader };
  Kind kind = Plain;
  /// It ends in OpUnreachable, so it is no exit of the function.
  bool isDeadEnd = false;
  /// A header may leave out either of these if no branch reaches it.
  BlockIndex merge = kNoBlock, continueTarget = kNoBlock;
};

class Reconvergence {
public:
  /// Block 0 is the entry. If the constructs do not nest, as a Kernel's need
  /// not, all merges are ignored.
  Reconvergence(const Graph &branches, llvm::ArrayRef<BlockRole> roles);
  explicit Reconvergence(const FlatFunction &function);

  bool ignoresMerges() const { return !isNested; }
  /// The root of the tree, which is no block: invocations never meet there.
  BlockIndex never() const { return parents.size(); }
  /// Where invocations that diverge at the end of `block` reconverge.
  BlockIndex afterBranch(BlockIndex block) const { return branchPoints[block]; }
  BlockIndex parent(BlockIndex block) const { return parents[block]; }
  /// Whether an invocation that is to reconverge at `point` waits on reaching
  /// `block`, which is so for `point` and its ancestors.
  bool waitsAt(BlockIndex block, BlockIndex point) const {
    return tree.dominates(block, point);
  }
  /// The place of a point in a pre-order of the tree.
  uint32_t position(BlockIndex point) const { return tree.position(point); }

private:
  DominatorTree build(const Graph &branches, llvm::ArrayRef<BlockRole> roles);

  std::vector<BlockIndex> parents, branchPoints;
  bool isNested = true;
  DominatorTree tree;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_CONVERGENCE_RECONVERGENCE_H
