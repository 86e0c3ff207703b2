//===- Features.h - Which shapes a recipe has -------------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_GENERATORS_FEATURES_H
#define SPVFLOW_FUZZ_GENERATORS_FEATURES_H

#include "fuzz/generators/Recipe.h"

#include "llvm/ADT/StringRef.h"

#include <bitset>

namespace spvflow::fuzz {

enum class Feature : uint8_t {
#define FEATURE(Enumerator, name) Enumerator,
#include "fuzz/generators/Features.def"
};

inline constexpr llvm::StringLiteral kFeatureNames[] = {
#define FEATURE(Enumerator, name) name,
#include "fuzz/generators/Features.def"
};

/// Indexed by Feature.
using Features = std::bitset<std::size(kFeatureNames)>;

Features featuresOf(const Recipe &recipe);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_FEATURES_H
