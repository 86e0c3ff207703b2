//===- StructurizeBench.cpp - The time and the words that structure costs -===//

#include "bench/Shapes.h"
#include "bench/Tangles.h"
#include "bench/Timing.h"
#include "input/Input.h"
#include "spvflow/serializer/Serialize.h"

using namespace spvflow;
using namespace spvflow::bench;

namespace {
void onTangle(benchmark::State &state, const Tangle *tangle, unsigned count) {
  auto context = input::createContext();
  auto module = tangle->parse(count, context.get());
  binary::Words words, unstructured;
  while (state.KeepRunning()) {
    double seconds = leastSeconds(10, [&] { words = serializeOrDie(*module); });
    (void)serialize(*module, unstructured, {.structurize = Structurize::Never});
    state.counters = {
        {"ms", seconds * 1e3},
        {"words", double(words.size())},
        {"size_ratio", double(words.size()) / double(unstructured.size())}};
  }
}

[[maybe_unused]] const bool kRegistered = [] {
  for (const Tangle &tangle : allTangles())
    for (unsigned count : tangle.counts())
      registerOnce(llvm::formatv("structurize/{0}/{1}", tangle.name, count),
                   onTangle, &tangle, count);
  return true;
}();
} // namespace
