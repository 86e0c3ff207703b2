//===- LoopsTest.cpp - Natural loops --------------------------------------===//

#include "cfg/Loops.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

using namespace spvflow::cfg;

/// The header, and the blocks that reach its back edges without passing it.
static std::set<BlockIndex> loopOf(BlockIndex header, const Graph &sources,
                                   const DominatorTree &dominators) {
  std::set<BlockIndex> loop;
  std::vector<BlockIndex> work;
  for (BlockIndex source : sources.successors(header))
    if (dominators.dominates(header, source))
      work = {header};
  while (!work.empty()) {
    BlockIndex block = work.back();
    work.pop_back();
    if (dominators.dominates(header, block) && loop.insert(block).second)
      for (BlockIndex source : sources.successors(block))
        work.push_back(source);
  }
  return loop;
}

TEST(Loops, MatchTheDefinitionOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    SCOPED_TRACE(round);
    Graph graph;
    uint32_t size = 1 + random() % 12;
    for (BlockIndex block = 0; block < size; ++block) {
      graph.addBlock();
      for (uint32_t edges = random() % 4; edges > 0; --edges)
        graph.addSuccessor(random() % size);
    }
    const Graph sources = graph.reversed();
    const DominatorTree dominators(graph);
    const LoopForest loops(sources, dominators, graph.postOrder());
    for (BlockIndex header = 0; header < size; ++header) {
      std::set<BlockIndex> loop = loopOf(header, sources, dominators);
      for (BlockIndex block = 0; block < size; ++block) {
        ASSERT_EQ(loops.contains(header, block), loop.contains(block));
        if (dominators.dominates(header, block))
          ASSERT_LE(loops.position(header), loops.position(block));
      }
    }
  }
}
