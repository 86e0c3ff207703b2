//===- Answer.h - What a recipe's program must compute ----------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_GENERATORS_ANSWER_H
#define SPVFLOW_FUZZ_GENERATORS_ANSWER_H

#include "fuzz/generators/Recipe.h"

namespace spvflow::fuzz {

/// The program's only buffer. It holds the table that pointers point into, if
/// there are any; each invocation's position; and then a log for each one.
struct Answer {
  std::vector<int32_t> before;
  std::vector<int32_t> after;
  /// The places on the tape at which ballots are logged.
  std::vector<uint32_t> ballots;
  /// Whether a driver may give other ballots than these; see Tangles.h.
  bool dependsOnDriver = false;
};

/// Whether some path from the entry returns.
bool canEnd(const Recipe &recipe);

/// Chooses a path for each invocation, preferring edges not yet taken. Nothing
/// if no path ends. With ballots, the invocations are one subgroup of at
/// most 32.
std::optional<Answer> answerOf(const Recipe &recipe);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_ANSWER_H
