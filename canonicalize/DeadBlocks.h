//===- DeadBlocks.h - Unreachable blocks that must stay ---------*- C++ -*-===//
//
// A selection needs its merge block, and a loop its continue block too, even if
// nothing reaches them. MLIR's driver erases every unreachable block, so a
// temporary switch, the anchor, leads to them while it runs:
//
//   ^entry:                          ^entry:
//     ...                              spirv.Switch %undef, [^start, ^merge]
//     spirv.Return          =>       ^start:
//   ^merge:                            ...
//     spirv.mlir.merge                 spirv.Return
//                                    ^merge:
//                                      spirv.mlir.merge
//
// No edge remains afterwards, so the points of reconvergence stay as they were.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CANONICALIZE_DEADBLOCKS_H
#define SPVFLOW_CANONICALIZE_DEADBLOCKS_H

#include "mlir/IR/Operation.h"

namespace spvflow::canonicalizer {

/// Erases the unreachable blocks of selections and loops. An unreachable merge
/// or continue block stays, with nothing but its terminator.
void pruneDeadBlocks(mlir::Operation *root);

/// While it lives, the unreachable blocks of selections, loops and functions
/// with `spirv.raw.label` marks have a predecessor. The IR does not verify
/// during that time.
class DeadBlockAnchors {
public:
  explicit DeadBlockAnchors(mlir::Operation *root);
  DeadBlockAnchors(const DeadBlockAnchors &) = delete;
  DeadBlockAnchors &operator=(const DeadBlockAnchors &) = delete;
  ~DeadBlockAnchors();

private:
  mlir::Operation *root;
  bool hasAnchors = false;
};

} // namespace spvflow::canonicalizer

#endif // SPVFLOW_CANONICALIZE_DEADBLOCKS_H
