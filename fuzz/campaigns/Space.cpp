//===- Space.cpp - The programs of one campaign ---------------------------===//

#include "fuzz/campaigns/Space.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;
using spvflow::fuzz::SmallGraph;

namespace spvflow::fuzz {

Expected<Space> Space::create(const SpaceOptions &options) {
  // For one shard to hold, and for each to count through.
  constexpr double kMaxHeld = 5e7, kMaxListed = 5e9;
  if (options.blocks > SmallGraph::kMaxBlocks ||
      options.successors > SmallGraph::kMaxSuccessors)
    return createStringError(
        formatv("--exhaustive goes up to {0} blocks, and --successors to {1}",
                SmallGraph::kMaxBlocks, SmallGraph::kMaxSuccessors));
  auto successorsFor = [&](unsigned blocks) {
    return options.successors.value_or(blocks <= 4 ? 3 : 2);
  };
  if (options.blocks) {
    double count =
        estimateGraphs(options.blocks, successorsFor(options.blocks));
    if (count > kMaxListed || count / options.shard.count > kMaxHeld)
      return createStringError(formatv(
          "there are over {0:f0} million such graphs; ask for fewer blocks or "
          "--successors{1}",
          std::floor(count / 1e6),
          count > kMaxListed ? "" : ", or split them with --shard"));
  }
  Space space(options);
  uint64_t position = 0;
  for (unsigned blocks = 1; blocks <= options.blocks; ++blocks)
    forEachGraph(blocks, successorsFor(blocks), [&](const SmallGraph &graph) {
      if (options.shard.holds(position++))
        space.graphs.push_back(graph);
    });
  return space;
}

/// The place in the whole campaign of this shard's item `index`.
uint64_t Space::positionOf(uint64_t index) const {
  auto [shard, count] = options.shard;
  return index * count + (shard ? shard : count) - 1;
}

std::optional<uint64_t> Space::size() const {
  if (options.blocks)
    return graphs.size() * flavours();
  if (!options.count)
    return std::nullopt;
  return *options.count / options.shard.count +
         (positionOf(0) < *options.count % options.shard.count);
}

uint64_t Space::seedFor(uint64_t position) const {
  return xxh3_64bits(formatv("{0} {1}", options.seed, position).str());
}

std::optional<Computation> Space::computation(uint64_t index) const {
  uint64_t seed = seedFor(positionOf(index));
  if (options.blocks || options.programs == Programs::ControlFlow ||
      (options.programs == Programs::Both && seed >> 62 == 0))
    return std::nullopt;
  return generateComputation(seed,
                             {options.generator.flavour, options.integersOnly});
}

Recipe Space::recipe(uint64_t index) const {
  GeneratorOptions generator = options.generator;
  uint64_t seed =
      seedFor(positionOf(options.blocks ? index / flavours() : index));
  if (options.mlirOnly)
    generator.shape = Shape(seed % unsigned(Shape::Binary));
  Recipe made = options.blocks
                    ? recipeOf(graphs[index / flavours()],
                               generator.flavour.value_or(Flavour(index % 2)),
                               seed, generator.maxMinorVersion)
                    : generate(seed, generator);
  made.invocations = options.invocations.value_or(made.invocations);
  if (options.hasBallots)
    addBallots(made, options.prefersMaximalReconvergence);
  return made;
}

std::string Space::origin(uint64_t index) const {
  StringRef ballots = options.hasBallots ? " --ballots" : "";
  if (options.blocks)
    return formatv("--seed {0}{1} --exhaustive {2}, graph {3}", options.seed,
                   ballots, options.blocks, positionOf(index / flavours()) + 1);
  return formatv("--seed {0}{1}, program {2}", options.seed,
                 computation(index) ? " --programs computing" : ballots,
                 positionOf(index) + 1);
}

} // namespace spvflow::fuzz
