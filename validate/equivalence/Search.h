//===- Search.h - Looks for a counterexample by running ---------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SEARCH_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SEARCH_H

#include "validate/equivalence/Deadline.h"
#include "validate/equivalence/Generator.h"

namespace spvflow::equivalence {

struct Counterexample {
  runtime::Launch launch;
  Finding finding;
};

class Search {
public:
  explicit Search(const Runner &runner) : runner(runner), generator(runner) {}

  /// Runs a launch of the first side.
  void tryLaunch(runtime::Launch launch, const Deadline &deadline);
  /// Runs up to `count` generated launches, and stops at a difference.
  void explore(unsigned count, const Deadline &deadline);

  bool hasDifference() const { return differing.has_value(); }
  /// Whether the difference is that the second side faults.
  bool foundFault() const { return isFault; }
  /// Shrinks the launch that differed, until the deadline at the latest.
  Counterexample makeCounterexample(const Deadline &deadline) const;

  /// A launch of zeros for a solver's model to fill in.
  runtime::Launch makeBlank(uint64_t openBytes) const {
    return generator.makeBlank(openBytes);
  }
  unsigned agreements() const { return agreed; }
  /// A note on a doubtful launch, or on why no launch could be compared.
  std::optional<std::string> remark() const;

private:
  Run run(const runtime::Launch &launch, uint64_t maxSteps) const;
  Run::Kind judge(const runtime::Launch &launch, uint64_t maxSteps);

  const Runner &runner;
  Generator generator;
  std::optional<runtime::Launch> differing;
  /// The budget under which `differing` was run.
  uint64_t differingSteps = 0;
  bool isFault = false;
  unsigned agreed = 0, unsupported = 0, exhausted = 0, tried = 0;
  std::string doubt, obstacle;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SEARCH_H
