//===- CompareConvergence.h - Compares two structures -----------*- C++ -*-===//
//
// Two functions that run the same instructions may still run them with
// different sets of invocations. The sets are equal if any two invocations that
// run a convergent instruction together on one side do so on the other. The
// comparison therefore follows a pair of invocations down all pairs of paths,
// and tracks for each side whether they are together, or else where they will
// reconverge.
//
// Any branch may be divergent, whatever its condition.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_CONVERGENCE_COMPARECONVERGENCE_H
#define SPVFLOW_CFG_CONVERGENCE_COMPARECONVERGENCE_H

#include "cfg/convergence/Reconvergence.h"

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <optional>

namespace spvflow::cfg {

/// The paths that one invocation can take through both functions at once. A
/// node is a position on each side, and node 0 is in both entry blocks.
class PairedPaths {
public:
  using NodeIndex = uint32_t;
  /// Names a list of blocks. Equal lists have one number, and zero is empty.
  using Path = uint32_t;

  /// Going to `node`, after entering the blocks of a path on each side.
  struct Move {
    NodeIndex node;
    std::array<Path, 2> paths;
    auto operator<=>(const Move &) const = default;
  };
  struct Node {
    /// Both sides run a convergent instruction here, before the moves.
    bool isConvergent = false;
    llvm::SmallVector<Move, 2> moves;
  };

  explicit PairedPaths(size_t size) : nodes(size) {}

  void addMove(NodeIndex from, NodeIndex to,
               std::array<llvm::ArrayRef<BlockIndex>, 2> blocks);
  BlockIndex first(Path path) const { return cells[path].first; }
  BlockIndex last(Path path) const { return cells[path].last; }
  Path rest(Path path) const { return cells[path].rest; }

  std::vector<Node> nodes;

private:
  struct Cell {
    BlockIndex first, last;
    Path rest;
  };
  std::vector<Cell> cells{1};
  llvm::DenseMap<std::pair<BlockIndex, Path>, Path> numbers;
};

/// Two invocations can run `node` together on one side, but not on the other.
struct ConvergenceDifference {
  PairedPaths::NodeIndex node;
  /// The side on which they are apart, and its block at which they diverged.
  unsigned apartSide;
  BlockIndex branch;
};

/// One difference for each convergent node that has any, with those found by
/// short paths first. Nothing if the graph needs more work than its size
/// allows.
std::optional<std::vector<ConvergenceDifference>>
compareConvergence(PairedPaths paths,
                   std::array<const Reconvergence *, 2> sides);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_CONVERGENCE_COMPARECONVERGENCE_H
