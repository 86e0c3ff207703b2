//===- Shrink.h - Makes a counterexample small ------------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SHRINK_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SHRINK_H

#include "spvflow/runtime/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace spvflow::equivalence {

/// Reduces the grid, shortens the buffers and simplifies their elements, for as
/// long as `stillDiffers` holds.
void shrink(runtime::Launch &launch,
            llvm::function_ref<bool(const runtime::Launch &)> stillDiffers);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SHRINK_H
