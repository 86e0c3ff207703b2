//===- Console.cpp - What the user sees of a campaign ---------------------===//

#include "tools/spv-fuzz/Console.h"

#include "support/FindingText.h"
#include "tools/support/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace spvflow::fuzz;
using spvflow::printable;

namespace spvflow::tools {

static std::string counted(uint64_t count, StringRef noun) {
  return formatv("{0:N} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string FuzzConsole::pathOf(StringRef name) const {
  SmallString<128> path(folder);
  sys::path::append(path, name);
  return path.str().str();
}

void FuzzConsole::save(StringRef path, StringRef bytes) {
  Error error = errorCodeToError(sys::fs::create_directories(folder));
  if (!error)
    error = writeOutput(path, bytes);
  if (error) {
    hasSaveFailed = true;
    printError(path, std::move(error));
  }
}

void FuzzConsole::announce(StringRef cause, const FuzzFinding &finding) {
  eraseProgress();
  outs() << (finding.isUnknown ? "UNKNOWN " : "FOUND ") << printable(cause)
         << '\n'
         << finding.message;
  if (!finding.name.empty()) {
    std::string path = pathOf(finding.name);
    save(path, finding.text);
    if (!finding.picture.empty())
      save(pathOf((sys::path::stem(finding.name) + ".dot").str()),
           finding.picture);
    outs() << "reduced to " << counted(finding.blocks, "block") << ": "
           << printable(path) << '\n';
  }
  if (!finding.secondName.empty()) {
    std::string path = pathOf(finding.secondName);
    save(path, finding.secondText);
    outs() << "against " << printable(path) << '\n';
  }
  (outs() << '\n').flush();
}

void FuzzConsole::add(const FuzzReport &part) {
  for (const auto &[cause, finding] : part.findings) {
    auto known = sum.findings.find(cause);
    bool isNews = known == sum.findings.end()
                      ? !finding.message.empty() || !finding.name.empty()
                      : known->second.name.empty() && !finding.name.empty();
    if (isNews)
      announce(cause, finding);
  }
  sum.add(part);
  showProgress();
}

void FuzzConsole::showProgress() {
  bool isTerminal = errs().is_displayed();
  double now = seconds();
  if (!sum.tally.programs || now - lastProgress < (isTerminal ? 0.1 : 10))
    return;
  lastProgress = now;
  eraseProgress();
  uint64_t done = sum.tally.programs;
  errs() << formatv("{0:N}", done);
  if (total)
    errs() << formatv(" of {0:N}", *total);
  errs() << formatv(" programs, {0:f0} a second, {1} of {2} features, {3}",
                    done / now, sum.features.size() - count(sum.features, 0),
                    sum.features.size(), counted(sum.findings.size(), "cause"));
  showsProgress = isTerminal;
  if (!isTerminal)
    errs() << '\n';
}

void FuzzConsole::eraseProgress() {
  if (std::exchange(showsProgress, false))
    errs() << "\r\033[K";
}

void FuzzConsole::printCoverage() const {
  outs() << "Programs with each feature:\n";
  for (auto [index, name, count] : enumerate(fuzz::kFeatureNames, sum.features))
    outs() << formatv("{0,11:N} ", count)
           << (index % 2 || index + 1 == sum.features.size()
                   ? (name + "\n").str()
                   : formatv("{0,-26}", name).str());
}

void FuzzConsole::printSummary(StringRef device, bool hasOptimizer,
                               bool wasInterrupted) {
  eraseProgress();
  const fuzz::Tally &tally = sum.tally;
  if (any_of(sum.features, std::identity()))
    printCoverage();
  outs() << formatv(
      "\n{0} in {1:f1} s, as {2}: {3:N} proved, ",
      counted(tally.programs, "program"), seconds(),
      counted(tally.modules, hasOptimizer ? "optimized module" : "module"),
      tally.proved);
  if (hasOptimizer)
    outs() << formatv("{0:N} more agreed on every launch\n", tally.agreed);
  else
    outs() << formatv("{0:N} interpreted\n", tally.interpreted);
  if (tally.screened)
    outs() << counted(tally.programs - tally.screened, "program")
           << " had every check, including spirv-val; --all-checks applies "
              "them to all programs\n";
  if (tally.warnedOfConvergence)
    outs() << counted(tally.warnedOfConvergence, "module")
           << formatv(" had the structurizer's warning on convergence; {0:N} "
                      "of them gave different ballots\n",
                      tally.changedBallots);
  if (tally.brokenByCanonicalizer)
    outs() << counted(tally.brokenByCanonicalizer, "program")
           << " no longer verified after MLIR's canonicalizer\n";
  if (!device.empty())
    outs() << counted(tally.ranOnDevice, "module") << " ran on "
           << printable(device) << '\n';
  if (tally.notRunOnDevice)
    outs() << counted(tally.notRunOnDevice, "module")
           << " did not run on the device; the last reason was: "
           << printable(sum.deviceExcuse) << '\n';
  if (wasInterrupted)
    outs() << "Interrupted\n";
  if (sum.findings.empty())
    outs() << "No findings\n";
  else
    outs() << counted(sum.findings.size(), "cause") << ":\n";
  for (const auto &[cause, finding] : sum.findings)
    outs() << formatv("{0,11:N} {1}\n{2,11} {3}\n", finding.count,
                      printable(cause), "",
                      finding.name.empty() ? "(no reproducer)"
                                           : printable(pathOf(finding.name)));
}

} // namespace spvflow::tools
