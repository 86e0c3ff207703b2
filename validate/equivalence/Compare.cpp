//===- Compare.cpp - Whether one module refines another -------------------===//

#include "validate/equivalence/Compare.h"

#include "binary/DebugSets.h"
#include "runtime/launch/Bindings.h"
#include "runtime/launch/TestCase.h"
#include "validate/equivalence/Interface.h"
#include "validate/equivalence/Search.h"
#include "validate/equivalence/symbolic/SymbolicProver.h"
#include "validate/prover/Prove.h"

#include "llvm/ADT/StringExtras.h"

using llvm::Error;
using llvm::Expected;
using llvm::formatv;
using spvflow::runtime::makeError;

namespace spvflow::equivalence {
namespace {

/// The generated launches that come before the first proof, and before the
/// solver is asked.
constexpr unsigned kFirstLaunches = 5, kLaunchesBeforeSolver = 40;

bool proves(mlir::spirv::ModuleOp module, const Subject &binary,
            bool isDeserialized = false) {
  return module &&
         validate::prove(module, binary.inspection(), {isDeserialized})
                 .verdict == validate::Proof::Proved;
}

/// Whether the two run the same instructions.
bool areStructurallyEqual(Subject &before, Subject &after) {
  if (before.declarations().module.words() ==
      after.declarations().module.words())
    return true;
  return proves(before.module(), after) &&
         (before.isMlir() ||
          proves(before.module(), before, /*isDeserialized=*/true)) &&
         (!after.isMlir() ||
          proves(after.module(), after, /*isDeserialized=*/true));
}

/// Compares one entry point.
class EntryComparer {
public:
  EntryComparer(Both<const Routine *> routines,
                const EquivalenceOptions &options, Effort effort,
                Deadline deadline)
      : routines(routines), options(options), effort(effort),
        deadline(deadline) {}

  Expected<Comparison> run();

private:
  Error startSearch();
  /// Runs generated launches until there have been `total`.
  void explore(unsigned total, double share);
  void askSolverForLaunches(SymbolicProver &prover);
  bool hasDifference() const { return search && search->hasDifference(); }
  /// Whether a proof may yet show that the difference found is one of rounding.
  bool mayBeRounding() const {
    return runner->isInexact() && !search->foundFault();
  }
  Comparison different();
  Comparison unknown(Finding finding);

  Both<const Routine *> routines;
  const EquivalenceOptions &options;
  Effort effort;
  Deadline deadline;
  unsigned launches = 0;
  std::optional<Runner> runner;
  std::optional<Search> search;
  /// Why there is no search.
  std::string notRun;
};

Error EntryComparer::startSearch() {
  if (Error error = Runner::create(routines).moveInto(runner)) {
    notRun = llvm::toString(std::move(error));
    return Error::success();
  }
  search.emplace(*runner);
  const runtime::Signature &signature = runner->signature(kBefore);
  for (auto [index, launch] : llvm::enumerate(options.launches)) {
    if (!launch.entry.empty() && launch.entry != signature.entry)
      continue;
    Expected<runtime::BoundLaunch> bound = bindLaunch(signature, launch);
    // The size of a group may depend on the launch's constants.
    Expected<runtime::Signature> specialized =
        bound ? runtime::signatureOf(
                    routines[kBefore]->subject.module(),
                    {.entry = signature.entry,
                     .specConstants = bound->launch.specConstants})
              : bound.takeError();
    if (Error error = specialized ? checkLaunch(*specialized, bound->launch)
                                  : specialized.takeError())
      return makeError("launch {0} does not fit {1}: {2}", index + 1,
                       routines[kBefore]->subject.name(),
                       llvm::toString(std::move(error)));
    search->tryLaunch(bound->launch, deadline.share(0.5));
  }
  return Error::success();
}

void EntryComparer::explore(unsigned total, double share) {
  total = std::min(total, effort.launches);
  if (search)
    search->explore(total - std::exchange(launches, total),
                    deadline.share(share));
}

void EntryComparer::askSolverForLaunches(SymbolicProver &prover) {
  for (unsigned maxTrips : {1, 4}) {
    if (!search || hasDifference() || (maxTrips > 1 && !prover.hasLoops()))
      return;
    if (auto launch = prover.suggestLaunch(runner->signature(kBefore),
                                           search->makeBlank(kOpenBufferBytes),
                                           maxTrips, deadline.share(0.5)))
      search->tryLaunch(std::move(*launch), deadline);
  }
}

Comparison EntryComparer::different() {
  auto [launch, finding] = search->makeCounterexample(deadline.share(0.8));
  return {.verdict = Equivalence::Different,
          .finding = std::move(finding),
          .counterexample = std::move(launch),
          .agreeingLaunches = search->agreements()};
}

Comparison EntryComparer::unknown(Finding finding) {
  finding.severity = Severity::Warning;
  finding.rule = "equivalence-unknown";
  Place file{routines[kAfter]->subject.name().str()};
  if (finding.place.word && finding.place.file == file.file &&
      file.file != routines[kBefore]->subject.name()) {
    const binary::Module &module = routines[kAfter]->declarations().module;
    if (auto source =
            binary::findSourceLine(module, module.indexAt(*finding.place.word)))
      finding.notes.push_back(
          {{source->file.str(), source->line, source->column},
           "it was compiled from this line"});
  }
  if (!search)
    finding.notes.push_back({file, "no launch was run: " + notRun});
  else if (std::optional<std::string> remark = search->remark())
    finding.notes.push_back({file, *remark});
  return {.verdict = Equivalence::Unknown,
          .finding = std::move(finding),
          .agreeingLaunches = search ? search->agreements() : 0};
}

Expected<Comparison> EntryComparer::run() {
  if (std::optional<Finding> finding = findInterfaceDifference(routines))
    return Comparison{.verdict = Equivalence::Different, .finding = *finding};
  if (Error error = startSearch())
    return error;
  Finding failure{
      {routines[kAfter]->subject.placeOf(routines[kAfter]->entry.inst),
       "the modules do not run the same instructions"}};
  if (effort.isSymbolic) {
    SymbolicProver prover(routines);
    for (bool usesSolver : {false, true}) {
      explore(usesSolver ? kLaunchesBeforeSolver : kFirstLaunches, 0.1);
      if (hasDifference() && !mayBeRounding())
        return different();
      // Time is kept for the launches that are still to be run.
      double share = hasDifference() ? 0.2 : usesSolver && !search ? 0.95 : 0.6;
      SymbolicProof proof = prover.prove(usesSolver, deadline.share(share));
      if (proof.failure)
        failure = std::move(*proof.failure);
      else if (hasDifference() && !proof.relaxesFloats)
        return different();
      else
        return Comparison{.assumptions = std::move(proof.assumptions),
                          .agreeingLaunches =
                              search ? search->agreements() : 0};
    }
    explore(effort.launches, 0.4);
    askSolverForLaunches(prover);
  } else {
    explore(effort.launches, 0.8);
  }
  return hasDifference() ? different() : unknown(std::move(failure));
}

std::string listEntryPoints(const Subject &subject) {
  std::vector<std::string> names;
  for (const Instruction *inst : subject.declarations().entryPoints)
    names.push_back(formatv("'{0}' ({1})", inst->stringAt(3),
                            enumerantName("ExecutionModel", (*inst)[1])));
  return formatv("{0} has {1}", subject.name(),
                 names.empty() ? "none" : llvm::join(names, ", "));
}

/// Each chosen entry point of the first side, with its counterpart or null.
Expected<std::vector<Both<const Instruction *>>>
pairEntryPoints(const Subject &before, const Subject &after,
                llvm::StringRef choice) {
  std::vector<Both<const Instruction *>> pairs;
  bool hasPair = false;
  for (const Instruction *old : before.declarations().entryPoints) {
    if (!choice.empty() && old->stringAt(3) != choice)
      continue;
    pairs.push_back({old, nullptr});
    for (const Instruction *now : after.declarations().entryPoints)
      if ((*now)[1] == (*old)[1] && now->stringAt(3) == old->stringAt(3))
        pairs.back()[kAfter] = now;
    hasPair |= pairs.back()[kAfter] != nullptr;
  }
  if (!hasPair)
    return makeError("the modules have no entry point{0} in common: {1}, and "
                     "{2}",
                     choice.empty() ? "" : " named '" + choice.str() + "'",
                     listEntryPoints(before), listEntryPoints(after));
  return pairs;
}

/// Adds the result for one entry point to that for those before it.
void accumulate(Comparison &total, Comparison next) {
  total.agreeingLaunches += next.agreeingLaunches;
  for (std::string &assumption : next.assumptions)
    if (!llvm::is_contained(total.assumptions, assumption))
      total.assumptions.push_back(std::move(assumption));
  if (next.verdict == Equivalence::Different ||
      (next.verdict == Equivalence::Unknown &&
       total.verdict == Equivalence::Equivalent)) {
    next.agreeingLaunches = total.agreeingLaunches;
    total = std::move(next);
  }
  if (total.verdict != Equivalence::Equivalent)
    total.assumptions.clear();
}

} // namespace

llvm::StringRef verdictName(Equivalence::Verdict verdict) {
  return verdict == Equivalence::Equivalent  ? "equivalent"
         : verdict == Equivalence::Different ? "different"
                                             : "unknown";
}

Expected<Comparison> compare(Subject &before, Subject &after,
                             const EquivalenceOptions &options, Effort effort) {
  Deadline deadline(options.timeLimit);
  auto pairs = pairEntryPoints(before, after, options.entry);
  if (!pairs)
    return pairs.takeError();
  for (auto [old, now] : *pairs)
    if (!now)
      return Comparison{
          Equivalence::Different,
          old->stringAt(3).str(),
          {{before.placeOf(old), formatv("{0} lacks the entry point '{1}'",
                                         after.name(), old->stringAt(3))},
           Severity::Error,
           "interface"}};
  // A fault that the first module already has is not the optimizer's.
  if (after.invalidity() && !before.invalidity()) {
    Finding finding = *after.invalidity();
    finding.severity = Severity::Warning;
    finding.message = "the module is invalid, so what it does is undefined: " +
                      finding.message;
    return Comparison{.verdict = Equivalence::Unknown, .finding = finding};
  }

  Comparison total;
  if (before.invalidity())
    total.assumptions.push_back(formatv(
        "{0} is invalid, but its meaning is taken to be unaffected: {1}",
        before.name(), before.invalidity()->message));
  if (areStructurallyEqual(before, after))
    return total;
  for (auto [index, pair] : llvm::enumerate(*pairs)) {
    Routine old{before, before.declarations().readEntryPoint(*pair[kBefore])};
    Routine now{after, after.declarations().readEntryPoint(*pair[kAfter])};
    Expected<Comparison> next =
        EntryComparer({&old, &now}, options, effort,
                      deadline.share(1.0 / (pairs->size() - index)))
            .run();
    if (!next)
      return next;
    if (next->verdict != Equivalence::Equivalent)
      next->entry = old.entry.name;
    accumulate(total, std::move(*next));
    if (total.verdict == Equivalence::Different)
      break;
  }
  return total;
}

} // namespace spvflow::equivalence
