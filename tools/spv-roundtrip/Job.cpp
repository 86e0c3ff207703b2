//===- Job.cpp - One file's round trip, in a worker -----------------------===//

#include "tools/spv-roundtrip/Job.h"

#include "tools/spv-roundtrip/Figures.h"
#include "tools/spv-roundtrip/Run.h"
#include "tools/support/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace spvflow::validate;

namespace spvflow::tools {

/// What an earlier run kept would pass for this one's.
static void removeKeptFiles(StringRef folder) {
  const Regex kept("/(module[0-9]+-)?[0-4]-(input|source|first|reread|second|"
                   "third|reference|optimized)(-debug)?\\.(mlir|spv)$");
  std::error_code failure;
  for (sys::fs::directory_iterator entry(folder, failure), end;
       !failure && entry != end; entry.increment(failure))
    if (kept.match(entry->path()))
      (void)sys::fs::remove(entry->path());
}

static FileReport checkInput(const input::Input &input, StringRef keepFolder,
                             const JobOptions &options,
                             volatile unsigned &progress) {
  std::string figures;
  RunSummary summary;
  std::optional<StageFinding> unwritten;
  RoundTripOptions trip = options.trip;
  trip.onStage = [&](Stage stage) { progress = to_underlying(stage); };
  if (!keepFolder.empty())
    trip.keep = [&](StringRef name, StringRef bytes) {
      (void)sys::fs::create_directories(keepFolder);
      std::string path = (keepFolder + "/" + name).str();
      if (Error error = writeOutput(path, bytes))
        unwritten = {findingOf(std::move(error), path)};
    };
  trip.examine = [&](Trip &forms, RoundTripResult &result) {
    if (options.run) {
      trip.onStage(Stage::Run);
      options.run->examine(input, forms, result, summary);
    }
    if (options.drawFailures && figures.empty() &&
        result.verdict() != Verdict::Pass)
      figures = drawFigures(forms, result.findings);
  };

  std::unique_ptr<mlir::MLIRContext> context = input::createContext();
  FileReport report{roundTrip(input, context.get(), trip)};
  report.figures = std::move(figures);
  report.run = std::move(summary);
  if (unwritten)
    report.findings.push_back(std::move(*unwritten));
  return report;
}

std::string runJob(StringRef path, StringRef keepFolder,
                   const JobOptions &options, volatile unsigned &progress) {
  Expected<input::Input> input = input::readInput(path);
  if (!keepFolder.empty() &&
      !sys::fs::equivalent(keepFolder, sys::path::parent_path(path)))
    removeKeptFiles(keepFolder);
  if (input)
    return encodeMessage(checkInput(*input, keepFolder, options, progress));
  FileReport report;
  report.findings.push_back({findingOf(input.takeError(), path)});
  return encodeMessage(report);
}

void readOutcome(const JobOutcome &outcome, FileReport &report) {
  report.seconds = outcome.elapsed.count();
  if (outcome.kind == JobOutcome::Finished &&
      decodeMessage(outcome.text, report))
    return;
  auto stage = static_cast<Stage>(outcome.progress);
  bool crashed = outcome.kind != JobOutcome::TimedOut;
  std::string message =
      crashed ? formatv("the {0} stage crashed or ran out of memory ({1})",
                        stageName(stage), outcome.text)
                    .str()
              : formatv("the {0} stage was still running after {1:f1} s; "
                        "--timeout sets the limit",
                        stageName(stage), report.seconds)
                    .str();
  report.findings.push_back({{{{report.path}, message},
                              Severity::Error,
                              crashed ? "crash" : "time-out"},
                             stage});
}

} // namespace spvflow::tools
