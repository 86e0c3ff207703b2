//===- Enumerate.h - Every small graph, once --------------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_GENERATORS_ENUMERATE_H
#define SPVFLOW_FUZZ_GENERATORS_ENUMERATE_H

#include "fuzz/generators/Recipe.h"

#include <array>

namespace spvflow::fuzz {

/// A graph whose first block is the entry, which no edge leads to. Successors
/// are ordered and may repeat. Blocks may be dead, and paths need not end.
class SmallGraph {
public:
  static constexpr unsigned kMaxBlocks = 7;
  static constexpr unsigned kMaxSuccessors = 5;

  /// One block's successors, as the digits of an octal number. None is zero, so
  /// the list ends where the digits do.
  using List = uint16_t;

  llvm::SmallVector<NodeIndex, kMaxSuccessors>
  successors(NodeIndex block) const;

  uint8_t size = 0;
  std::array<List, kMaxBlocks> lists{};
};

/// Visits each graph of exactly `blocks` blocks with up to `successors`
/// successors each, in just one of the ways to number its blocks.
void forEachGraph(unsigned blocks, unsigned successors,
                  llvm::function_ref<void(const SmallGraph &)> visit);

/// Close to the number of those visits, and no more than it.
double estimateGraphs(unsigned blocks, unsigned successors);

/// Each edge carries a number of its own, and each block also logs what its
/// immediate dominator received. `seed` decides the version and the paths.
Recipe recipeOf(const SmallGraph &graph, Flavour flavour, uint32_t seed,
                unsigned maxMinorVersion = 6);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_ENUMERATE_H
