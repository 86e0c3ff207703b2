//===- Investigate.cpp - From a failure to a small reproducer -------------===//

#include "fuzz/campaigns/Investigate.h"

#include "fuzz/generators/Shrink.h"
#include "fuzz/oracles/Defined.h"
#include "fuzz/reducers/Reduce.h"
#include "fuzz/reducers/Reproducer.h"
#include "support/Codec.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using spvflow::validate::Stage;
using Clock = std::chrono::steady_clock;

namespace spvflow::fuzz {

constexpr std::chrono::seconds kJudgingLimit(30), kShrinkingLimit(30);

Failure failureOf(const JobOutcome &outcome, Stage stage) {
  if (outcome.kind == JobOutcome::TimedOut)
    return {formatv("{0}: hang", stageName(stage)),
            formatv("no answer after {0:f0} s\n", outcome.elapsed.count())};
  return {formatv("{0}: crash", stageName(stage)),
          formatv("the process ended with {0}\n", outcome.text)};
}

static JobOutcome
runInChild(function_ref<std::string(volatile unsigned &progress)> work) {
  JobOutcome outcome{JobOutcome::Crashed};
  if (Error error = runInWorkers(
          1, {.timeLimit = kJudgingLimit, .leavesInterrupts = true},
          [&](size_t, volatile unsigned &progress) { return work(progress); },
          [&](size_t, JobOutcome result) { outcome = std::move(result); }))
    outcome.text = toString(std::move(error));
  return outcome;
}

Investigator::Investigator(const InvestigationOptions &options, bool isolates)
    : oracles(options.oracles), options(options), isolates(isolates) {
  mainJudge = {[this](const TestProgram &each) { return oracles.judge(each); },
               "spv-roundtrip FILE" + options.replayOptions, /*draws=*/true};
  if (!options.optimizer)
    return;
  mainJudge.run = [this](const TestProgram &program) {
    if (oracles.onStage)
      oracles.onStage(Stage::Optimize);
    return judgeOptimizer(*this->options.optimizer, program, oracles.context(),
                          oracles.tally);
  };
  mainJudge.draws = false;
  if (!options.optimizer->command)
    mainJudge.replay = "spv-fuzz --reduce FILE --check-canonicalizer";
}

std::optional<Failure> Investigator::guard(Judgement judgement) {
  if (!isolates)
    return judgement();
  JobOutcome outcome = runInChild([&](volatile unsigned &progress) {
    oracles.onStage = [&](Stage stage) { progress = unsigned(stage); };
    return encodeMessage(judgement());
  });
  std::optional<Failure> failure;
  if (outcome.kind != JobOutcome::Finished ||
      !decodeMessage(outcome.text, failure))
    return failureOf(outcome, Stage(outcome.progress));
  return failure;
}

std::optional<std::string>
Investigator::guardText(function_ref<std::string()> make) {
  if (!isolates)
    return make();
  JobOutcome outcome = runInChild([&](volatile unsigned &) { return make(); });
  if (outcome.kind != JobOutcome::Finished)
    return std::nullopt;
  return outcome.text;
}

std::optional<Failure> Investigator::judge(const TestProgram &program,
                                           const Judge &judge) {
  return guard([&] { return judge.run(program); });
}

std::optional<Failure> Investigator::judge(const Recipe &recipe) {
  if (options.optimizer)
    return judgeGenerated(programOf(recipe, oracles.context()));
  return guard([&] {
    TestProgram program;
    return oracles.judge(recipe, program);
  });
}

static TestProgram programOf(const Computation &computation,
                             mlir::MLIRContext *context) {
  TestProgram program{buildModule(computation, context)};
  for (runtime::Launch &launch : launchesFor(computation))
    program.testCases.push_back({std::move(launch)});
  return program;
}

std::optional<Failure> Investigator::judge(const Computation &computation) {
  return judgeGenerated(programOf(computation, oracles.context()));
}

std::optional<Failure>
Investigator::judgeGenerated(const TestProgram &program) {
  if (program.module && !verifiesQuietly(*program.module))
    return Failure{"generator: the module does not verify"};
  return judge(program, mainJudge);
}

std::string Investigator::isolate(Computation &computation,
                                  const Failure &failure) {
  SaveAndRestore keepTally(oracles.tally);
  computation = shrink(computation, [&](const Computation &candidate) {
    std::optional<Failure> again = judge(candidate);
    return again && again->cause == failure.cause;
  });
  if (failure.cause != kWrongResult)
    return failure.cause;
  return failure.cause + " in " +
         fuzz::describe(computation, oracles.context());
}

/// The first of a recipe's forms that fails, or the one before a crash of the
/// canonicalizer.
TestProgram Investigator::failingForm(const Recipe &recipe,
                                      const Failure &failure) {
  TestProgram program = programOf(recipe, oracles.context());
  if (!program.module || StringRef(failure.cause).starts_with("canonicalize:"))
    return program;
  Canonicalizer canonicalizer(oracles.context());
  for (bool isAggressive : {false, true}) {
    if (guard([&] { return oracles.judge(program); }))
      return program;
    program.knowsBallots = false;
    if (canonicalizer.run(*program.module, isAggressive) ==
        Canonicalizer::Broken)
      return programOf(recipe, oracles.context());
  }
  return program;
}

Expected<std::vector<runtime::TestCase>>
readTestCases(const input::Input &input) {
  std::vector<runtime::StoredLaunch> stored;
  if (Error error = runtime::findLaunches(input).moveInto(stored))
    return error;
  std::vector<runtime::TestCase> testCases;
  for (const runtime::StoredLaunch &launch : stored)
    if (Error error = runtime::parseTestCase(launch.options,
                                             sys::path::parent_path(input.name))
                          .moveInto(testCases.emplace_back()))
      return createStringError(
          formatv("line {0}: {1}", launch.line, toString(std::move(error))));
  return testCases;
}

FuzzFinding Investigator::describe(const TestProgram &program,
                                   const Failure &failure, const Judge &judge,
                                   StringRef origin) {
  input::Input file =
      writeReproducer(program, failure.cause, origin, judge.replay);
  FuzzFinding finding{.isUnknown = failure.isUnknown,
                      .message = failure.message,
                      .name = file.name,
                      .text = file.contents,
                      .blocks = countBlocks(program)};
  // Judging the text also gives a message that points into the file.
  SmallString<128> path(options.folder);
  sys::path::append(path, file.name);
  file.name = path.str();
  auto testCases = expectedToOptional(readTestCases(file));
  TestProgram replay{.input = std::move(file),
                     .ballots = program.ballots,
                     .knowsBallots = program.knowsBallots,
                     .isPortable = program.isPortable};
  std::optional<Failure> again;
  if (testCases) {
    replay.testCases = std::move(*testCases);
    again = this->judge(replay, judge);
  }
  if (!again || again->cause != failure.cause)
    return {.isUnknown = failure.isUnknown,
            .message = failure.message +
                       "note: no reproducer is written, because the program "
                       "does not fail again when it is read from its text\n"};
  finding.message = again->message;
  if (!judge.draws)
    return finding;
  finding.picture = guardText([&] {
                      std::string picture;
                      oracles.judge(replay, &picture);
                      return picture;
                    }).value_or("");
  if (finding.picture.empty())
    finding.picture =
        guardText([&] { return drawAsWritten(program); }).value_or("");
  return finding;
}

FuzzFinding Investigator::reduce(TestProgram program, Failure failure,
                                 const Judge &judge, StringRef origin,
                                 function_ref<bool()> shouldStop) {
  auto keepsFailure = [&](const TestProgram &candidate, Failure &last) {
    std::optional<Failure> again = this->judge(candidate, judge);
    bool isSame = again && again->cause == last.cause &&
                  again->errors <= last.errors && again->place == last.place;
    if (isSame)
      last = std::move(*again);
    return isSame;
  };
  auto finish = [&](TestProgram &form, Failure &last) {
    // The reproducer has the one launch that fails, or none if none is needed.
    std::vector<runtime::TestCase> all = std::exchange(form.testCases, {});
    if (!last.launch.empty()) {
      if (auto testCase =
              expectedToOptional(runtime::parseTestCase(last.launch)))
        form.testCases = {std::move(*testCase)};
    } else if (!keepsFailure(form, last)) {
      form.testCases = std::move(all);
    }
    // An optimizer's maintainers want what it was given.
    if (options.optimizer && options.optimizer->takesBinary)
      if (std::optional<TestProgram> binary = serializeProgram(form))
        return describe(*binary, last, judge, origin);
    return describe(form, last, judge, origin);
  };

  // A smaller module computes something else than the stored answers.
  for (runtime::TestCase &testCase : program.testCases)
    testCase.expected.clear();
  TestProgram small{program.module ? program.module->clone() : nullptr,
                    program.input, program.testCases};
  // A crash of an optimizer needs no launch, but its maintainers should get a
  // program that runs.
  auto runs = [&](const TestProgram &candidate) {
    auto module = candidate.testCases.empty()
                      ? nullptr
                      : copyModule(candidate, oracles.context());
    return module &&
           interpretStrictly(*module, candidate.testCases[0].launch).status ==
               runtime::Status::Computed;
  };
  bool mustRun = options.optimizer && runs(program);
  Failure last = failure;
  reduceProgram(small, [&](const TestProgram &candidate) {
    return !shouldStop() && (!mustRun || runs(candidate)) &&
           keepsFailure(candidate, last);
  });
  FuzzFinding finding = finish(small, last);
  return finding.name.empty() ? finish(program, failure) : finding;
}

FuzzFinding Investigator::investigate(const Recipe &recipe,
                                      const Failure &failure,
                                      StringRef origin) {
  SaveAndRestore keepTally(oracles.tally);
  Clock::time_point deadline = Clock::now() + kShrinkingLimit;
  auto isLate = [&] { return Clock::now() >= deadline; };
  Failure last = failure;
  Recipe small = shrink(recipe, [&](const Recipe &candidate) {
    std::optional<Failure> again = isLate() ? std::nullopt : judge(candidate);
    bool isSame = again && again->cause == failure.cause;
    if (isSame)
      last = std::move(*again);
    return isSame;
  });
  if (options.optimizer)
    return reduce(programOf(small, oracles.context()), last, mainJudge, origin,
                  isLate);
  FuzzFinding finding =
      describe(failingForm(small, failure), failure, mainJudge, origin);
  return finding.name.empty() ? describe(failingForm(recipe, failure), failure,
                                         mainJudge, origin)
                              : finding;
}

FuzzFinding Investigator::investigate(const Computation &computation,
                                      const Failure &failure,
                                      StringRef origin) {
  SaveAndRestore keepTally(oracles.tally);
  Clock::time_point deadline = Clock::now() + kShrinkingLimit;
  return reduce(programOf(computation, oracles.context()),
                judge(computation).value_or(failure), mainJudge, origin,
                [&] { return Clock::now() >= deadline; });
}

} // namespace spvflow::fuzz
