//===- Oracles.cpp - Judges programs --------------------------------------===//

#include "fuzz/oracles/Oracles.h"

#include "cfg/rules/Check.h"
#include "fuzz/oracles/Defined.h"
#include "runtime/CrossCheck.h"
#include "spvflow/deserializer/Deserialize.h"
#include "support/FindingText.h"
#include "validate/prover/Prove.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;
using spvflow::runtime::Outcome;
using spvflow::runtime::Status;
using spvflow::runtime::TestCase;
using spvflow::validate::Stage;

namespace spvflow::fuzz {

Expected<std::unique_ptr<runtime::Device>> openDevice(StringRef name) {
  return runtime::Device::open(name, {.timeLimit = std::chrono::seconds(20)});
}

Oracles::Oracles(const OracleOptions &options)
    : options(options), mlirContext(input::createContext()),
      canonicalizer(mlirContext.get()) {}

static Failure failureOf(const validate::RoundTripResult &result) {
  const validate::StageFinding &finding = *result.decisive();
  Failure failure{(stageName(finding.stage) + ": " + finding.cause()).str()};
  raw_string_ostream out(failure.message);
  printFinding(out, finding);
  failure.isUnknown = !finding.isError();
  if (const cfg::RuleInfo *rule = cfg::findRule(finding.rule))
    failure.isPastLimit = rule->isLimit;
  failure.errors = count_if(result.findings,
                            [](const auto &each) { return each.isError(); });
  return failure;
}

std::string causeOf(StringRef culprit, StringRef message) {
  return formatv(
      "{0}: {1}", culprit,
      validate::StageFinding{{{{}, message.str()}, {}, "mlir"}}.cause());
}

/// What is wrong with an outcome, if anything. The cause starts with `culprit`.
static std::optional<Failure>
compare(const Outcome &outcome, const TestCase &testCase, StringRef culprit) {
  auto fail = [&](StringRef what, StringRef details) {
    return Failure{
        formatv("{0}: {1}", culprit, what),
        formatv("{0}: {1}\n", outcome.device, printable(details.rtrim()))
                .str() +
            (outcome.knownFault.empty() ? "" : outcome.knownFault + "\n"),
        /*isUnknown=*/false, /*errors=*/1, formatTestCase(testCase)};
  };
  if (outcome.status == Status::Exhausted)
    return fail("does not end", outcome.message);
  if (outcome.status != Status::Computed)
    return fail(
        validate::StageFinding{{{{}, outcome.message}, {}, "mlir"}}.cause(),
        outcome.message);
  if (std::optional<std::string> unmet = findUnmet(testCase, outcome.values))
    return fail("wrong result", *unmet);
  return std::nullopt;
}

static Outcome interpret(mlir::spirv::ModuleOp module,
                         const TestCase &testCase) {
  return runtime::interpret(module, testCase.launch, {.maxSteps = kMaxSteps});
}

std::optional<Failure> Oracles::runOnDevice(const validate::TripBinary &binary,
                                            TestCase testCase, bool isProved,
                                            mlir::spirv::ModuleOp reference) {
  Outcome outcome;
  if (Error error = device ? Error::success()
                           : openDevice(options.device).moveInto(device))
    outcome.message = toString(std::move(error));
  else
    outcome = device->run(binary.module.words(), testCase.launch);
  if (outcome.status == Status::Unsupported ||
      outcome.status == Status::Accepted) {
    ++tally.notRunOnDevice;
    deviceExcuse = outcome.message;
    return std::nullopt;
  }
  tally.ranOnDevice += outcome.status == Status::Computed;
  if (reference && outcome.subgroupSize &&
      !expectDefinedResult(reference, testCase, outcome.subgroupSize))
    return std::nullopt;
  if (reference && outcome.status == Status::Computed &&
      !findUnmetByDriver(binary.module.words(), testCase, outcome))
    return std::nullopt;
  bool blamesDriver = isProved && outcome.status != Status::Invalid;
  return compare(outcome, testCase, blamesDriver ? "driver fault" : "device");
}

/// Makes the test case expect the ballots that `outcome` has. Returns whether
/// it expected others.
static bool adoptBallots(const TestProgram &program, const Outcome &outcome,
                         TestCase &testCase) {
  if (outcome.status != Status::Computed || program.ballots.empty())
    return false;
  std::vector<uint8_t> &expected = testCase.expected[0].bytes;
  const std::vector<uint8_t> before = expected;
  for (size_t word : program.ballots)
    std::copy_n(&outcome.values[0].bytes[word * sizeof(uint32_t)],
                sizeof(uint32_t), &expected[word * sizeof(uint32_t)]);
  return expected != before;
}

std::optional<Failure> Oracles::run(const TestProgram &program,
                                    const validate::Trip &trip,
                                    TestCase testCase, Claims claims) {
  // Without knowing which words may change, there is nothing to expect.
  if (claims.warnedOfConvergence && program.ballots.empty())
    return std::nullopt;
  if (!program.ballots.empty() && trip.source) {
    Outcome source = interpret(trip.source, testCase);
    if (!program.knowsBallots)
      adoptBallots(program, source, testCase);
    if (std::optional<Failure> failure = compare(source, testCase, "source"))
      return failure;
  }
  mlir::spirv::ModuleOp reference;
  if (testCase.expected.empty()) {
    reference = trip.source ? trip.source : trip.reread;
    if (!expectDefinedResult(reference, testCase))
      return std::nullopt;
  }
  Outcome outcome = interpret(trip.reread, testCase);
  tally.interpreted += outcome.status == Status::Computed;
  if (claims.warnedOfConvergence && !claims.isProved)
    tally.changedBallots += adoptBallots(program, outcome, testCase);
  if (std::optional<Failure> failure = compare(outcome, testCase, "run")) {
    // The canonicalizer, say, may have spoilt the module before we saw it.
    std::optional<Failure> earlier =
        trip.source
            ? compare(interpret(trip.source, testCase), testCase, "source")
            : std::nullopt;
    return earlier ? earlier : failure;
  }
  if (options.device.empty())
    return std::nullopt;
  if (!program.isPortable) {
    ++tally.notRunOnDevice;
    deviceExcuse = "SPIR-V leaves this program's ballots to the driver";
    return std::nullopt;
  }
  // With no source, the first binary is not a serializer's work.
  return runOnDevice(trip.source ? *trip.first : *trip.second, testCase,
                     claims.isProved, reference);
}

static void draw(const validate::Trip &trip,
                 const validate::RoundTripResult &result,
                 std::string &picture) {
  const validate::StageFinding *finding = result.decisive();
  const validate::TripBinary *binary =
      trip.second && finding && finding->stage == Stage::Reserialize
          ? trip.second.get()
          : trip.first.get();
  raw_string_ostream out(picture);
  if (binary)
    binary->inspection.writeDot(out, binary->map.addedLabels);
}

std::optional<Failure> Oracles::judge(const TestProgram &program,
                                      std::string *picture) {
  std::optional<Failure> failure;
  Claims claims{};
  validate::RoundTripOptions trip;
  trip.serializer = options.serializer ? &*options.serializer : nullptr;
  trip.onStage = onStage;
  trip.examine = [&](validate::Trip &forms, validate::RoundTripResult &result) {
    if (picture && picture->empty())
      draw(forms, result, *picture);
    if (result.verdict() > validate::Verdict::Unknown)
      return;
    enter(Stage::Run);
    claims.isProved = !result.decisive();
    claims.warnedOfConvergence = any_of(result.findings, [](const auto &each) {
      return each.stage == Stage::Serialize && each.rule == "convergence";
    });
    for (const TestCase &testCase : program.testCases)
      if (!failure)
        failure = run(program, forms, testCase, claims);
  };
  validate::RoundTripResult result =
      program.module ? roundTrip(*program.module, trip)
                     : roundTrip(program.input, context(), trip);
  ++tally.modules;
  tally.proved += !result.decisive();
  tally.warnedOfConvergence += claims.warnedOfConvergence;
  // After that warning, the prover is right to have no verdict.
  if (failure || !result.decisive() || claims.warnedOfConvergence)
    return failure;
  return failureOf(result);
}

std::optional<Failure> Oracles::judge(const Recipe &recipe,
                                      TestProgram &program) {
  enter(Stage::Verify);
  ++tally.programs;
  program = programOf(recipe, context());
  if (program.module && !verifiesQuietly(*program.module))
    return Failure{"generator: the module does not verify"};
  std::optional<Failure> failure = judge(program);
  if (!program.module || !options.canonicalize)
    return failure;
  for (bool isAggressive : {false, true}) {
    if (failure)
      break;
    enter(Stage::Canonicalize);
    program.knowsBallots = false;
    Canonicalizer::Effect effect =
        canonicalizer.run(*program.module, isAggressive);
    if (effect == Canonicalizer::Broken) {
      ++tally.brokenByCanonicalizer;
      break;
    }
    if (effect == Canonicalizer::Changed)
      failure = judge(program);
  }
  return failure;
}

bool Oracles::passesShortTrip(const TestProgram &program) {
  bool hasDiagnostic = false;
  mlir::ScopedDiagnosticHandler notice(
      context(), [&](mlir::Diagnostic &) { hasDiagnostic = true; });
  validate::Trip trip{program.module.get()};
  binary::Words words;
  enter(Stage::Serialize);
  if (!trip.source)
    append_range(words, program.words());
  else if (!verifiesQuietly(trip.source) ||
           mlir::failed(serialize(trip.source, words)) || hasDiagnostic)
    return false;

  enter(Stage::Check);
  auto module = expectedToOptional(binary::Module::parse(words));
  if (!module)
    return false;
  validate::Inspection first(*module, "<generated>");
  if (any_of(first.runRules(), std::mem_fn(&Finding::isError)))
    return false;

  enter(Stage::Deserialize);
  mlir::OwningOpRef<mlir::spirv::ModuleOp> reread =
      deserialize(words, context());
  if (!reread || hasDiagnostic)
    return false;
  trip.reread = *reread;

  enter(Stage::Prove);
  for (mlir::spirv::ModuleOp side : {trip.source, trip.reread})
    if (side &&
        prove(side, first, {.isDeserialized = side == trip.reread}).verdict !=
            validate::Proof::Proved)
      return false;

  enter(Stage::Run);
  return none_of(program.testCases, [&](const TestCase &testCase) {
    return run(program, trip, testCase, {.isProved = true}).has_value();
  });
}

bool isInSample(const Recipe &recipe) {
  constexpr unsigned kPeriod = 8;
  // The seed is hashed because it also makes choices in the program.
  return xxh3_64bits(std::to_string(recipe.seed)) % kPeriod == 0;
}

bool Oracles::screen(const Recipe &recipe) {
  // Beside a command or a driver, our own checks cost little.
  if (options.allChecks || options.serializer || !options.device.empty() ||
      isInSample(recipe))
    return false;
  enter(Stage::Verify);
  const Tally before = tally;
  if (!passesShortTrip(programOf(recipe, context()))) {
    tally = before;
    return false;
  }
  ++tally.programs;
  ++tally.screened;
  ++tally.modules;
  ++tally.proved;
  return true;
}

} // namespace spvflow::fuzz
