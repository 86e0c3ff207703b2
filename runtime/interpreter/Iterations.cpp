//===- Iterations.cpp - Counts the iterations of loops around barriers ----===//
//
// Two subgroups that wait at one barrier in different iterations of a loop have
// diverged. To tell, each loop around a barrier counts its iterations in a
// register.
//
// The strongly connected components of the graph are its outermost loops,
// irreducible ones too. Taking a loop by itself, without the edges to its
// header, gives the next level. A `spirv.mlir.loop` keeps the blocks on its way
// out.
//
//===----------------------------------------------------------------------===//

#include "binary/Words.h"
#include "runtime/interpreter/Code.h"

#include "llvm/ADT/SCCIterator.h"

namespace {
struct Node {
  llvm::SmallVector<Node *, 2> successors;
  /// The innermost loop found around it so far.
  uint32_t loop = spvflow::interpreter::kNone;
};
} // namespace

template <>
struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;
  static Node *getEntryNode(Node *node) { return node; }
  // NOLINTBEGIN(readability-identifier-naming)
  static Node **child_begin(Node *node) { return node->successors.begin(); }
  static Node **child_end(Node *node) { return node->successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace spvflow::interpreter {
namespace {

class IterationCounter {
public:
  explicit IterationCounter(Function &function)
      : function(function), nodes(function.blocks.size()) {
    for (auto [block, node] : llvm::zip(function.blocks, nodes)) {
      for (const Edge &edge : block.edges)
        node.successors.push_back(&nodes[edge.target]);
      if (block.declaredSuccessor != kNone)
        node.successors.push_back(&nodes[block.declaredSuccessor]);
    }
  }

  bool run() {
    if (!findLoops(nodes.data(), kNone, 0))
      return false;
    for (auto [block, node] : llvm::zip(function.blocks, nodes))
      if (block.needsAllLanes)
        addCounters(block, node.loop);
    for (auto [block, node] : llvm::zip(function.blocks, nodes))
      for (Edge &edge : block.edges)
        updateCounters(edge, node.loop);
    return true;
  }

private:
  /// Loops are numbered in pre-order.
  struct Loop {
    uint32_t parent;
    const Node *header;
    /// The number after those of the loops inside it.
    uint32_t end = 0;
    uint32_t counter = kNone;
  };

  bool findLoops(Node *entry, uint32_t parent, unsigned depth) {
    std::vector<std::vector<Node *>> cycles;
    for (auto found = llvm::scc_begin(entry); !found.isAtEnd(); ++found)
      if (found.hasCycle())
        cycles.push_back(*found);
    return llvm::all_of(cycles, [&](llvm::ArrayRef<Node *> members) {
      return depth < binary::kMaxNestingDepth &&
             addLoop(members, parent, depth + 1);
    });
  }

  bool addLoop(llvm::ArrayRef<Node *> members, uint32_t parent,
               unsigned depth) {
    // The search leaves the node by which it entered a component last.
    Node *header = members.back();
    uint32_t loop = loops.size();
    loops.push_back({parent, header});
    for (Node *node : members)
      node->loop = loop;
    for (Node *node : members)
      llvm::erase_if(node->successors, [&](Node *successor) {
        return successor == header || successor->loop != loop;
      });
    bool fits = findLoops(header, loop, depth);
    loops[loop].end = loops.size();
    return fits;
  }

  void addCounters(Block &block, uint32_t loop) {
    for (; loop != kNone; loop = loops[loop].parent) {
      if (loops[loop].counter == kNone)
        loops[loop].counter = function.registerCount++;
      block.counters.push_back(loops[loop].counter);
    }
  }

  /// Counts afresh for the loops that the edge enters, and on for the one that
  /// it repeats. `source` is the innermost loop around the edge's start.
  void updateCounters(Edge &edge, uint32_t source) {
    const Node &target = nodes[edge.target];
    uint32_t loop = target.loop;
    for (; loop != kNone && (source < loop || source >= loops[loop].end);
         loop = loops[loop].parent)
      if (loops[loop].counter != kNone)
        edge.countersToReset.push_back(loops[loop].counter);
    if (loop != kNone && loops[loop].header == &target)
      edge.counterToIncrement = loops[loop].counter;
  }

  Function &function;
  std::vector<Node> nodes;
  std::vector<Loop> loops;
};

} // namespace

bool countIterations(Function &function) {
  return IterationCounter(function).run();
}

} // namespace spvflow::interpreter
