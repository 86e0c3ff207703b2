//===- Run.cpp - The stage that runs a trip's modules ---------------------===//

#include "tools/spv-roundtrip/Run.h"

#include "runtime/drivers/Drivers.h"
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
                        : verdict.isRace                          ? "data-race"
                                                                  : "launch"},
                       Stage::Run,
                       isUnknown};
  if (!verdict.launch.options.empty())
    finding.notes.push_back(
        {{file}, "the launch is " + verdict.launch.options});
  return finding;
}

static StageFinding quotePrinted(const LaunchVerdict &verdict,
                                 const std::string &file) {
  constexpr size_t kMaxLines = 20;
  Place place{file, verdict.launch.line, 1};
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(verdict.printed).rtrim('\n').split(lines, '\n');
  StageFinding finding{
      {{place, llvm::formatv(
                   "the launch prints {0} line(s){1}", lines.size(),
                   lines.size() > kMaxLines ? "; spv-run shows them all" : "")},
       Severity::Remark,
       "printed"},
      Stage::Run};
  for (llvm::StringRef line : llvm::ArrayRef(lines).take_front(kMaxLines))
    finding.notes.push_back({{file}, line.str()});
  return finding;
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
        Device::open(deviceName, {.interpreter = interpreter,
                                  .validate = deviceName.starts_with("vulkan")})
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
    // A seeded launch is not the user's, and its text would only be noise.
    if (verdict.launch.line && !verdict.printed.empty())
      result.findings.push_back(quotePrinted(verdict, input.name));
    if (verdict.kind != LaunchVerdict::Match &&
        verdict.kind != LaunchVerdict::NotRun)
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
  std::vector<HostLaunch> hostLaunches =
      findHostLaunches(input, source.getName().value_or(""));
  CrossCheckOptions options{.launches = *launches,
                            .hostLaunches = hostLaunches,
                            .folder = llvm::sys::path::parent_path(input.name),
                            .tolerance = tolerance,
                            .interpreter = interpreter,
                            .quick = !isRequested};
  warnOfElementTypes(source, options, input.name, result);
  llvm::for_each(crossCheck(source, binaries, *device, options), record);
}

} // namespace spvflow::tools
