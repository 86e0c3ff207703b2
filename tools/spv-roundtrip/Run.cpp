//===- Run.cpp - The stage that runs a trip's modules ---------------------===//

#include "tools/spv-roundtrip/Run.h"

#include "runtime/drivers/Drivers.h"
#include "runtime/launch/DerivedLaunch.h"
#include "runtime/launch/Signature.h"

#include "llvm/Support/Path.h"

using namespace spvflow::runtime;
using spvflow::validate::Stage;

namespace spvflow::tools {

static StageFinding findingOf(const LaunchVerdict &verdict,
                              const std::string &file) {
  bool isUnknown = verdict.kind == LaunchVerdict::Unknown;
  Place place{file, verdict.launch.line, verdict.launch.line != 0};
  StageFinding finding{{{place, verdict.message},
                        isUnknown ? Severity::Warning : Severity::Error,
                        isUnknown                                 ? "not-run"
                        : verdict.kind == LaunchVerdict::Mismatch ? "mismatch"
                                                                  : "launch"},
                       Stage::Run,
                       isUnknown};
  if (!verdict.launch.options.empty())
    finding.notes.push_back(
        {{file}, "the launch is " + verdict.launch.options});
  return finding;
}

/// How the canonicalized source differs from the original on one launch. A
/// launch on which the original has no result shows nothing.
static std::optional<std::string> findChangedResult(const validate::Trip &trip,
                                                    const TestCase &testCase) {
  Outcome before = interpret(trip.uncanonicalized, testCase.launch);
  if (before.status != Status::Computed)
    return std::nullopt;
  Outcome after = interpret(trip.source, testCase.launch);
  if (after.status == Status::Fault)
    return after.message;
  if (after.status != Status::Computed)
    return std::nullopt;
  return findDifference(before, after, testCase.tolerance);
}

/// Returns whether the canonicalizer changed the result of any launch.
static bool blameCanonicalizer(const validate::Trip &trip,
                               const CrossCheckOptions &options,
                               const std::string &file,
                               validate::RoundTripResult &result) {
  std::vector<StoredLaunch> launches = options.launches;
  if (launches.empty())
    llvm::consumeError(
        deriveLaunches(trip.uncanonicalized, options.quick).moveInto(launches));
  for (const StoredLaunch &launch : launches) {
    // The run stage reports a launch that does not parse.
    auto testCase =
        llvm::expectedToOptional(parseTestCase(launch.options, options.folder));
    if (!testCase)
      continue;
    if (options.tolerance.absolute || options.tolerance.relative)
      testCase->tolerance = options.tolerance;
    if (std::optional<std::string> change =
            findChangedResult(trip, *testCase)) {
      result.findings.push_back(findingOf(
          {LaunchVerdict::Mismatch,
           "MLIR's canonicalizer changed what the module computes: " + *change,
           launch},
          file));
      result.findings.back().stage = Stage::Canonicalize;
      return true;
    }
  }
  return false;
}

static void warnOfElementTypes(mlir::spirv::ModuleOp source,
                               const CrossCheckOptions &options,
                               const std::string &file,
                               validate::RoundTripResult &result) {
  for (const StoredLaunch &launch : options.launches) {
    auto testCase =
        llvm::expectedToOptional(parseTestCase(launch.options, options.folder));
    auto signature =
        testCase
            ? llvm::expectedToOptional(signatureOf(source, testCase->launch))
            : std::nullopt;
    if (!signature)
      continue;
    for (std::string &warning :
         findTypeMismatches(*signature, testCase->launch))
      result.findings.push_back({{{{file, launch.line, 1}, std::move(warning)},
                                  Severity::Warning,
                                  "launch"},
                                 Stage::Run});
  }
}

bool RunStage::openDevice() {
  // The trip has applied all of spirv-val's rules but Vulkan's own.
  if (!device && problem.empty())
    problem = llvm::toString(
        Device::open(deviceName, {.validate = deviceName.starts_with("vulkan")})
            .moveInto(device));
  return device != nullptr;
}

void RunStage::examine(const input::Input &input, const validate::Trip &trip,
                       validate::RoundTripResult &result, RunSummary &summary) {
  auto record = [&](const LaunchVerdict &verdict) {
    if (verdict.kind == LaunchVerdict::Match ||
        verdict.kind == LaunchVerdict::Mismatch) {
      ++summary.launches;
      summary.device = device->description();
    }
    if (verdict.kind > LaunchVerdict::NotRun)
      result.findings.push_back(findingOf(verdict, input.name));
    else if (summary.omitted.empty())
      summary.omitted = verdict.message;
  };

  mlir::spirv::ModuleOp source = trip.source ? trip.source : trip.reread;
  if (!source || !trip.first || (!trip.first->isValid && !isRequested))
    return;
  if (!openDevice())
    return record({LaunchVerdict::Unknown, problem});
  llvm::Expected<std::vector<StoredLaunch>> launches = findLaunches(input);
  if (!launches)
    return record(
        {LaunchVerdict::Failure, llvm::toString(launches.takeError())});

  std::vector<NamedBinary> binaries = {
      {"the binary", trip.first->module.words()}};
  // Interpreting an input binary again would only repeat `source`.
  if (trip.second && !trip.source && deviceName == kInterpreter)
    binaries.clear();
  if (trip.second &&
      (binaries.empty() || binaries[0].words != trip.second->module.words()))
    binaries.push_back(
        {"the round-tripped binary", trip.second->module.words()});
  CrossCheckOptions options{.launches = *launches,
                            .folder = llvm::sys::path::parent_path(input.name),
                            .tolerance = tolerance,
                            .quick = !isRequested};
  warnOfElementTypes(source, options, input.name, result);
  if (trip.uncanonicalized &&
      blameCanonicalizer(trip, options, input.name, result))
    return;
  llvm::for_each(crossCheck(source, binaries, *device, options), record);
}

} // namespace spvflow::tools
