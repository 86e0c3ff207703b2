//===- Deadline.h - The time at which a check gives up ----------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_DEADLINE_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_DEADLINE_H

#include <algorithm>
#include <chrono>

namespace spvflow::equivalence {

class Deadline {
public:
  using Clock = std::chrono::steady_clock;

  explicit Deadline(Clock::duration limit) : end(Clock::now() + limit) {}

  Clock::time_point time() const { return end; }
  bool hasPassed() const { return Clock::now() >= end; }
  /// An earlier deadline, after this share of the time that is left.
  Deadline share(double fraction) const {
    return Deadline(std::chrono::duration_cast<Clock::duration>(
        (end - Clock::now()) * fraction));
  }

private:
  Clock::time_point end;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_DEADLINE_H
