//===- ProgramsTest.cpp - Generating, enumerating and shrinking -----------===//

#include "binary/SpirvTools.h"
#include "fuzz/generators/Answer.h"
#include "fuzz/generators/Build.h"
#include "fuzz/generators/Enumerate.h"
#include "fuzz/generators/Features.h"
#include "fuzz/generators/Generate.h"
#include "fuzz/generators/Shrink.h"
#include "test/unit/support/Translate.h"

#include "mlir/IR/Verifier.h"

#include <gmock/gmock.h>
#include <numeric>
#include <set>

using namespace spvflow;
using namespace spvflow::fuzz;
using testing::ElementsAre;

namespace {

TEST(Generate, DependsOnTheSeedAlone) {
  EXPECT_EQ(generate(7), generate(7));
  EXPECT_NE(generate(7), generate(8));
}

TEST(Generate, CoversEveryFeature) {
  Features seen;
  for (uint64_t seed = 0; seed < 500; ++seed)
    seen |= featuresOf(generate(seed));
  for (auto [index, name] : llvm::enumerate(kFeatureNames))
    EXPECT_TRUE(seen[index]) << name.str();
}

TEST(Generate, ModulesVerifyAndEnd) {
  test::Session session;
  for (Shape shape : {Shape::Graph, Shape::Regions, Shape::Mixed}) {
    for (uint64_t seed = 0; seed < 100; ++seed) {
      Recipe recipe = generate(seed, {.shape = shape});
      ASSERT_TRUE(isBuildable(recipe) && answerOf(recipe)) << seed;
      auto module = buildModule(recipe, session.context.get());
      ASSERT_TRUE(mlir::succeeded(mlir::verify(*module)))
          << session.messages << test::print(*module);
    }
  }
}

TEST(Generate, RegionsNeedNoStructurizer) {
  test::Session session;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    auto module = buildModule(generate(seed, {Flavour::Shader, Shape::Regions}),
                              session.context.get());
    std::vector<uint32_t> words =
        session.serialize(*module, {.structurize = Structurize::Error});
    ASSERT_EQ(session.messages + binary::runSpirvVal(words).message, "")
        << seed << test::print(*module);
  }
}

TEST(Generate, BinariesAreValid) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    binary::Words words = buildBinary(generate(seed, {.shape = Shape::Binary}));
    ASSERT_EQ(binary::runSpirvVal(words).message, "")
        << seed << llvm::cantFail(binary::disassemble(words));
  }
}

/// The entry passes 10 on its true edge and 20 on its false one.
Recipe twoParallelEdges() {
  Recipe recipe{.invocations = 2};
  recipe.nodes = {{.mark = {1}, .edges = {{1, 0, {{10}}}, {1, 1, {{20}}}}},
                  {.parameters = {Type::I32}, .mark = {2, 1, 0}}};
  return recipe;
}

TEST(Answer, LogsWhatEachEdgeDelivers) {
  Answer answer = *answerOf(twoParallelEdges());
  EXPECT_THAT(answer.before,
              testing::AnyOf(ElementsAre(2, 5, 1, 0, 0, 0, 0, 0),
                             ElementsAre(2, 5, 0, 0, 0, 1, 0, 0)));
  if (answer.before[2])
    EXPECT_THAT(answer.after, ElementsAre(5, 8, 1, 10, 12, 1, 20, 22));
  else
    EXPECT_THAT(answer.after, ElementsAre(5, 8, 1, 20, 22, 1, 10, 12));
}

TEST(Answer, IsMissingWhereNoPathReturns) {
  Recipe recipe = twoParallelEdges();
  recipe.nodes[1].traps = true;
  EXPECT_FALSE(answerOf(recipe));
}

using Lists = std::vector<std::vector<NodeIndex>>;

/// The smallest of a graph's numberings, by trying them all.
Lists smallestNumbering(const Lists &graph) {
  std::vector<NodeIndex> names(graph.size());
  std::iota(names.begin(), names.end(), 0);
  Lists smallest = graph;
  while (std::next_permutation(names.begin() + 1, names.end())) {
    Lists renamed(graph.size());
    for (auto [block, targets] : llvm::enumerate(graph))
      for (NodeIndex target : targets)
        renamed[names[block]].push_back(names[target]);
    smallest = std::min(smallest, renamed);
  }
  return smallest;
}

/// Visits every numbered graph that agrees with `graph` before `block`.
void forEachNumbered(Lists &graph, size_t block, size_t successors,
                     llvm::function_ref<void()> visit) {
  if (block == graph.size())
    return visit();
  forEachNumbered(graph, block + 1, successors, visit);
  for (NodeIndex target = 1;
       target < graph.size() && graph[block].size() < successors; ++target) {
    graph[block].push_back(target);
    forEachNumbered(graph, block, successors, visit);
    graph[block].pop_back();
  }
}

TEST(Enumerate, VisitsEachGraphOnceUpToRenaming) {
  for (auto [blocks, successors] :
       {std::pair(1U, 3U), {2, 3}, {3, 3}, {4, 1}, {5, 1}}) {
    std::set<Lists> expected, visited;
    Lists numbered(blocks);
    forEachNumbered(numbered, 0, successors,
                    [&] { expected.insert(smallestNumbering(numbered)); });
    forEachGraph(blocks, successors, [&](const SmallGraph &graph) {
      Lists lists;
      for (NodeIndex block = 0; block < graph.size; ++block)
        llvm::append_range(lists.emplace_back(), graph.successors(block));
      EXPECT_TRUE(visited.insert(smallestNumbering(lists)).second);
    });
    EXPECT_EQ(visited, expected);
    EXPECT_LE(estimateGraphs(blocks, successors), visited.size());
  }
}

TEST(Shrink, KeepsOnlyWhatTheFailureNeeds) {
  auto fails = [](const Recipe &recipe) {
    return featuresOf(recipe).test(size_t(Feature::ParallelDifferent));
  };
  test::Session session;
  unsigned tried = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    if (!fails(generate(seed)))
      continue;
    ++tried;
    Recipe small = shrink(generate(seed), fails);
    auto module = buildModule(small, session.context.get());
    EXPECT_TRUE(fails(small));
    ASSERT_EQ(small.nodes.size(), 2U) << seed << test::print(*module);
    // The parallel edges leave the entry, or else loop on the second node.
    EXPECT_LE(small.nodes[0].edges.size() + small.nodes[1].edges.size(), 3U);
    EXPECT_THAT(small.nodes[1].parameters, ElementsAre(Type::I32));
  }
  EXPECT_GT(tried, 20U);
}

TEST(Answer, LeavesABallotToTheDriverIfACaseNeverReachesIt) {
  // Two cases of a switch lead to the ballot, and the default to node 1.
  Recipe recipe{.flavour = Flavour::Shader, .invocations = 8};
  recipe.nodes.resize(3);
  recipe.nodes[0].selector = Type::I32;
  recipe.nodes[0].edges = {{1, 0}, {2, 4}, {2, 5}};
  recipe.nodes[2].hasBallot = true;
  recipe.nodes[1].edges = {{2}};
  EXPECT_FALSE(answerOf(recipe)->dependsOnDriver);
  recipe.nodes[1].edges = {{1}};
  EXPECT_TRUE(answerOf(recipe)->dependsOnDriver);
}

} // namespace
