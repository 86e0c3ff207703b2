//===- ReducePair.cpp - Shrinks two modules that differ -------------------===//

#include "fuzz/reducers/ReducePair.h"

#include "fuzz/generators/Random.h"
#include "fuzz/oracles/Defined.h"
#include "fuzz/oracles/Optimizer.h"
#include "fuzz/reducers/Reduce.h"
#include "support/FindingText.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using spvflow::equivalence::Subject;
using spvflow::runtime::Launch;
using spvflow::runtime::Outcome;
using spvflow::runtime::Status;

namespace spvflow::fuzz {
namespace {

class PairReducer {
public:
  PairReducer(const TestProgram &before, const TestProgram &after,
              const Launch &counterexample);

  void reduce(TestProgram &program, const TestProgram &other, bool isBefore,
              function_ref<bool()> shouldStop) const;

private:
  void watchFirstDifference(const Outcome &before, const Outcome &after);
  /// The watched element's value or the kind of fault.
  std::string observe(Subject &subject, const Launch &launch) const;

  std::vector<Launch> launches;
  /// The input and its element. There is none if the second module faults.
  std::optional<std::pair<size_t, size_t>> watched;
};

/// Replaces about half of the buffers' elements by small numbers, often 0 or 1.
Launch vary(Launch launch, Random &random) {
  for (runtime::Data &data : launch.inputs)
    for (size_t index = 0; !data.shape.empty() && index < elementCount(data);
         ++index)
      if (uint64_t number = random.below(random.oneIn(2) ? 2 : 16);
          random.oneIn(2))
        setElement(data, index,
                   isFloat(data.type) ? encodeFloat(data.type, double(number))
                                      : number);
  return launch;
}

PairReducer::PairReducer(const TestProgram &before, const TestProgram &after,
                         const Launch &counterexample)
    : launches{counterexample} {
  constexpr unsigned kVariations = 16;
  std::unique_ptr<Subject> first = subjectOf(before), second = subjectOf(after);
  watchFirstDifference(interpretStrictly(first->module(), counterexample),
                       interpretStrictly(second->module(), counterexample));
  Random random(0);
  for (unsigned count = 0; count < kVariations; ++count)
    if (Launch launch = vary(counterexample, random);
        interpretStrictly(first->module(), launch).status == Status::Computed)
      launches.push_back(std::move(launch));
}

void PairReducer::watchFirstDifference(const Outcome &before,
                                       const Outcome &after) {
  for (size_t input = 0; input < after.values.size() && !watched; ++input) {
    const runtime::Data &old = before.values[input];
    auto place = mismatch(old.bytes, after.values[input].bytes).first;
    if (place != old.bytes.end())
      watched = {input, (place - old.bytes.begin()) / infoOf(old.type).bytes};
  }
}

std::string PairReducer::observe(Subject &subject, const Launch &launch) const {
  Outcome outcome = interpretStrictly(subject.module(), launch);
  if (outcome.status != Status::Computed)
    return causeOf("fault", outcome.message);
  return watched ? std::to_string(elementAt(outcome.values[watched->first],
                                            watched->second))
                 : "";
}

void PairReducer::reduce(TestProgram &program, const TestProgram &other,
                         bool isBefore, function_ref<bool()> shouldStop) const {
  std::unique_ptr<Subject> original = subjectOf(program),
                           fixed = subjectOf(other);
  auto expected = map_to_vector(launches, [&](const Launch &launch) {
    return observe(*original, launch);
  });
  bool isValid = !original->invalidity();
  original.reset();
  reduceProgram(program, [&](const TestProgram &candidate) {
    auto subject = shouldStop() ? nullptr : subjectOf(candidate);
    if (!subject || (isValid && subject->invalidity()) || !subject->module())
      return false;
    for (auto [launch, observation] : zip_equal(launches, expected))
      if (observe(*subject, launch) != observation)
        return false;
    auto comparison = expectedToOptional(equivalence::compare(
        isBefore ? *subject : *fixed, isBefore ? *fixed : *subject,
        {.launches = {launches.front()}},
        {.launches = 0, .isSymbolic = false}));
    return comparison && comparison->counterexample;
  });
}

} // namespace

Expected<std::optional<Failure>> comparePair(const TestProgram &before,
                                             const TestProgram &after) {
  std::unique_ptr<Subject> first = subjectOf(before), second = subjectOf(after);
  if (!first || !second)
    return createStringError("a module is invalid; spv-equiv says why");
  EquivalenceOptions options;
  for (const runtime::TestCase &testCase : before.testCases)
    options.launches.push_back(testCase.launch);
  auto comparison = equivalence::compare(*first, *second, options);
  if (!comparison)
    return comparison.takeError();
  if (comparison->verdict != Equivalence::Different)
    return std::nullopt;
  if (!comparison->counterexample)
    return createStringError(
        "the interfaces differ, which needs no reduction: " +
        comparison->finding.message);
  return Failure{.cause = "different result",
                 .message = printable(comparison->finding.message) + "\n",
                 .launch = formatLaunch(*comparison->counterexample)};
}

void reducePair(TestProgram &before, TestProgram &after,
                const Launch &counterexample, function_ref<bool()> shouldStop) {
  PairReducer reducer(before, after, counterexample);
  // The second module may not use a buffer that the first lacks, so it is
  // first.
  reducer.reduce(after, before, /*isBefore=*/false, shouldStop);
  reducer.reduce(before, after, /*isBefore=*/true, shouldStop);
}

} // namespace spvflow::fuzz
