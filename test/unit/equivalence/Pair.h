//===- Pair.h - Two modules under comparison --------------------*- C++ -*-===//

#ifndef SPVFLOW_TEST_UNIT_EQUIVALENCE_PAIR_H
#define SPVFLOW_TEST_UNIT_EQUIVALENCE_PAIR_H

#include "validate/equivalence/Compare.h"

namespace spvflow::test {

/// Null if the text or binary is unreadable.
std::unique_ptr<equivalence::Subject> loadSubject(llvm::StringRef contents);

equivalence::Routine firstEntryOf(equivalence::Subject &subject);

/// Whether the symbolic proof succeeds by itself, with no run to overrule it.
bool isProved(equivalence::Subject &before, equivalence::Subject &after,
              std::chrono::milliseconds limit = std::chrono::minutes(2));

} // namespace spvflow::test

#endif // SPVFLOW_TEST_UNIT_EQUIVALENCE_PAIR_H
