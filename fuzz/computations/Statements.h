//===- Statements.h - The statements of a computation -----------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_COMPUTATIONS_STATEMENTS_H
#define SPVFLOW_FUZZ_COMPUTATIONS_STATEMENTS_H

#include "fuzz/computations/Computation.h"
#include "fuzz/computations/Emitter.h"

namespace spvflow::fuzz {

/// Returns the names of its ops, or of its kind.
std::string emitStatement(Emitter &emitter, const Statement &statement);

/// The two kinds of statement that have regions.
void emitSelection(Emitter &emitter, llvm::ArrayRef<uint64_t> steps);
void emitLoop(Emitter &emitter, llvm::ArrayRef<uint64_t> steps);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_COMPUTATIONS_STATEMENTS_H
