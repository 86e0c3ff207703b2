//===- Tangles.h - Which invocations run a node together --------*- C++ -*-===//
//
// This is the fuzzer's own statement of convergence, and shares no code with
// the prover, the structurizer or the interpreter. Each invocation keeps the
// list of nodes that it has run. On reaching a node at which it reconverges, it
// forgets all since the branch or construct that the node closes. Invocations
// with equal lists run together: they form a *tangle*, in the specification's
// word.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_FUZZ_GENERATORS_TANGLES_H
#define SPVFLOW_FUZZ_GENERATORS_TANGLES_H

#include "fuzz/generators/Recipe.h"

namespace spvflow::fuzz {

class TangleTracker {
public:
  explicit TangleTracker(const Recipe &recipe);

  /// Follows an invocation to its next node. Node 0 starts a new invocation.
  void enter(NodeIndex node);
  const std::vector<NodeIndex> &tangle() const { return history; }
  /// Whether the invocation is within a switch whose cases share a target or
  /// fall through. SPIR-V leaves it to the driver which of those run together.
  bool dependsOnDriver() const;

private:
  /// A promise to reconverge at `join` with all that had the same history.
  struct Frame {
    NodeIndex join;
    size_t historySize;
    bool dependsOnDriver;
  };
  /// By node, the joins of the frames that it opens, outermost first.
  std::vector<llvm::SmallVector<NodeIndex>> joins;
  std::vector<bool> isAmbiguousSwitch;
  /// A switch in plain blocks that has a case from which its join is never
  /// reached. The structurizer may make a case of that join, and not a merge.
  std::vector<bool> hasAmbiguousJoin;

  std::vector<NodeIndex> history;
  std::vector<Frame> frames;
};

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_TANGLES_H
