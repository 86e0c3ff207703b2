//===- Random.h - Draws that are the same everywhere ------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_GENERATORS_RANDOM_H
#define SPVFLOW_FUZZ_GENERATORS_RANDOM_H

#include "llvm/ADT/STLExtras.h"

#include <random>

namespace spvflow::fuzz {

/// The standard fixes the engines' output but not the distributions'.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  /// From 0 to `limit` - 1.
  uint32_t below(uint64_t limit) { return engine() % limit; }
  bool oneIn(unsigned count) { return below(count) == 0; }
  template <typename Range>
  auto pick(const Range &range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }
  template <typename Range>
  void shuffle(Range &range) {
    llvm::shuffle(range.begin(), range.end(), engine);
  }

private:
  std::mt19937_64 engine;
};

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_RANDOM_H
