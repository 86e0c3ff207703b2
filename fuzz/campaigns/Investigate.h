//===- Investigate.h - From a failure to a small reproducer -----*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_FUZZ_INVESTIGATE_H
#define SPVFLOW_TOOLS_SPV_FUZZ_INVESTIGATE_H

#include "tools/spv-fuzz/Report.h"
#include "tools/support/Workers.h"

namespace spvflow::tools {

struct InvestigationOptions {
  fuzz::OracleOptions oracles;
  /// What spv-roundtrip needs to judge as these oracles do.
  std::string replayOptions;
  /// Where reproducers go.
  std::string folder;
};

/// The failure that a worker's end stands for, if it was in `stage`.
fuzz::Failure failureOf(const JobOutcome &outcome, validate::Stage stage);

class Investigator {
public:
  /// If `isolates`, each program is judged in a child process, where a crash or
  /// a hang is one more failure.
  Investigator(const InvestigationOptions &options, bool isolates)
      : oracles(options.oracles), options(options), isolates(isolates) {}

  std::optional<fuzz::Failure> judge(const fuzz::Recipe &recipe);

  /// Shrinks a recipe that failed so, for a bounded time.
  FuzzFinding investigate(const fuzz::Recipe &recipe,
                          const fuzz::Failure &failure, llvm::StringRef origin);

  /// Reduces a user's file, until done or until `shouldStop`. The report has no
  /// finding if the file does not fail. An error means that it cannot be read.
  llvm::Expected<FuzzReport> reduce(const dialect::Input &input,
                                    llvm::function_ref<bool()> shouldStop);

  fuzz::Oracles oracles;

private:
  using Judgement = llvm::function_ref<std::optional<fuzz::Failure>()>;
  std::optional<fuzz::Failure> guard(Judgement judgement);
  std::optional<std::string> guardText(llvm::function_ref<std::string()> make);
  /// If `isHurried`, it judges nothing more.
  FuzzFinding describe(const fuzz::Program &program,
                       const fuzz::Failure &failure, llvm::StringRef origin,
                       bool isHurried = false);
  fuzz::Program failingForm(const fuzz::Recipe &recipe,
                            const fuzz::Failure &failure);
  llvm::Expected<fuzz::Program> load(const dialect::Input &input);

  const InvestigationOptions &options;
  bool isolates;
};

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_FUZZ_INVESTIGATE_H
