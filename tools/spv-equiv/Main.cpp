//===- Main.cpp - spv-equiv -----------------------------------------------===//

#include "input/Sources.h"
#include "runtime/launch/TestCase.h"
#include "support/FindingText.h"
#include "tools/spv-equiv/Launches.h"
#include "tools/spv-equiv/Report.h"
#include "tools/support/Tool.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace spvflow;
using namespace spvflow::equivalence;
using namespace spvflow::tools;

namespace {

enum class Format { Text, Json };
/// A week, which is far from overflowing a clock.
constexpr double kMaxSeconds = 604800;

cl::opt<std::string> beforePath(cl::Positional, cl::Required,
                                cl::desc("BEFORE"), cl::cat(category()));
cl::opt<std::string> afterPath(cl::Positional, cl::Required, cl::desc("AFTER"),
                               cl::cat(category()));
cl::opt<std::string>
    entry("entry", cl::value_desc("NAME"), cl::cat(category()),
          cl::desc("Compare only this entry point (default: all of them)"));
cl::opt<std::string> launchesPath(
    "launches", cl::value_desc("FILE"), cl::cat(category()),
    cl::desc("Try the launch comments of this file first (default: BEFORE's)"));
cl::opt<std::string>
    counterexamplePath("counterexample", cl::value_desc("OUT"),
                       cl::cat(category()),
                       cl::desc("Write the launch on which the modules differ, "
                                "for spv-run --launches"));
cl::opt<double>
    timeLimit("time-limit", cl::value_desc("SECONDS"), cl::cat(category()),
              cl::init(10),
              cl::desc("Answer 'unknown' after this time (default: 10)"));
cl::opt<Format> outputFormat(
    "format", cl::desc("The format of the report"), cl::cat(category()),
    cl::values(
        clEnumValN(Format::Text, "text",
                   "The verdict, with messages on standard error (default)"),
        clEnumValN(Format::Json, "json", "JSON on standard output")));

/// What is wrong with the options; empty if nothing.
std::string findMisuse() {
  if (!(timeLimit > 0))
    return "--time-limit must be above 0";
  std::string inputs[] = {beforePath, afterPath, launchesPath};
  if (count(inputs, "-") > 1)
    return "standard input can be read only once";
  if (isStandardOutput(counterexamplePath) && outputFormat == Format::Json)
    return "--counterexample=- and --format=json cannot share standard output";
  for (const std::string &path : inputs)
    if (!counterexamplePath.empty() &&
        sys::fs::equivalent(path, counterexamplePath))
      return "--counterexample would overwrite the input " + path;
  return "";
}

ExitStatus report(const Comparison &comparison) {
  if (outputFormat == Format::Json)
    printJson(outs(), comparison);
  else
    printText(isStandardOutput(counterexamplePath) ? errs() : outs(), errs(),
              comparison);
  outs().flush();
  if (comparison.counterexample && !counterexamplePath.empty())
    if (Error error = writeOutput(
            counterexamplePath,
            "// launch: " + runtime::formatLaunch(*comparison.counterexample) +
                "\n")) {
      printError(counterexamplePath, std::move(error));
      return kBadCall;
    }
  return comparison.verdict == Equivalence::Equivalent  ? kSuccess
         : comparison.verdict == Equivalence::Different ? kFinding
                                                        : kNoVerdict;
}

ExitStatus run() {
  if (std::string misuse = findMisuse(); !misuse.empty()) {
    printError("", misuse);
    return kBadCall;
  }
  input::Sources sources;
  auto refuse = [&](StringRef file, Error error) {
    Finding finding = findingOf(std::move(error), file);
    sources.quote(finding);
    if (outputFormat == Format::Json)
      printJson(outs(), finding);
    else
      printFinding(errs(), finding);
    return kBadCall;
  };

  EquivalenceOptions options{
      .entry = entry,
      .timeLimit = std::chrono::ceil<std::chrono::milliseconds>(
          std::chrono::duration<double>(
              std::min<double>(timeLimit, kMaxSeconds)))};
  Both<std::unique_ptr<Subject>> subjects;
  for (Side side : kSides) {
    StringRef path = side == kBefore ? beforePath : afterPath;
    Expected<input::Input> input = input::readInput(path);
    if (!input)
      return refuse(path == "-" ? "<stdin>" : path, input.takeError());
    sources.add(*input);
    if (Error error = Subject::load(*input).moveInto(subjects[side]))
      return refuse(input->name, std::move(error));
    if (side == kBefore)
      if (Error error =
              readLaunches(*input, launchesPath).moveInto(options.launches))
        return refuse(launchesPath.empty() ? input->name : launchesPath,
                      std::move(error));
  }
  Expected<Comparison> comparison =
      compare(*subjects[kBefore], *subjects[kAfter], options);
  if (!comparison)
    return refuse("spv-equiv", comparison.takeError());
  sources.quote(comparison->finding);
  return report(*comparison);
}

} // namespace

int main(int argc, char **argv) {
  return runTool(
      argc, argv,
      {.overview = "Proves that AFTER does what BEFORE does, or finds an input "
                   "on which they differ.\n"
                   "Each may be MLIR, a binary or assembly.\n"
                   "Exit status: 0 equivalent; 1 different; 2 a wrong command "
                   "line or unreadable input; 3 unknown.",
       .examples = "  spv-equiv shader.spv optimized.spv\n"
                   "  spv-equiv kernel.mlir canonical.mlir --counterexample c\n"
                   "  spv-run canonical.mlir --launches c\n"},
      run);
}
