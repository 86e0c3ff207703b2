//===- Investigate.h - From a failure to a small reproducer -----*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_CAMPAIGNS_INVESTIGATE_H
#define SPVFLOW_FUZZ_CAMPAIGNS_INVESTIGATE_H

#include "fuzz/campaigns/Report.h"
#include "fuzz/computations/Computation.h"
#include "fuzz/oracles/Optimizer.h"
#include "support/Workers.h"

namespace spvflow::fuzz {

struct InvestigationOptions {
  OracleOptions oracles;
  /// The options with which a replay judges as this investigation does.
  std::string replayOptions;
  /// Where reproducers go.
  std::string folder;
  /// If set, this is judged instead of the translators.
  std::optional<Optimizer> optimizer;

  bool runsCommands() const {
    return oracles.serializer || (optimizer && optimizer->command);
  }
};

/// The failure that a worker's end stands for, if it was in `stage`.
Failure failureOf(const JobOutcome &outcome, validate::Stage stage);

/// How programs are judged, and how a user repeats that on a reproducer.
struct Judge {
  std::function<std::optional<Failure>(const TestProgram &)> run;
  /// A command in which FILE stands for the reproducer.
  std::string replay;
  /// Whether it takes the round trip, which can draw the binary at fault.
  bool draws = false;
};

class Investigator {
public:
  /// If `isolates`, each program is judged in a child process, where a crash or
  /// a hang is one more failure.
  Investigator(const InvestigationOptions &options, bool isolates);
  Investigator(const Investigator &) = delete;
  Investigator &operator=(const Investigator &) = delete;

  /// As Oracles::screen, if the translators are judged in this process.
  bool screen(const Recipe &recipe) {
    return !isolates && !options.optimizer && oracles.screen(recipe);
  }
  std::optional<Failure> judge(const Recipe &recipe);
  std::optional<Failure> judge(const Computation &computation);
  std::optional<Failure> judge(const TestProgram &program, const Judge &judge);

  /// Narrows a computation down to the statement that fails. Returns the cause
  /// under which it is reported, which for a wrong result names its ops.
  std::string isolate(Computation &computation, const Failure &failure);

  /// These shrink a program that failed so, for a bounded time.
  FuzzFinding investigate(const Recipe &recipe, const Failure &failure,
                          llvm::StringRef origin);
  FuzzFinding investigate(const Computation &computation,
                          const Failure &failure, llvm::StringRef origin);

  /// Shrinks a program while `judge` gives the same failure, until done or
  /// until `shouldStop`. If the result does not replay from its text, the
  /// reproducer is the program as it was; failing that, there is none.
  FuzzFinding reduce(TestProgram program, Failure failure, const Judge &judge,
                     llvm::StringRef origin,
                     llvm::function_ref<bool()> shouldStop);

  Oracles oracles;
  /// The optimizer's judge if there is an optimizer, or else the oracles.
  Judge mainJudge;

private:
  using Judgement = llvm::function_ref<std::optional<Failure>()>;
  std::optional<Failure> judgeGenerated(const TestProgram &program);
  std::optional<Failure> guard(Judgement judgement);
  std::optional<std::string> guardText(llvm::function_ref<std::string()> make);
  /// The finding has a reproducer only if that fails the same way when read.
  FuzzFinding describe(const TestProgram &program, const Failure &failure,
                       const Judge &judge, llvm::StringRef origin);
  TestProgram failingForm(const Recipe &recipe, const Failure &failure);

  const InvestigationOptions &options;
  bool isolates;
};

/// The launches in the comments of MLIR or assembly text.
llvm::Expected<std::vector<runtime::TestCase>>
readTestCases(const input::Input &input);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_CAMPAIGNS_INVESTIGATE_H
