//===- FalseAlarms.h - Hides legal code that spirv-val rejects --*- C++ -*-===//

#ifndef SPVFLOW_BINARY_AMEND_FALSEALARMS_H
#define SPVFLOW_BINARY_AMEND_FALSEALARMS_H

#include "binary/SpirvTools.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace spvflow::binary {

/// Calls `validate` on `words`, or on an amended copy if they use an Intel
/// extension that spirv-val misjudges. The result is about `words` either way.
Validation validateWithoutFalseAlarms(
    llvm::ArrayRef<uint32_t> words,
    llvm::function_ref<Validation(llvm::ArrayRef<uint32_t>)> validate);

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_AMEND_FALSEALARMS_H
