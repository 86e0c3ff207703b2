//===- Generate.h - Seeded random recipes -----------------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_GENERATORS_GENERATE_H
#define SPVFLOW_FUZZ_GENERATORS_GENERATE_H

#include "fuzz/generators/Recipe.h"

namespace spvflow::fuzz {

enum class Shape : uint8_t {
  /// Any graph at all, with no construct declared.
  Graph,
  /// Nested selections and loops, as a Shader may have them.
  Regions,
  /// Any graphs, inside and around regions.
  Mixed,
  /// A structured binary, with breaks and continues at any depth.
  Binary,
};

/// What is not set is drawn from the seed.
struct GeneratorOptions {
  std::optional<Flavour> flavour;
  std::optional<Shape> shape;
  /// The size is drawn up to this, with most recipes small. Closing the open
  /// constructs may add a few nodes; a `Graph` never has more.
  unsigned maxNodes = 24;
  unsigned maxMinorVersion = 6;
};

/// The same on every machine. At least one path ends.
Recipe generate(uint64_t seed, const GeneratorOptions &options = {});

/// Puts a ballot in some nodes, and makes the invocations as many as fit every
/// device's subgroup. Every other Shader gets maximal reconvergence; with
/// `prefersMaximal`, each that can have it does.
void addBallots(Recipe &recipe, bool prefersMaximal = false);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_GENERATE_H
