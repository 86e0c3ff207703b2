//===- Access.h - Loads and stores through pointers -------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_ACCESS_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_ACCESS_H

#include "validate/equivalence/symbolic/Step.h"

namespace spvflow::equivalence {

/// The tag of a pointer that can have only one.
std::optional<Tag> tagOf(const Step &step, Value pointer);

/// Converts bytes to granules. Restarts the attempt if they are too coarse.
uint64_t granulesOf(const Step &step, uint64_t bytes);
/// Restarts the attempt, with a promoted variable kept as a memory.
void unpromote(const Step &step, const Storage &storage);

/// How many granules an object has.
Term lengthOf(const Step &step, Term object);
/// The pointer's address, in granules.
Term addressOf(const Step &step, Value pointer);
/// Between a pointer and its 64 bits.
Cell integerOf(const Step &step, Value pointer);
Cells pointerFrom(const Step &step, Cell integer);

/// Makes the whole of an invocation's own variable undefined.
void clearVariable(const Step &step, const Storage &storage);

Cells load(const Step &step, const Type &type, Value pointer);
void store(const Step &step, const Type &type, Value pointer, Value value);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_ACCESS_H
