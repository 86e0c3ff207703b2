//===- LegalizeEdges.h - Splits parallel edges ------------------*- C++ -*-===//
//
// A phi has one entry per predecessor block, so two edges from one block cannot
// carry different values. Each such edge gets a block of its own:
//
//   br %c ^t(%a), ^t(%b)    =>    br %c ^e1, ^e2
//                                 ^e1: br ^t(%a)
//                                 ^e2: br ^t(%b)
//
// Where that would break the structure, a private selection on the same
// condition chooses the values first, and the real branch follows with equal
// arguments:
//
//   SelectionMerge ^m; br %c ^e1, ^e2
//   ^e1: br ^m(%a)
//   ^e2: br ^m(%b)
//   ^m(%v): br ^t(%v)
//
// "Parallel edges" in docs/translation.md has the table of all rewrites.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_LEGALIZEEDGES_H
#define SPVFLOW_CFG_TRANSFORMS_LEGALIZEEDGES_H

#include "cfg/ConstructTree.h"

namespace spvflow::cfg {

class Reconvergence;

struct EdgeRules {
  bool isKernel;
  /// From SPIR-V 1.6 on, and under maximal reconvergence.
  bool labelsMustDiffer;
  /// Set if edges with one target must still reach it together, because a
  /// Kernel has a convergent instruction. A Shader's structure sees to that.
  const Reconvergence *reconvergence = nullptr;
};

/// Whether a Shader's selection is better off without its merge instruction:
/// its header has two edges to one block other than `merge`, and their labels
/// must differ. Driver workaround: edge blocks would meet before the merge,
/// which Mesa 22 refuses. Without the merge the branch becomes a plain one, and
/// the caller must structurize whatever still leads to `merge`.
bool shouldDropSelectionMerge(const FlatBranch &header, BlockIndex merge,
                              EdgeRules rules);

/// `tree` describes the function as it is on entry, or is null if the function
/// has no structure to keep. Returns whether anything changed.
bool legalizeEdges(FlatFunction &function, FlatModule &module,
                   const ConstructTree *tree, EdgeRules rules);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_LEGALIZEEDGES_H
