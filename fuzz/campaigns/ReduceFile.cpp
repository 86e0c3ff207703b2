//===- ReduceFile.cpp - Reduces a user's own files ------------------------===//

#include "fuzz/campaigns/ReduceFile.h"

#include "dialect/Diagnostics.h"
#include "fuzz/oracles/Defined.h"
#include "fuzz/reducers/ReducePair.h"
#include "fuzz/reducers/Reproducer.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using spvflow::input::Input;
using spvflow::input::InputKind;

namespace spvflow::fuzz {

constexpr StringLiteral kTestCause = "test: the command succeeds";

/// Of several modules, the first that `fails`, or else the last. A smaller
/// module computes something else, so the launches expect nothing.
static Expected<TestProgram>
load(const Input &input, mlir::MLIRContext *context,
     function_ref<bool(const TestProgram &)> fails) {
  TestProgram program;
  if (!input.isMlir()) {
    Expected<binary::Module> module = input::readBinary(input);
    if (!module)
      return module.takeError();
    program = TestProgram::ofWords(module->words());
    program.input.name = input.name;
  }
  if (Error error = readTestCases(input).moveInto(program.testCases))
    return error;
  for (runtime::TestCase &testCase : program.testCases)
    testCase.expected.clear();
  if (!input.isMlir())
    return program;
  std::string problem;
  mlir::ScopedDiagnosticHandler handler(
      context, [&](mlir::Diagnostic &diagnostic) {
        auto finding = dialect::findingOf(diagnostic, input.name);
        if (problem.empty() && finding.isError())
          problem = finding.place.line
                        ? formatv("line {0}: {1}", finding.place.line,
                                  finding.message)
                              .str()
                        : finding.message;
      });
  input::Contents contents = input::loadAll(input, context);
  if (contents.modules.empty() && !contents.binaries.empty())
    return createStringError(
        "the SPIR-V is in a gpu.binary; give it as a file of its own");
  for (auto &module : contents.modules) {
    program.module = std::move(module);
    if (fails(program))
      break;
  }
  if (!program.module)
    return createStringError(Twine(problem));
  return program;
}

static std::string originOf(const Input &input) {
  return ("--reduce " + sys::path::filename(input.name)).str();
}

/// Runs the user's command on programs in the form that `input` has.
static Expected<Judge> makeTestJudge(const Input &input, StringRef test) {
  bool isBinary = input.kind == InputKind::Binary;
  StringRef file = input.isMlir() ? "in.mlir"
                   : isBinary     ? "in.spv"
                                  : "in.spvasm";
  auto command = validate::ExternalCommand::create(test, {"test", file});
  if (!command)
    return command.takeError();
  auto run = [command = *command,
              isBinary](const TestProgram &program) -> std::optional<Failure> {
    std::string bytes = program.input.contents;
    if (isBinary)
      bytes = serializeProgram(program).value_or(TestProgram()).input.contents;
    else if (program.module || program.input.kind == InputKind::Binary)
      bytes = writeReproducer(program, "", "", "").contents;
    if (errorToBool(command.run(bytes, /*seconds=*/25).takeError()))
      return std::nullopt;
    return Failure{kTestCause.str()};
  };
  return Judge{run,
               "spv-fuzz --reduce FILE --test " + runtime::quoteWord(test)};
}

/// Makes `judge` pass over programs that are worse than `original`: invalid
/// where that is valid, or undefined on a launch on which that is defined.
static void requireSoundSteps(Judge &judge, const TestProgram &original,
                              Investigator &investigator, bool keepsDefined) {
  Oracles &oracles = investigator.oracles;
  auto isValid = [&oracles](const TestProgram &program) {
    std::optional<Failure> failure =
        oracles.judge({program.module ? program.module.get().clone() : nullptr,
                       program.input});
    return !failure || failure->isUnknown;
  };
  std::vector<runtime::TestCase> defined;
  if (auto module = copyModule(original, oracles.context());
      module && keepsDefined)
    for (runtime::TestCase testCase : original.testCases)
      if (expectDefinedResult(*module, testCase))
        defined.push_back(std::move(testCase));
  bool wasValid = !investigator.judge(original, {[&](const TestProgram &each) {
                                        return isValid(each)
                                                   ? std::nullopt
                                                   : std::optional(Failure());
                                      }});
  judge.run = [=, &oracles, run = judge.run](
                  const TestProgram &program) -> std::optional<Failure> {
    if (wasValid && !isValid(program))
      return std::nullopt;
    auto module =
        defined.empty() ? nullptr : copyModule(program, oracles.context());
    for (runtime::TestCase testCase : defined)
      if (!module || !expectDefinedResult(*module, testCase))
        return std::nullopt;
    return run(program);
  };
}

/// Why the device runs none of the program's launches; empty if it runs one.
static std::string findDeviceExcuse(const TestProgram &program,
                                    Investigator &investigator) {
  if (program.testCases.empty())
    return "the file has no launch comment, which only MLIR text and assembly "
           "can hold";
  Oracles &oracles = investigator.oracles;
  Judge isIdle{[&](const TestProgram &each) -> std::optional<Failure> {
    oracles.tally = {};
    oracles.deviceExcuse = "no launch has exactly one correct result";
    oracles.judge(each);
    if (oracles.tally.ranOnDevice)
      return std::nullopt;
    return Failure{.message = oracles.deviceExcuse};
  }};
  return investigator.judge(program, isIdle).value_or(Failure()).message;
}

Expected<FuzzReport> reduceFile(const Input &input,
                                const ReductionOptions &options) {
  Investigator investigator(options.investigation, /*isolates=*/true);
  mlir::MLIRContext *context = investigator.oracles.context();
  std::vector<Judge> judges{investigator.mainJudge};
  if (!options.test.empty()) {
    if (Error error = makeTestJudge(input, options.test).moveInto(judges[0]))
      return error;
  } else if (!options.investigation.optimizer) {
    judges.push_back(
        {[&](const TestProgram &each) { return findFault(each, context); },
         "spv-run FILE --detect-races"});
  }

  std::optional<Failure> failure;
  Judge *judge = nullptr;
  auto fails = [&](const TestProgram &program) {
    for (Judge &each : judges)
      if (!failure) {
        judge = &each;
        failure = investigator.judge(program, each);
      }
    return failure.has_value();
  };
  Expected<TestProgram> program = load(input, context, fails);
  if (!program)
    return program.takeError();
  FuzzReport report;
  if (!failure && (input.isMlir() || !fails(*program))) {
    if (!options.investigation.oracles.device.empty())
      report.deviceExcuse = findDeviceExcuse(*program, investigator);
    return report;
  }
  if (failure->isPastLimit)
    return createStringError(
        "the module exceeds a limit, so there is no bug to reduce:\n" +
        StringRef(failure->message).rtrim());
  // The oracles and the optimizer's judge ask this of each program themselves.
  if (!options.test.empty() || judge != &judges[0])
    requireSoundSteps(*judge, *program, investigator, !options.test.empty());
  report.findings[failure->cause] =
      investigator.reduce(std::move(*program), *failure, *judge,
                          originOf(input), options.shouldStop);
  return report;
}

Expected<FuzzReport> reduceFiles(const Input &before, const Input &after,
                                 const ReductionOptions &options) {
  // Each side has a context of its own, since both may name one struct.
  std::array contexts{input::createContext(), input::createContext()};
  auto takeFirst = [](const TestProgram &) { return true; };
  Expected<TestProgram> first = load(before, contexts[0].get(), takeFirst);
  if (!first)
    return first.takeError();
  Expected<TestProgram> second = load(after, contexts[1].get(), takeFirst);
  if (!second)
    return createStringError(after.name + ": " + toString(second.takeError()));
  std::optional<Failure> failure;
  if (Error error = comparePair(*first, *second).moveInto(failure))
    return error;
  FuzzReport report;
  if (!failure)
    return report;
  if (Error error = runtime::parseTestCase(failure->launch)
                        .moveInto(first->testCases.emplace_back()))
    return error;
  first->testCases = second->testCases = {first->testCases.back()};
  reducePair(*first, *second, first->testCases[0].launch, options.shouldStop);

  std::string origin =
      originOf(before) + " --against " + sys::path::filename(after.name).str();
  auto write = [&](const TestProgram &program, StringRef side) {
    Input file = writeReproducer(program, failure->cause, origin,
                                 "spv-equiv BEFORE AFTER --launches BEFORE");
    file.name.insert(0, (side + "-").str());
    return TestProgram{nullptr, file, program.testCases};
  };
  TestProgram old = write(*first, "before"), now = write(*second, "after");
  FuzzFinding &finding = report.findings[failure->cause];
  std::optional<Failure> again =
      expectedToOptional(comparePair(old, now)).value_or(std::nullopt);
  if (!again) {
    finding.message = failure->message +
                      "note: no reproducer is written, because the reduced "
                      "pair does not differ when it is read from its text\n";
    return report;
  }
  finding = {.message = again->message,
             .name = old.input.name,
             .text = old.input.contents,
             .blocks = countBlocks(*first),
             .secondName = now.input.name,
             .secondText = now.input.contents};
  return report;
}

} // namespace spvflow::fuzz
