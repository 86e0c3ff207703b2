//===- Campaign.cpp - Judges a space of programs on all cores -------------===//
//
// Batches of programs go to forked workers, a round of them at a time. A worker
// reduces the first failure of each cause that was not known when it started,
// and ending it with the round frees what its MLIR context has gathered.
//
// If a worker dies, the next round takes its batch in three parts. The program
// that it died on is then judged, and reduced, in processes of its own.
//
//===----------------------------------------------------------------------===//

#include "fuzz/campaigns/Campaign.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;
using spvflow::validate::Stage;
using Clock = std::chrono::steady_clock;

namespace spvflow::fuzz {
namespace {

constexpr unsigned kBatchesPerWorker = 32;
/// A batch that is reducing several findings is slow, but not this slow.
constexpr std::chrono::minutes kBatchLimit(3);
/// A worker's progress is its place in the batch, above its stage.
constexpr unsigned kStageBits = 8;

struct Batch {
  uint64_t first;
  uint64_t count;
  /// How a worker ended on this batch's only program.
  std::optional<JobOutcome> death;
};

class Campaign {
public:
  Campaign(const Space &space, const CampaignOptions &options,
           function_ref<void(const FuzzReport &)> onPart)
      : space(space), options(options), onPart(onPart) {}

  Error run();

private:
  bool isLate() const {
    return options.deadline && Clock::now() >= *options.deadline;
  }
  void planRound(std::vector<Batch> &round);
  FuzzReport work(const Batch &batch, volatile unsigned &progress);
  void record(Investigator &investigator, uint64_t index,
              const Failure &failure, FuzzReport &report);
  void finish(const Batch &batch, JobOutcome outcome);

  const Space &space;
  const CampaignOptions &options;
  function_ref<void(const FuzzReport &)> onPart;
  uint64_t next = 0;
  std::vector<Batch> leftovers;
  /// The causes that have a reproducer.
  StringSet<> explained;
  /// Each worker makes its own.
  std::optional<Investigator> resident;
};

void Campaign::planRound(std::vector<Batch> &round) {
  const OracleOptions &oracles = options.investigation.oracles;
  bool isSlow = oracles.serializer || !oracles.device.empty();
  uint64_t end = space.size().value_or(UINT64_MAX);
  uint64_t size =
      std::clamp<uint64_t>(end / options.processes / 4, 1, isSlow ? 8 : 128);
  round = std::exchange(leftovers, {});
  while (next < end && !isLate() &&
         round.size() < kBatchesPerWorker * options.processes) {
    round.push_back({next, std::min(size, end - next)});
    next += round.back().count;
  }
}

void Campaign::record(Investigator &investigator, uint64_t index,
                      const Failure &failure, FuzzReport &report) {
  FuzzReport one;
  FuzzFinding &finding = one.findings[failure.cause];
  finding.isUnknown = failure.isUnknown;
  if (explained.insert(failure.cause).second)
    finding = investigator.investigate(space.recipe(index), failure,
                                       space.origin(index));
  report.add(one);
}

FuzzReport Campaign::work(const Batch &batch, volatile unsigned &progress) {
  std::optional<Investigator> cautious;
  std::optional<Investigator> &investigator = batch.death ? cautious : resident;
  if (!investigator)
    investigator.emplace(options.investigation, batch.death.has_value());
  Oracles &oracles = investigator->oracles;
  FuzzReport report;
  uint64_t done = 0;
  oracles.onStage = [&](Stage stage) {
    progress = done << kStageBits | unsigned(stage);
  };
  for (; done < batch.count && (batch.death || !isLate()); ++done) {
    oracles.onStage(Stage::Read);
    Recipe recipe = space.recipe(batch.first + done);
    Features features = featuresOf(recipe);
    for (auto [feature, count] : enumerate(report.features))
      count += features[feature];
    if (std::optional<Failure> failure = investigator->judge(recipe))
      record(*investigator, batch.first + done, *failure, report);
  }
  report.tally = std::exchange(oracles.tally, {});
  report.tally.programs = done;
  report.deviceExcuse = oracles.deviceExcuse;
  return report;
}

void Campaign::finish(const Batch &batch, JobOutcome outcome) {
  if (outcome.kind != JobOutcome::Finished && !batch.death) {
    uint64_t before = outcome.progress >> kStageBits;
    leftovers.push_back({batch.first + before, 1, std::move(outcome)});
    leftovers.push_back({batch.first, before});
    leftovers.push_back({batch.first + before + 1, batch.count - before - 1});
    return;
  }
  FuzzReport part{.tally = {.programs = 1}};
  if (outcome.kind == JobOutcome::Finished)
    part = FuzzReport::decode(outcome.text);
  // A death that cannot be repeated or reduced is still a finding.
  if (batch.death && part.findings.empty()) {
    Failure failure = failureOf(
        *batch.death, Stage(batch.death->progress % (1U << kStageBits)));
    part.findings[failure.cause].message =
        space.origin(batch.first) + ": " + failure.message;
  }
  for (const auto &[cause, finding] : part.findings)
    if (!finding.name.empty())
      explained.insert(cause);
  onPart(part);
}

Error Campaign::run() {
  WorkerOptions workers{
      .processes = options.processes,
      .timeLimit = kBatchLimit,
      .hasTemporaryFiles = options.investigation.oracles.serializer.has_value(),
      .leavesInterrupts = true,
      .isCancelled = options.isInterrupted};
  std::vector<Batch> round;
  for (planRound(round); !round.empty() && !options.isInterrupted();
       planRound(round))
    if (Error error = runInWorkers(
            round.size(), workers,
            [&](size_t job, volatile unsigned &progress) {
              return work(round[job], progress).encode();
            },
            [&](size_t job, JobOutcome outcome) {
              finish(round[job], std::move(outcome));
            }))
      return error;
  return Error::success();
}

} // namespace

Error runCampaign(const Space &space, const CampaignOptions &options,
                  function_ref<void(const FuzzReport &)> onPart) {
  return Campaign(space, options, onPart).run();
}

} // namespace spvflow::fuzz
