//===- Space.h - The programs of one campaign -------------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_CAMPAIGNS_SPACE_H
#define SPVFLOW_FUZZ_CAMPAIGNS_SPACE_H

#include "fuzz/computations/Computation.h"
#include "fuzz/generators/Enumerate.h"
#include "fuzz/generators/Generate.h"
#include "support/Shard.h"

namespace spvflow::fuzz {

/// Which random programs a campaign has. Of `Both`, three in four compute.
enum class Programs : uint8_t { ControlFlow, Computing, Both };

struct SpaceOptions {
  uint64_t seed = 0;
  /// Of random programs, in all shards together. None for no end.
  std::optional<uint64_t> count;
  /// If not zero, every graph of up to so many blocks instead.
  unsigned blocks = 0;
  /// By default three in graphs of up to four blocks, and two in larger ones.
  std::optional<unsigned> successors;
  /// By default each program has a few.
  std::optional<unsigned> invocations;
  Shard shard;
  /// Whether to leave out the programs that start as binaries.
  bool mlirOnly = false;
  bool hasBallots = false;
  /// Whether each Shader with ballots is to ask for maximal reconvergence.
  bool prefersMaximalReconvergence = false;
  GeneratorOptions generator;
  Programs programs = Programs::ControlFlow;
  /// Whether the programs that compute leave out floats.
  bool integersOnly = false;
};

/// One shard's programs, numbered from zero.
class Space {
public:
  /// Fails if there are too many graphs to list.
  static llvm::Expected<Space> create(const SpaceOptions &options);

  /// Nothing if there is no end.
  std::optional<uint64_t> size() const;
  /// Nothing if that program is a recipe.
  std::optional<Computation> computation(uint64_t index) const;
  Recipe recipe(uint64_t index) const;
  /// The options that lead to the program, and its number among all shards'.
  std::string origin(uint64_t index) const;

private:
  explicit Space(const SpaceOptions &options) : options(options) {}
  unsigned flavours() const { return options.generator.flavour ? 1 : 2; }
  uint64_t positionOf(uint64_t index) const;
  uint64_t seedFor(uint64_t position) const;

  SpaceOptions options;
  std::vector<SmallGraph> graphs;
};

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_CAMPAIGNS_SPACE_H
