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

#include "support/Codec.h"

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
  void judge(Investigator &investigator, uint64_t index, FuzzReport &report);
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
  bool isSlow = options.investigation.runsCommands() ||
                !options.investigation.oracles.device.empty();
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

void Campaign::judge(Investigator &investigator, uint64_t index,
                     FuzzReport &report) {
  auto record = [&](const auto &program, const Failure &failure,
                    const std::string &cause) {
    FuzzReport one;
    FuzzFinding &finding = one.findings[cause];
    finding.isUnknown = failure.isUnknown;
    if (explained.insert(cause).second)
      finding = investigator.investigate(program, failure, space.origin(index));
    report.add(one);
  };
  if (std::optional<Computation> computation = space.computation(index)) {
    if (std::optional<Failure> failure = investigator.judge(*computation)) {
      std::string cause =
          explained.contains(failure->cause) && failure->cause != kWrongResult
              ? failure->cause
              : investigator.isolate(*computation, *failure);
      record(*computation, *failure, cause);
    }
    return;
  }
  Recipe recipe = space.recipe(index);
  Features features = featuresOf(recipe);
  for (auto [feature, count] : enumerate(report.features))
    count += features[feature];
  if (investigator.screen(recipe))
    return;
  if (std::optional<Failure> failure = investigator.judge(recipe))
    record(recipe, *failure, failure->cause);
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
  for (uint64_t limit = batch.count; done < limit && (batch.death || !isLate());
       ++done) {
    oracles.onStage(Stage::Read);
    judge(*investigator, batch.first + done, report);
    // A finding is reported at once, and the rest of the batch is put off.
    if (any_of(report.findings,
               [](const auto &each) { return !each.second.name.empty(); }))
      limit = done + 1;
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
  if (FuzzReport sent;
      outcome.kind == JobOutcome::Finished && decodeMessage(outcome.text, sent))
    part = std::move(sent);
  if (uint64_t done = part.tally.programs; done < batch.count && !isLate())
    leftovers.push_back({batch.first + done, batch.count - done});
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
  WorkerOptions workers{.processes = options.processes,
                        .timeLimit = kBatchLimit,
                        .hasTemporaryFiles =
                            options.investigation.runsCommands(),
                        .leavesInterrupts = true,
                        .isCancelled = options.isInterrupted};
  std::vector<Batch> round;
  for (planRound(round); !round.empty() && !options.isInterrupted();
       planRound(round))
    if (Error error = runInWorkers(
            round.size(), workers,
            [&](size_t job, volatile unsigned &progress) {
              return encodeMessage(work(round[job], progress));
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
