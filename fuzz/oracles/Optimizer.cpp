//===- Optimizer.cpp - Judges an optimizer as spv-equiv does --------------===//

#include "fuzz/oracles/Optimizer.h"

#include "dialect/Diagnostics.h"
#include "fuzz/oracles/Defined.h"
#include "input/Print.h"
#include "spvflow/canonicalize/Canonicalize.h"
#include "support/FindingText.h"

#include "mlir/IR/Verifier.h"

using namespace llvm;
using spvflow::equivalence::Subject;
using OwnedModule = mlir::OwningOpRef<mlir::spirv::ModuleOp>;

namespace spvflow::fuzz {
namespace {

constexpr unsigned kCommandSeconds = 10;
constexpr StringLiteral kOutputName = "<optimized>";
/// Many programs with a few runs each find more than a few with a solver.
constexpr equivalence::Effort kEffort{.launches = 8, .isSymbolic = false};

class OptimizerJudge {
public:
  OptimizerJudge(const TestProgram &program, mlir::MLIRContext *context,
                 Tally &tally)
      : program(program), context(context), tally(tally),
        recorder(context, [this](mlir::Diagnostic &diagnostic) {
          if (firstError.empty() &&
              diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error)
            firstError = diagnostic.str();
        }) {}

  std::optional<Failure> judgeBinary(const validate::ExternalCommand &command);
  std::optional<Failure> judgeMlir(const Optimizer &optimizer);

private:
  std::optional<Failure> compare(Subject &before, Subject &after);
  std::unique_ptr<Subject> readOutput(mlir::spirv::ModuleOp output);
  std::optional<Failure> judgeCanonicalizer(Subject &before);

  const TestProgram &program;
  mlir::MLIRContext *context;
  Tally &tally;
  std::string firstError;
  mlir::ScopedDiagnosticHandler recorder;
};

Failure fail(StringRef message) {
  return {causeOf("optimizer", message), printable(message) + "\n"};
}

Failure invalidOutput(StringRef problem) {
  return fail(("invalid output: " + problem).str());
}

std::optional<Failure> OptimizerJudge::compare(Subject &before,
                                               Subject &after) {
  if (after.invalidity())
    return invalidOutput(after.invalidity()->message);
  EquivalenceOptions options;
  for (const runtime::TestCase &testCase : program.testCases)
    options.launches.push_back(testCase.launch);
  auto comparison =
      expectedToOptional(equivalence::compare(before, after, options, kEffort));
  ++tally.modules;
  if (!comparison) {
    bool lostEntryPoints = after.declarations().entryPoints.empty() &&
                           !before.declarations().entryPoints.empty();
    return lostEntryPoints ? std::optional(fail("no entry point is left"))
                           : std::nullopt;
  }
  tally.interpreted += comparison->agreeingLaunches;
  tally.proved += comparison->verdict == Equivalence::Equivalent;
  tally.agreed += comparison->verdict == Equivalence::Unknown &&
                  comparison->agreeingLaunches;
  if (comparison->verdict != Equivalence::Different)
    return std::nullopt;
  Failure failure = fail(comparison->finding.message);
  if (comparison->counterexample) {
    failure.cause = kWrongResult;
    failure.launch = formatLaunch(*comparison->counterexample);
  }
  return failure;
}

/// Null if the output is invalid; `firstError` then says why.
std::unique_ptr<Subject>
OptimizerJudge::readOutput(mlir::spirv::ModuleOp output) {
  if (!output || mlir::failed(mlir::verify(output)))
    return nullptr;
  auto subject = Subject::ofModule(output, kOutputName);
  if (subject)
    return std::move(*subject);
  firstError = findingOf(subject.takeError(), "").message;
  return nullptr;
}

std::optional<Failure> OptimizerJudge::judgeCanonicalizer(Subject &before) {
  OwnedModule module = before.module().clone();
  std::vector<uint32_t> judged = before.inspection().module().words();
  for (auto level : {mlir::GreedySimplifyRegionLevel::Normal,
                     mlir::GreedySimplifyRegionLevel::Aggressive}) {
    canonicalize(*module, {level});
    std::unique_ptr<Subject> after = readOutput(*module);
    if (!after)
      return invalidOutput(firstError);
    ArrayRef<uint32_t> words = after->inspection().module().words();
    if (words.equals(judged))
      continue;
    if (std::optional<Failure> failure = compare(before, *after))
      return failure;
    judged = words;
  }
  return std::nullopt;
}

std::optional<Failure>
OptimizerJudge::judgeBinary(const validate::ExternalCommand &command) {
  OwnedModule module = program.module || program.input.isMlir()
                           ? copyModule(program, context)
                           : nullptr;
  std::optional<TestProgram> binary =
      serializeProgram({std::move(module), program.input});
  auto before = binary ? subjectOf(*binary) : nullptr;
  if (!before || before->invalidity())
    return std::nullopt;
  Expected<std::string> bytes =
      command.run(binary->input.contents, kCommandSeconds);
  if (!bytes)
    return fail(toString(bytes.takeError()));
  auto after = Subject::load(
      {kOutputName.str(), input::InputKind::Binary, std::move(*bytes)});
  if (!after)
    return invalidOutput(findingOf(after.takeError(), "").message);
  return compare(*before, **after);
}

std::optional<Failure> OptimizerJudge::judgeMlir(const Optimizer &optimizer) {
  TestProgram loaded{program.module ? nullptr : copyModule(program, context)};
  const TestProgram &source = program.module ? program : loaded;
  auto before = source.module ? subjectOf(source) : nullptr;
  if (!before)
    return std::nullopt;
  if (!optimizer.command)
    return judgeCanonicalizer(*before);
  Expected<std::string> bytes = optimizer.command->run(
      input::printModule(*source.module), kCommandSeconds);
  Expected<input::Input> text =
      bytes ? input::makeInput(kOutputName, std::move(*bytes))
            : bytes.takeError();
  if (!text)
    return fail(toString(text.takeError()));
  OwnedModule output = input::loadModule(*text, context);
  std::unique_ptr<Subject> after = readOutput(output.get());
  return after ? compare(*before, *after) : invalidOutput(firstError);
}

} // namespace

std::unique_ptr<Subject> subjectOf(const TestProgram &program) {
  auto subject = expectedToOptional(
      program.module ? Subject::ofModule(*program.module, "<generated>")
                     : Subject::load(program.input));
  return subject ? std::move(*subject) : nullptr;
}

std::optional<TestProgram> serializeProgram(const TestProgram &program) {
  binary::Words words;
  if (program.module) {
    mlir::ScopedDiagnosticHandler silence(program.module.get().getContext(),
                                          [](mlir::Diagnostic &) {});
    if (mlir::failed(serialize(*program.module, words)))
      return std::nullopt;
  } else if (auto module = expectedToOptional(readBinary(program.input))) {
    append_range(words, module->words());
  } else {
    return std::nullopt;
  }
  TestProgram binary = TestProgram::ofWords(words);
  binary.testCases = program.testCases;
  return binary;
}

std::optional<Failure> judgeOptimizer(const Optimizer &optimizer,
                                      const TestProgram &program,
                                      mlir::MLIRContext *context,
                                      Tally &tally) {
  OptimizerJudge judge(program, context, tally);
  return optimizer.takesBinary ? judge.judgeBinary(*optimizer.command)
                               : judge.judgeMlir(optimizer);
}

} // namespace spvflow::fuzz
