#include "cfg/Dominators.h"

#include <gtest/gtest.h>
#include <random>

using namespace spvflow::cfg;

/// Whether block 0 reaches `goal` on a path without `avoided`.
static bool reaches(const Graph &graph, BlockIndex goal, BlockIndex avoided) {
  std::vector<bool> seen(graph.size());
  for (std::vector<BlockIndex> work{0}; !work.empty();) {
    BlockIndex block = work.back();
    work.pop_back();
    if (block == avoided || seen[block])
      continue;
    seen[block] = true;
    for (BlockIndex target : graph.successors(block))
      work.push_back(target);
  }
  return seen[goal];
}

TEST(Dominators, MatchTheDefinitionOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    Graph graph;
    uint32_t size = 1 + random() % 12;
    for (BlockIndex block = 0; block < size; ++block) {
      graph.addBlock();
      for (uint32_t edges = random() % 4; edges > 0; --edges)
        graph.addSuccessor(random() % size);
    }
    DominatorTree tree(graph);
    for (BlockIndex above = 0; above < size; ++above)
      for (BlockIndex below = 0; below < size; ++below)
        ASSERT_EQ(tree.dominates(above, below),
                  reaches(graph, below, kNoBlock) &&
                      !reaches(graph, below, above))
            << "round " << round;
  }
}

TEST(Dominators, LongChainNeedsNoStack) {
  constexpr uint32_t kSize = 200000;
  Graph graph;
  for (BlockIndex block = 0; block < kSize; ++block) {
    graph.addBlock();
    graph.addSuccessor(block + 1 < kSize ? block + 1 : 1);
  }
  EXPECT_EQ(DominatorTree(graph).immediateDominator(kSize - 1), kSize - 2);
  EXPECT_EQ(graph.postOrder().front(), kSize - 1);
}
