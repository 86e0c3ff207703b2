//===- CheckBench.cpp - The rule checker against spirv-val ----------------===//

#include "bench/Shapes.h"
#include "bench/Timing.h"
#include "binary/SpirvTools.h"
#include "cfg/rules/Check.h"
#include "input/Input.h"

using namespace spvflow;
using namespace spvflow::bench;

namespace {
constexpr unsigned kRuns = 20;

binary::Words wordsOf(const Shape &shape, unsigned count) {
  return serializeOrDie(*shape.parse(count, input::createContext().get()));
}

/// From words to findings, as `spv-check --cfg-only` goes.
double timeRules(const binary::Words &words) {
  return leastSeconds(kRuns, [&] {
    if (!cfg::check(llvm::cantFail(binary::Module::parse(words))).empty())
      llvm::reportFatalInternalError("a shape breaks a rule");
  });
}

void againstSpirvVal(benchmark::State &state, const char *name,
                     unsigned count) {
  binary::Words words = wordsOf(shapeNamed(name), count);
  while (state.KeepRunning()) {
    double ours = timeRules(words);
    double theirs = leastSeconds(1, [&] {
      if (binary::runSpirvVal(words, {.timeLimit = {}}).verdict !=
          binary::Validation::Valid)
        state.SkipWithError("spirv-val rejects the shape");
    });
    state.counters = {{"ours_ms", ours * 1e3},
                      {"spirv_val_ms", theirs * 1e3},
                      {"speedup", theirs / ours}};
  }
}

void rulesGrowth(benchmark::State &state, const Shape *shape) {
  binary::Words small = wordsOf(*shape, shape->counts()[1]);
  binary::Words large = wordsOf(*shape, shape->counts()[2]);
  while (state.KeepRunning()) {
    double base = timeRules(small), tenfold = timeRules(large);
    state.counters = {{"tenfold_ms", tenfold * 1e3},
                      {"growth", tenfold / base}};
  }
}

[[maybe_unused]] const bool kRegistered = [] {
  for (auto [name, count] : {std::pair{"loops", 5000}, {"nest", 300}})
    registerOnce(std::string("rules/spirv-val/") + name, againstSpirvVal, name,
                 count);
  for (const Shape &shape : allShapes())
    registerOnce("rules/growth/" + shape.name.str(), rulesGrowth, &shape);
  return true;
}();
} // namespace
