//===- Search.cpp - Looks for a counterexample by running -----------------===//

#include "validate/equivalence/Search.h"

#include "runtime/launch/TestCase.h"
#include "validate/equivalence/Shrink.h"

using namespace spvflow::runtime;

namespace spvflow::equivalence {
namespace {

/// A boundary value often makes a loop very long, so most generated launches
/// get few steps. One that runs out is sometimes given more.
constexpr uint64_t kFewSteps = 200'000, kManySteps = 2'000'000;
/// With Runner's margin for the second side, this is spv-run's default budget.
constexpr uint64_t kStepsForUsers = 6'000'000;
/// The search ends if this many launches, and no others, were unsupported.
constexpr unsigned kMaxUnsupported = 4;

} // namespace

Run Search::run(const Launch &launch, uint64_t maxSteps) const {
  Run result = runner.run(launch, maxSteps);
  if (result.kind == Run::Differed && runner.isInexact() &&
      !generator.isModerate(launch)) {
    result.kind = Run::Doubtful;
    result.reason += ", but only on floats for which the module does not "
                     "require exact results";
  }
  return result;
}

Run::Kind Search::judge(const Launch &launch, uint64_t maxSteps) {
  Run result = run(launch, maxSteps);
  if (result.isExhausted && maxSteps < kManySteps &&
      (!agreed || llvm::isPowerOf2_32(++exhausted))) {
    maxSteps = kManySteps;
    result = run(launch, maxSteps);
  }
  ++tried;
  switch (result.kind) {
  case Run::Unsupported:
    ++unsupported;
    [[fallthrough]];
  case Run::Undefined:
    obstacle = result.reason;
    break;
  case Run::Agreed:
    ++agreed;
    generator.keep(launch);
    break;
  case Run::Doubtful:
    if (doubt.empty()) {
      constexpr size_t kMaxLength = 300;
      std::string options = formatLaunch(launch);
      doubt = "a launch suggests a difference: " + result.reason;
      if (options.size() <= kMaxLength)
        doubt += " (" + options + ")";
    }
    break;
  case Run::Differed:
    differing = launch;
    differingSteps = maxSteps;
    isFault = result.isFault;
    break;
  }
  return result.kind;
}

void Search::tryLaunch(Launch launch, const Deadline &deadline) {
  if (differing || deadline.hasPassed())
    return;
  runner.makePortable(launch);
  // What is reported must be what was run, and text cannot hold every NaN.
  if (auto reread =
          llvm::expectedToOptional(parseTestCase(formatLaunch(launch))))
    judge(reread->launch, kStepsForUsers);
}

void Search::explore(unsigned count, const Deadline &deadline) {
  for (; count && !differing && !deadline.hasPassed(); --count) {
    if (unsupported == tried && tried >= kMaxUnsupported)
      return;
    judge(generator.next(), kFewSteps);
  }
}

Counterexample Search::makeCounterexample(const Deadline &deadline) const {
  Launch launch = *differing;
  Run original = run(launch, differingSteps);
  shrink(launch, [&](const Launch &smaller) {
    if (deadline.hasPassed())
      return false;
    // A shorter buffer must not turn a wrong value into a fault.
    Run result = run(smaller, differingSteps);
    return result.kind == Run::Differed && result.isFault <= original.isFault &&
           result.caveat.empty() >= original.caveat.empty();
  });
  Finding finding = runner.explain(launch, differingSteps);
  if (std::string caveat = run(launch, differingSteps).caveat; !caveat.empty())
    finding.notes.push_back({{runner.routine(kBefore).subject.name().str()},
                             "a driver need not give this result: " + caveat});
  return {std::move(launch), std::move(finding)};
}

std::optional<std::string> Search::remark() const {
  if (!doubt.empty())
    return doubt;
  if (!agreed && !obstacle.empty())
    return "no launch could be compared: " + obstacle;
  return std::nullopt;
}

} // namespace spvflow::equivalence
