//===- Compare.cpp - spvflow_compare --------------------------------------===//

#include "validate/equivalence/Compare.h"
#include "runtime/launch/TestCase.h"
#include "tools/spv-equiv/Launches.h"
#include "tools/spvflow-worker/Call.h"

using namespace spvflow::equivalence;

namespace spvflow::worker {

static void report(Call &call, const Comparison &comparison) {
  call.reply.verdict = verdictName(comparison.verdict);
  if (comparison.verdict != Equivalence::Equivalent) {
    call.reply.status = comparison.verdict == Equivalence::Different
                            ? SPVFLOW_FAILURE
                            : SPVFLOW_NO_VERDICT;
    call.add(comparison.finding);
  }
  for (const std::string &assumption : comparison.assumptions)
    call.add({{{call.inputs[0].name}, "assuming: " + assumption},
              Severity::Remark,
              "assumption"});
  if (comparison.counterexample) {
    std::string launch =
        "// launch: " + runtime::formatLaunch(*comparison.counterexample) +
        "\n";
    call.reply.output.assign(launch.begin(), launch.end());
  }
}

void compare(Call &call) {
  EquivalenceOptions options;
  options.entry = call.text("entry").value_or("");
  options.timeLimit = call.timeLimit(options.timeLimit);
  if (!call.start())
    return;
  std::array<std::unique_ptr<Subject>, 2> subjects;
  for (auto [input, subject] : llvm::zip_equal(call.inputs, subjects))
    if (llvm::Error error = Subject::load(input).moveInto(subject))
      return call.refuse(std::move(error), input.name);
  if (llvm::Error error =
          tools::readLaunches(call.inputs[0]).moveInto(options.launches))
    return call.refuse(std::move(error), call.inputs[0].name);
  llvm::Expected<Comparison> comparison =
      equivalence::compare(*subjects[0], *subjects[1], options);
  if (comparison)
    report(call, *comparison);
  else
    call.refuse(comparison.takeError());
}

} // namespace spvflow::worker
