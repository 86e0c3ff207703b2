//===- CrossCheck.cpp - Do binaries compute what the source does? ---------===//

#include "runtime/CrossCheck.h"
#include "input/Input.h"
#include "runtime/drivers/Drivers.h"
#include "runtime/interpreter/Step.h"
#include "runtime/launch/DerivedLaunch.h"
#include "runtime/precision/AllowedResults.h"
#include "spvflow/deserializer/Deserialize.h"

using llvm::formatv;

namespace spvflow::runtime {
namespace {

/// An outcome, and whose it is.
struct Result {
  std::string subject;
  Outcome outcome;

  bool computed() const { return outcome.status == Status::Computed; }
  std::string who() const { return subject + " on " + outcome.device; }
  std::string problem() const {
    return who() + ": " +
           (outcome.location.empty() ? "" : outcome.location + ": ") +
           outcome.message + knownFault();
  }
  std::string knownFault() const {
    return outcome.knownFault.empty() ? "" : "; " + outcome.knownFault;
  }
};

class TestCaseCheck {
public:
  TestCaseCheck(mlir::spirv::ModuleOp source, const TestCase &testCase,
                InterpreterOptions options)
      : source(source), testCase(testCase), options(options) {}

  LaunchVerdict run(llvm::ArrayRef<NamedBinary> binaries, Device &device) {
    std::vector<Result> results;
    LaunchVerdict verdict = judge(binaries, device, results);
    verdict.printed =
        (results.empty() ? reference : results[0]).outcome.printed;
    return verdict;
  }

private:
  LaunchVerdict judge(llvm::ArrayRef<NamedBinary> binaries, Device &device,
                      std::vector<Result> &results) {
    reference = interpretSource();
    Status status = reference.outcome.status;
    if (status == Status::Fault || status == Status::BadLaunch)
      return {.kind = LaunchVerdict::Failure,
              .message = reference.problem(),
              .isRace = reference.outcome.rule == interpreter::rule::kDataRace};
    if (status == Status::Exhausted)
      return {LaunchVerdict::NotRun, reference.problem()};

    for (const NamedBinary &binary : binaries) {
      results.push_back(
          {binary.name, device.run(binary.words, testCase.launch)});
      if (!results.back().computed())
        return explain(results.back());
      if (uint32_t wanted = testCase.launch.subgroupSize,
          used = results.back().outcome.subgroupSize;
          wanted && used && used != reference.outcome.subgroupSize)
        return {LaunchVerdict::NotRun,
                formatv("the launch asks for a subgroup size of {0}, but that "
                        "of {1} is {2}",
                        wanted, results.back().outcome.device, used)};
    }
    return results.empty() ? LaunchVerdict{LaunchVerdict::NotRun, "no binary"}
                           : compare(results);
  }

  Result interpretSource() const {
    return {"the source", interpret(source, testCase.launch, options)};
  }

  static LaunchVerdict explain(const Result &result) {
    switch (result.outcome.status) {
    case Status::Accepted:
      return {LaunchVerdict::Unknown, result.problem()};
    // A binary that is valid at all may still break Vulkan's own rules.
    case Status::Invalid:
    case Status::Unsupported:
      return {LaunchVerdict::NotRun, result.outcome.message};
    default:
      return {LaunchVerdict::Failure, result.problem()};
    }
  }

  /// Makes the reference one that `result`'s driver is bound to reproduce.
  /// Returns why there is none, if so.
  std::string adaptTo(const Result &result) {
    if (uint32_t size = result.outcome.subgroupSize;
        size && size != options.subgroupSize) {
      options.subgroupSize = size;
      reference = interpretSource();
    }
    if (!reference.computed())
      return reference.outcome.message;
    if (!reference.outcome.caveat.empty())
      return reference.outcome.caveat;
    return dependsOnOrder(source, testCase, options, reference.outcome)
               ? kDependsOnOrder
               : "";
  }

  /// Why the two outcomes differ, or `result` misses an expectation; else
  /// empty.
  std::string findMismatch(const Result *baseline, const Result &result) const {
    if (baseline)
      if (auto difference = findDifference(baseline->outcome, result.outcome,
                                           testCase.tolerance))
        return formatv("{0} differs from {1}: {2}", result.who(),
                       baseline->who(), *difference);
    if (auto unmet = findUnmet(testCase, result.outcome.values))
      return formatv("{0} does not give the expected result: {1}", result.who(),
                     *unmet);
    return {};
  }

  /// Removes the errors that precision accounts for. If a difference remains
  /// that the driver is entitled to, returns why.
  std::string allowForDriver(llvm::MutableArrayRef<Result> results) const {
    for (Result &result : results) {
      Outcome &outcome = result.outcome;
      if (testCase.tolerance.isDefault())
        outcome.values =
            removeAllowedErrors(source, testCase.launch, options,
                                reference.outcome, std::move(outcome.values));
      if (!outcome.caveat.empty() &&
          findDifference(reference.outcome, outcome, testCase.tolerance))
        return outcome.caveat;
    }
    return {};
  }

  LaunchVerdict compare(llvm::MutableArrayRef<Result> results) {
    bool isDriver = results[0].outcome.device != kInterpreter;
    std::string obstacle;
    if (!reference.computed())
      obstacle = reference.outcome.message;
    else if (isDriver)
      obstacle = adaptTo(results[0]);
    if (isDriver && obstacle.empty())
      obstacle = allowForDriver(results);
    std::vector<const Result *> all;
    if (obstacle.empty())
      all.push_back(&reference);
    llvm::append_range(all, llvm::make_pointer_range(results));

    bool hasReference =
        obstacle.empty() ||
        (reference.outcome.status == Status::Unsupported && all.size() > 1);
    if (!hasReference && testCase.expected.empty())
      return {LaunchVerdict::NotRun, obstacle};
    for (const Result *result : all)
      if (std::string mismatch =
              findMismatch(hasReference ? all[0] : nullptr, *result);
          !mismatch.empty())
        return {LaunchVerdict::Mismatch, mismatch + result->knownFault()};
    return {LaunchVerdict::Match,
            obstacle.empty()
                ? ""
                : "the comparison with the source, since " + obstacle};
  }

  mlir::spirv::ModuleOp source;
  const TestCase &testCase;
  InterpreterOptions options;
  Result reference;
};

LaunchVerdict checkStored(mlir::spirv::ModuleOp source,
                          llvm::ArrayRef<NamedBinary> binaries, Device &device,
                          const CrossCheckOptions &options,
                          const StoredLaunch &launch) {
  llvm::Expected<TestCase> testCase =
      parseTestCase(launch.options, options.folder);
  if (!testCase)
    return {LaunchVerdict::Failure, llvm::toString(testCase.takeError())};
  if (!options.hostLaunches.empty())
    if (auto signature =
            llvm::expectedToOptional(signatureOf(source, testCase->launch)))
      applyHostLaunch(*testCase,
                      hostLaunchOf(*signature, options.hostLaunches));
  if (options.tolerance.absolute)
    testCase->tolerance.absolute = options.tolerance.absolute;
  if (options.tolerance.relative)
    testCase->tolerance.relative = options.tolerance.relative;
  return TestCaseCheck(source, *testCase, options.interpreter)
      .run(binaries, device);
}

} // namespace

std::optional<std::string> findUnmetByDriver(llvm::ArrayRef<uint32_t> binary,
                                             const TestCase &testCase,
                                             const Outcome &outcome) {
  std::optional<std::string> unmet = findUnmet(testCase, outcome.values);
  if (!unmet || !testCase.tolerance.isDefault())
    return unmet;
  auto context = input::createContext();
  mlir::ScopedDiagnosticHandler silence(
      context.get(), [](mlir::Diagnostic &) { return mlir::success(); });
  auto module = deserialize(binary, context.get());
  if (!module)
    return unmet;
  InterpreterOptions options;
  if (outcome.subgroupSize)
    options.subgroupSize = outcome.subgroupSize;
  Outcome reference = interpret(*module, testCase.launch, options);
  if (reference.status != Status::Computed ||
      findUnmet(testCase, removeAllowedErrors(*module, testCase.launch, options,
                                              reference, outcome.values)))
    return unmet;
  return std::nullopt;
}

std::vector<LaunchVerdict> crossCheck(mlir::spirv::ModuleOp source,
                                      llvm::ArrayRef<NamedBinary> binaries,
                                      Device &device,
                                      const CrossCheckOptions &options) {
  std::vector<StoredLaunch> launches = options.launches;
  if (launches.empty())
    if (llvm::Error error =
            deriveLaunches(source, options.quick, options.hostLaunches)
                .moveInto(launches))
      return {{LaunchVerdict::NotRun, llvm::toString(std::move(error))}};
  std::vector<LaunchVerdict> verdicts;
  for (const StoredLaunch &launch : launches) {
    verdicts.push_back(checkStored(source, binaries, device, options, launch));
    verdicts.back().launch = launch;
  }
  return verdicts;
}

} // namespace spvflow::runtime
