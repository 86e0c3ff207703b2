//===- OptimizerAudit.cpp - Compares a module with its optimized form -----===//

#include "validate/roundtrip/OptimizerAudit.h"

#include "runtime/launch/TestCase.h"
#include "validate/equivalence/Compare.h"
#include "validate/roundtrip/RoundTripResult.h"

#include "llvm/Support/Path.h"

using namespace spvflow::equivalence;

namespace spvflow::validate {
namespace {

/// The run stage reports the launches that do not parse.
std::vector<runtime::Launch> launchesOf(const input::Input &input) {
  std::vector<runtime::Launch> launches;
  if (auto stored = llvm::expectedToOptional(runtime::findLaunches(input)))
    for (const runtime::StoredLaunch &each : *stored)
      if (auto testCase = llvm::expectedToOptional(runtime::parseTestCase(
              each.options, llvm::sys::path::parent_path(input.name))))
        launches.push_back(std::move(testCase->launch));
  return launches;
}

Finding asUnknown(Finding finding, llvm::StringRef optimizer) {
  finding.severity = Severity::Note;
  finding.rule = kEquivalenceUnknown;
  finding.message = "the result of " + optimizer.str() +
                    " is not proved equivalent: " + finding.message;
  return finding;
}

Finding asError(Finding finding, const llvm::Twine &preface) {
  finding.severity = Severity::Error;
  finding.message = (preface + ": " + finding.message).str();
  return finding;
}

} // namespace

std::optional<Finding> auditOptimizer(SubjectOrError before,
                                      SubjectOrError after,
                                      llvm::StringRef optimizer,
                                      const input::Input *origin) {
  llvm::StringRef file = origin ? llvm::StringRef(origin->name) : "<module>";
  if (!before) {
    llvm::consumeError(after.takeError());
    return asUnknown(findingOf(before.takeError(), file), optimizer);
  }
  if (!after) {
    Finding finding = findingOf(after.takeError(), file);
    finding.place = {file.str()};
    return asError(finding, "the result of " + optimizer + " cannot be used");
  }
  Subject &old = **before, &now = **after;
  if (now.invalidity() && !old.invalidity())
    return asError(*now.invalidity(), optimizer + " made the module invalid");
  if (old.declarations().entryPoints.empty())
    return asUnknown({{{file.str()}, "the module has no entry point"}},
                     optimizer);

  EquivalenceOptions options;
  if (origin)
    options.launches = launchesOf(*origin);
  llvm::Expected<Comparison> comparison = compare(old, now, options);
  if (!comparison && !options.launches.empty()) {
    // The launches may be for another of the file's modules.
    llvm::consumeError(comparison.takeError());
    comparison = compare(old, now, {});
  }
  if (!comparison)
    return asError(findingOf(comparison.takeError(), file),
                   optimizer + " changed the entry points");
  if (comparison->verdict == Equivalence::Equivalent)
    return std::nullopt;
  if (comparison->verdict == Equivalence::Unknown)
    return asUnknown(comparison->finding, optimizer);
  Finding finding = asError(comparison->finding,
                            optimizer + " changed what the module computes");
  if (comparison->counterexample)
    finding.notes.push_back(
        {{file.str()},
         "the launch is " +
             runtime::formatLaunch(*comparison->counterexample)});
  return finding;
}

} // namespace spvflow::validate
