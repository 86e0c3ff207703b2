//===- FuzzBench.cpp - Programs a second, and where the time goes ---------===//

#include "bench/Timing.h"
#include "fuzz/generators/Enumerate.h"
#include "fuzz/generators/Generate.h"
#include "fuzz/oracles/Oracles.h"

using namespace spvflow;
using namespace spvflow::bench;
using namespace spvflow::fuzz;
using validate::Stage;

namespace {
constexpr unsigned kPrograms = 2000;

std::vector<Recipe> randomPrograms() {
  std::vector<Recipe> recipes;
  while (recipes.size() < kPrograms)
    recipes.push_back(generate(recipes.size()));
  return recipes;
}

/// An even sample of the graphs with four blocks.
std::vector<Recipe> smallGraphs() {
  std::vector<Recipe> recipes;
  unsigned stride = estimateGraphs(4, 3) / kPrograms, position = 0;
  forEachGraph(4, 3, [&](const SmallGraph &graph) {
    if (position++ % stride == 0)
      recipes.push_back(recipeOf(graph, Flavour(recipes.size() % 2), position));
  });
  return recipes;
}

/// Each stage's share is in per cent; "verify" includes building the program.
void judgeAll(benchmark::State &state, std::vector<Recipe> (*programs)(),
              bool allChecks) {
  std::vector<Recipe> recipes = programs();
  OracleOptions options{.allChecks = allChecks};
  Oracles oracles(options);
  std::map<Stage, double> spent;
  Stage current = Stage::Verify;
  double start = threadSeconds(), last = start;
  oracles.onStage = [&](Stage next) {
    double now = threadSeconds();
    spent[std::exchange(current, next)] += now - std::exchange(last, now);
  };
  while (state.KeepRunning())
    for (const Recipe &recipe : recipes)
      if (TestProgram program;
          !oracles.screen(recipe) && oracles.judge(recipe, program))
        state.SkipWithError("a program fails; run spv-fuzz");
  double total = last - start;
  state.counters = {{"programs_per_s", oracles.tally.programs / total},
                    {"modules_per_s", oracles.tally.modules / total}};
  for (auto [stage, seconds] : spent)
    state.counters[stageName(stage).str()] = 100 * seconds / total;
}

[[maybe_unused]] const bool kRegistered = [] {
  registerOnce("fuzz/four-blocks", judgeAll, smallGraphs, false);
  registerOnce("fuzz/four-blocks/all-checks", judgeAll, smallGraphs, true);
  registerOnce("fuzz/random", judgeAll, randomPrograms, false);
  registerOnce("fuzz/random/all-checks", judgeAll, randomPrograms, true);
  return true;
}();
} // namespace
