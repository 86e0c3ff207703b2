//===- Investigate.cpp - From a failure to a small reproducer -------------===//

#include "fuzz/campaigns/Investigate.h"

#include "cfg/rules/Check.h"
#include "dialect/Diagnostics.h"
#include "fuzz/generators/Shrink.h"
#include "fuzz/reducers/Reduce.h"
#include "fuzz/reducers/Reproducer.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using spvflow::fuzz::Failure;
using spvflow::fuzz::Recipe;
using spvflow::fuzz::TestProgram;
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

std::optional<Failure> Investigator::guard(Judgement judgement) {
  if (!isolates)
    return judgement();
  // A report carries the failure, and its count the number of errors.
  JobOutcome outcome = runInChild([&](volatile unsigned &progress) {
    oracles.onStage = [&](Stage stage) { progress = unsigned(stage); };
    FuzzReport report;
    if (std::optional<Failure> failure = judgement())
      report.findings[failure->cause] = {failure->errors, failure->isUnknown,
                                         failure->message};
    return report.encode();
  });
  if (outcome.kind != JobOutcome::Finished)
    return failureOf(outcome, Stage(outcome.progress));
  FuzzReport report = FuzzReport::decode(outcome.text);
  if (report.findings.empty())
    return std::nullopt;
  const auto &[cause, finding] = *report.findings.begin();
  return Failure{cause, finding.message, finding.isUnknown,
                 unsigned(finding.count)};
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

std::optional<Failure> Investigator::judge(const Recipe &recipe) {
  return guard([&] {
    TestProgram program;
    return oracles.judge(recipe, program);
  });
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

FuzzFinding Investigator::describe(const TestProgram &program,
                                   const Failure &failure, StringRef origin,
                                   bool isHurried) {
  input::Input file =
      writeReproducer(program, failure.cause, origin, options.replayOptions);
  FuzzFinding finding{.isUnknown = failure.isUnknown,
                      .message = failure.message,
                      .name = file.name,
                      .text = file.contents,
                      .blocks = countBlocks(program)};
  auto drawPlainly = [&] {
    return guardText([&] { return drawAsWritten(program); }).value_or("");
  };
  if (isHurried) {
    finding.picture = drawPlainly();
    return finding;
  }
  // Judging the text gives a message that points into the file.
  SmallString<128> path(options.folder);
  sys::path::append(path, file.name);
  file.name = path.str();
  TestProgram replay{.input = std::move(file),
                     .testCases = program.testCases,
                     .ballots = program.ballots,
                     .knowsBallots = program.knowsBallots,
                     .isPortable = program.isPortable};
  std::optional<Failure> again = guard([&] { return oracles.judge(replay); });
  if (again && again->cause == failure.cause)
    finding.message = again->message;
  else
    finding.message += "note: read back from its text, it does not fail so\n";

  finding.picture = guardText([&] {
                      std::string picture;
                      oracles.judge(replay, &picture);
                      return picture;
                    }).value_or("");
  if (finding.picture.empty())
    finding.picture = drawPlainly();
  return finding;
}

FuzzFinding Investigator::investigate(const Recipe &recipe,
                                      const Failure &failure,
                                      StringRef origin) {
  Tally before = oracles.tally;
  Clock::time_point deadline = Clock::now() + kShrinkingLimit;
  Recipe small = shrink(recipe, [&](const Recipe &candidate) {
    std::optional<Failure> again =
        Clock::now() < deadline ? judge(candidate) : std::nullopt;
    return again && again->cause == failure.cause;
  });
  FuzzFinding finding = describe(failingForm(small, failure), failure, origin);
  oracles.tally = before;
  return finding;
}

/// A reduced module computes something else, so expectations are dropped.
static Expected<std::vector<runtime::TestCase>>
launchesOf(const input::Input &input) {
  std::vector<runtime::StoredLaunch> stored;
  if (input.kind == input::InputKind::MlirText ||
      input.kind == input::InputKind::Assembly)
    if (Error error = runtime::findLaunches(input.contents).moveInto(stored))
      return error;
  std::vector<runtime::TestCase> testCases;
  for (const runtime::StoredLaunch &launch : stored) {
    if (Error error = runtime::parseTestCase(launch.options,
                                             sys::path::parent_path(input.name))
                          .moveInto(testCases.emplace_back()))
      return createStringError(
          formatv("line {0}: {1}", launch.line, toString(std::move(error))));
    testCases.back().expected.clear();
  }
  return testCases;
}

/// Of several modules, the first that fails.
Expected<TestProgram> Investigator::load(const input::Input &input) {
  TestProgram program;
  if (!input.isMlir()) {
    Expected<binary::Module> module = input::readBinary(input);
    if (!module)
      return module.takeError();
    program = TestProgram::ofWords(module->words());
    program.input.name = input.name;
  }
  if (Error error = launchesOf(input).moveInto(program.testCases))
    return error;
  if (!input.isMlir())
    return program;
  std::string problem;
  mlir::ScopedDiagnosticHandler handler(
      oracles.context(), [&](mlir::Diagnostic &diagnostic) {
        auto finding = dialect::findingOf(diagnostic, input.name);
        if (problem.empty() && finding.isError())
          problem = finding.place.line
                        ? formatv("line {0}: {1}", finding.place.line,
                                  finding.message)
                              .str()
                        : finding.message;
      });
  input::Contents contents = input::loadAll(input, oracles.context());
  if (contents.modules.empty() && !contents.binaries.empty())
    return createStringError(
        "the SPIR-V is in a gpu.binary; give it as a file of its own");
  for (auto &module : contents.modules) {
    program.module = std::move(module);
    if (guard([&] { return oracles.judge(program); }))
      break;
  }
  if (!program.module)
    return createStringError(Twine(problem));
  return program;
}

static bool isPastLimit(const Failure &failure) {
  return is_contained({ruleName(cfg::Rule::SizeLimit),
                       ruleName(cfg::Rule::NestingDepth),
                       ruleName(cfg::Rule::SwitchSize)},
                      StringRef(failure.cause).split(": ").second);
}

Expected<FuzzReport> Investigator::reduce(const input::Input &input,
                                          function_ref<bool()> shouldStop) {
  TestProgram program;
  if (Error error = load(input).moveInto(program))
    return error;
  FuzzReport report;
  std::optional<Failure> failure =
      guard([&] { return oracles.judge(program); });
  if (!failure)
    return report;
  if (isPastLimit(*failure))
    return createStringError(
        "the module is past a limit, which is no fault to reduce:\n" +
        StringRef(failure->message).rtrim());

  auto stillFails = [&](TestProgram candidate) {
    candidate.testCases = program.testCases;
    std::optional<Failure> again =
        shouldStop() ? std::nullopt
                     : guard([&] { return oracles.judge(candidate); });
    return again && again->cause == failure->cause &&
           again->errors <= failure->errors;
  };
  if (program.module) {
    auto small =
        reduceModule(*program.module, [&](mlir::spirv::ModuleOp module) {
          return stillFails({module.clone()});
        });
    std::swap(program.module, small);
  } else {
    binary::Module small =
        reduceBinary(cantFail(binary::Module::parse(program.words())),
                     [&](ArrayRef<uint32_t> words) {
                       return stillFails(TestProgram::ofWords(words));
                     });
    program.input = TestProgram::ofWords(small.words()).input;
  }
  // Launches that play no part may no longer fit the module.
  std::vector<runtime::TestCase> testCases =
      std::exchange(program.testCases, {});
  std::optional<Failure> without =
      shouldStop() ? std::nullopt
                   : guard([&] { return oracles.judge(program); });
  if (!without || without->cause != failure->cause)
    program.testCases = std::move(testCases);
  report.findings[failure->cause] = describe(
      program, *failure, ("--reduce " + sys::path::filename(input.name)).str(),
      shouldStop());
  return report;
}

} // namespace spvflow::fuzz
