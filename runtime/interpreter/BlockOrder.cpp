//===- BlockOrder.cpp - Ranks blocks so that invocations reconverge -------===//
//
// The strongly connected components of the graph, in topological order, are its
// outermost loops and the blocks between them. Taking a loop by itself, without
// the edges to its header, gives the next level (Bourdoncle's weak topological
// order).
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

class Ranker {
public:
  explicit Ranker(Function &function)
      : function(function), nodes(function.blocks.size()) {
    for (auto [block, node] : llvm::zip(function.blocks, nodes)) {
      for (const Edge &edge : block.instructions.back().edges)
        node.successors.push_back(&nodes[edge.target]);
      if (block.declaredSuccessor != kNone)
        node.successors.push_back(&nodes[block.declaredSuccessor]);
    }
  }

  bool run() { return rankFrom(nodes.data(), kNone, 0); }

private:
  bool rankFrom(Node *entry, uint32_t loop, unsigned depth) {
    std::vector<std::vector<Node *>> components;
    for (auto found = llvm::scc_begin(entry); !found.isAtEnd(); ++found)
      components.push_back(*found);
    for (const std::vector<Node *> &component : llvm::reverse(components)) {
      // The search leaves the node by which it entered a component last.
      Node *head = component.back();
      if (component.size() > 1 || llvm::is_contained(head->successors, head)) {
        if (!rankLoop(component, loop, depth + 1))
          return false;
        continue;
      }
      Block &block = function.blocks[head - nodes.data()];
      block.rank = nextRank++;
      block.loop = loop;
    }
    return true;
  }

  bool rankLoop(llvm::ArrayRef<Node *> members, uint32_t parent,
                unsigned depth) {
    uint32_t loop = function.loops.size();
    function.loops.push_back(
        {parent, nextRank, static_cast<uint32_t>(nextRank + members.size())});
    for (Node *node : members)
      node->loop = loop;
    for (Node *node : members)
      llvm::erase_if(node->successors, [&](Node *successor) {
        return successor == members.back() || successor->loop != loop;
      });
    return depth <= binary::kMaxNestingDepth &&
           rankFrom(members.back(), loop, depth);
  }

  Function &function;
  std::vector<Node> nodes;
  uint32_t nextRank = 0;
};

} // namespace

bool orderBlocks(Function &function) { return Ranker(function).run(); }

} // namespace spvflow::interpreter
