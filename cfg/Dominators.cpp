//===- Dominators.cpp - Dominator trees -----------------------------------===//
//
// Lengauer and Tarjan's algorithm with path compression. Blocks are renamed by
// their depth-first number while it runs. The tree is then numbered so that a
// subtree is an interval, and dominance is one comparison.
//
//===----------------------------------------------------------------------===//

#include "cfg/Dominators.h"

#include "llvm/ADT/SmallVector.h"

namespace spvflow::cfg {
namespace {
constexpr uint32_t kNone = ~0U;

/// A reachable block. All fields but `block` are depth-first numbers.
struct Vertex {
  BlockIndex block;
  uint32_t parent;
  uint32_t semi;
  /// The vertex of least `semi` on the compressed path to `ancestor`.
  uint32_t best;
  uint32_t ancestor = kNone;
  uint32_t dominator = 0;
  /// The vertices whose semidominator this is, as a linked list.
  uint32_t bucket = kNone;
  uint32_t nextInBucket = kNone;
};

class Solver {
public:
  Solver(const Graph &graph, BlockIndex root) : number(graph.size(), kNone) {
    vertices.reserve(graph.size());
    llvm::SmallVector<std::pair<BlockIndex, uint32_t>, 32> work{{root, 0}};
    while (!work.empty()) {
      auto [block, parent] = work.pop_back_val();
      if (number[block] != kNone)
        continue;
      uint32_t own = number[block] = vertices.size();
      vertices.push_back({block, parent, own, own});
      for (BlockIndex target : graph.successors(block))
        if (number[target] == kNone)
          work.emplace_back(target, own);
    }
  }

  llvm::ArrayRef<Vertex> solve(const Graph &reversed) {
    for (uint32_t own = vertices.size(); own-- > 1;) {
      Vertex &vertex = vertices[own];
      for (BlockIndex source : reversed.successors(vertex.block))
        if (number[source] != kNone)
          vertex.semi =
              std::min(vertex.semi, vertices[evaluate(number[source])].semi);
      vertex.nextInBucket = std::exchange(vertices[vertex.semi].bucket, own);
      vertex.ancestor = vertex.parent;
      uint32_t waiting = std::exchange(vertices[vertex.parent].bucket, kNone);
      for (; waiting != kNone; waiting = vertices[waiting].nextInBucket) {
        uint32_t best = evaluate(waiting);
        vertices[waiting].dominator =
            vertices[best].semi < vertices[waiting].semi ? best : vertex.parent;
      }
    }
    for (Vertex &vertex : vertices)
      if (vertex.dominator != vertex.semi)
        vertex.dominator = vertices[vertex.dominator].dominator;
    return vertices;
  }

private:
  uint32_t evaluate(uint32_t start) {
    if (vertices[start].ancestor == kNone)
      return start;
    for (uint32_t at = start; vertices[vertices[at].ancestor].ancestor != kNone;
         at = vertices[at].ancestor)
      path.push_back(at);
    while (!path.empty()) {
      Vertex &vertex = vertices[path.pop_back_val()];
      const Vertex &above = vertices[vertex.ancestor];
      if (vertices[above.best].semi < vertices[vertex.best].semi)
        vertex.best = above.best;
      vertex.ancestor = above.ancestor;
    }
    return vertices[start].best;
  }

  llvm::SmallVector<uint32_t, 32> number;
  llvm::SmallVector<Vertex, 32> vertices;
  llvm::SmallVector<uint32_t, 32> path;
};
} // namespace

DominatorTree::DominatorTree(const Graph &graph, const Graph &reversed,
                             BlockIndex root)
    : nodes(graph.size()) {
  Solver solver(graph, root);
  llvm::ArrayRef<Vertex> vertices = solver.solve(reversed);

  // A dominator has the smaller number, so sizes add up in one backward pass
  // and intervals are handed out in one forward pass.
  for (uint32_t own = vertices.size(); own-- > 0;) {
    Node &node = nodes[vertices[own].block];
    ++node.size;
    if (own != 0) {
      node.parent = vertices[vertices[own].dominator].block;
      nodes[node.parent].size += node.size;
    }
  }
  order.resize(vertices.size());
  llvm::SmallVector<uint32_t, 32> nextFree(vertices.size(), 0);
  for (uint32_t own = 0; own < vertices.size(); ++own) {
    Node &node = nodes[vertices[own].block];
    node.position = nextFree[vertices[own].dominator];
    nextFree[vertices[own].dominator] += node.size;
    nextFree[own] = node.position + 1;
    order[node.position] = vertices[own].block;
  }
}

} // namespace spvflow::cfg
