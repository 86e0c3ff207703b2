//===- Investigate.h - From a failure to a small reproducer -----*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_CAMPAIGNS_INVESTIGATE_H
#define SPVFLOW_FUZZ_CAMPAIGNS_INVESTIGATE_H

#include "fuzz/campaigns/Report.h"
#include "support/Workers.h"

namespace spvflow::fuzz {

struct InvestigationOptions {
  OracleOptions oracles;
  /// What spv-roundtrip needs to judge as these oracles do.
  std::string replayOptions;
  /// Where reproducers go.
  std::string folder;
};

/// The failure that a worker's end stands for, if it was in `stage`.
Failure failureOf(const JobOutcome &outcome, validate::Stage stage);

class Investigator {
public:
  /// If `isolates`, each program is judged in a child process, where a crash or
  /// a hang is one more failure.
  Investigator(const InvestigationOptions &options, bool isolates)
      : oracles(options.oracles), options(options), isolates(isolates) {}

  std::optional<Failure> judge(const Recipe &recipe);

  /// Shrinks a recipe that failed so, for a bounded time.
  FuzzFinding investigate(const Recipe &recipe, const Failure &failure,
                          llvm::StringRef origin);

  /// Reduces a user's file, until done or until `shouldStop`. The report has no
  /// finding if the file does not fail. An error means that it cannot be read.
  llvm::Expected<FuzzReport> reduce(const input::Input &input,
                                    llvm::function_ref<bool()> shouldStop);

  Oracles oracles;

private:
  using Judgement = llvm::function_ref<std::optional<Failure>()>;
  std::optional<Failure> guard(Judgement judgement);
  std::optional<std::string> guardText(llvm::function_ref<std::string()> make);
  /// If `isHurried`, it judges nothing more.
  FuzzFinding describe(const TestProgram &program, const Failure &failure,
                       llvm::StringRef origin, bool isHurried = false);
  TestProgram failingForm(const Recipe &recipe, const Failure &failure);
  llvm::Expected<TestProgram> load(const input::Input &input);

  const InvestigationOptions &options;
  bool isolates;
};

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_CAMPAIGNS_INVESTIGATE_H
