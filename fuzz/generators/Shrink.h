//===- Shrink.h - The smallest recipe that still fails ----------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_GENERATORS_SHRINK_H
#define SPVFLOW_FUZZ_GENERATORS_SHRINK_H

#include "fuzz/generators/Recipe.h"

namespace spvflow::fuzz {

/// Simplifies `recipe` until no single edit leaves `stillFails` true. That is
/// only asked about recipes that can be built.
Recipe shrink(Recipe recipe,
              llvm::function_ref<bool(const Recipe &)> stillFails);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_SHRINK_H
