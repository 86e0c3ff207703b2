//===- Oracles.h - Judges programs ------------------------------*- C++ -*-===//
//
// A program takes spv-roundtrip's trip (our rules, spirv-val, the fixed point
// and the proofs), so that whatever is found here replays there. What came back
// is then interpreted, and the binary is run on the device if there is one.
//
// Most of that time goes to text and to spirv-val, so a campaign gives it only
// to a sample. The other programs take a short trip, as they were written: our
// rules, both translations with their proofs, and the interpreter. The short
// trip reports nothing; a program that does not pass it gets every check.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_FUZZ_ORACLES_ORACLES_H
#define SPVFLOW_FUZZ_ORACLES_ORACLES_H

#include "fuzz/oracles/TestProgram.h"
#include "spvflow/runtime/Device.h"
#include "validate/roundtrip/RoundTrip.h"

namespace spvflow::fuzz {

struct OracleOptions {
  std::optional<validate::ExternalCommand> serializer;
  /// As for runtime::Device::open; empty for the interpreter alone.
  std::string device;
  /// Whether a recipe's canonicalized forms are judged too.
  bool canonicalize = true;
  /// Whether programs outside the sample get every check too.
  bool allChecks = false;
};

struct Failure {
  /// The same for all failures of one kind: "STAGE: WHAT".
  std::string cause;
  /// For the user, in one or more whole lines.
  std::string message;
  /// No oracle objects, but one has no verdict.
  bool isUnknown = false;
  /// How many errors came with this one, itself included.
  unsigned errors = 1;
  /// The options of a launch that shows it, if one does.
  std::string launch;
  /// The source location of an op that a reduction must keep at fault, if any.
  std::string place;
  /// The module breaks a rule that bounds a size or a depth.
  bool isPastLimit = false;

  auto fields() {
    return std::tie(cause, message, isUnknown, errors, launch, place,
                    isPastLimit);
  }
};

/// "CULPRIT: MESSAGE", without the names and numbers of one particular module.
std::string causeOf(llvm::StringRef culprit, llvm::StringRef message);

/// The budget of a launch. A miscompiled loop should not cost seconds.
constexpr uint64_t kMaxSteps = 10'000'000;

/// Whether the program is among the one in eight that get every check.
bool isInSample(const Recipe &recipe);

/// How much has been judged.
struct Tally {
  uint64_t programs = 0;
  /// Those that took only the short trip.
  uint64_t screened = 0;
  /// A program's forms: as written, and each that a canonicalizer changed.
  uint64_t modules = 0;
  uint64_t brokenByCanonicalizer = 0;
  /// Modules that passed their trip.
  uint64_t proved = 0;
  /// Modules whose convergence the structurizer could not keep, and those of
  /// them whose ballots were seen to change.
  uint64_t warnedOfConvergence = 0;
  uint64_t changedBallots = 0;
  /// Optimized modules that were not proved, but agreed on every launch.
  uint64_t agreed = 0;
  /// Launches that gave values.
  uint64_t interpreted = 0;
  uint64_t ranOnDevice = 0;
  uint64_t notRunOnDevice = 0;
};

class Oracles {
public:
  explicit Oracles(const OracleOptions &options);

  /// If `picture` is given, the binary at fault is drawn there, if it exists.
  std::optional<Failure> judge(const TestProgram &program,
                               std::string *picture = nullptr);
  /// Judges each form up to the first that fails, and leaves that in `program`.
  std::optional<Failure> judge(const Recipe &recipe, TestProgram &program);
  /// Whether the short trip is enough for this program, and it passes. If not,
  /// nothing is tallied and the program is still to be judged.
  bool screen(const Recipe &recipe);

  mlir::MLIRContext *context() { return mlirContext.get(); }

  Tally tally;
  /// Why the device last did not run a module.
  std::string deviceExcuse;
  /// Told of each stage as it starts.
  std::function<void(validate::Stage)> onStage;

private:
  /// What the trip has said of a program.
  struct Claims {
    bool isProved;
    bool warnedOfConvergence;
  };
  bool passesShortTrip(const TestProgram &program);
  std::optional<Failure> run(const TestProgram &program,
                             const validate::Trip &trip,
                             runtime::TestCase testCase, Claims claims);
  /// `reference` is the module that the expected values were computed from, or
  /// null if they came with the program.
  std::optional<Failure> runOnDevice(const validate::TripBinary &binary,
                                     runtime::TestCase testCase, bool isProved,
                                     mlir::spirv::ModuleOp reference);
  void enter(validate::Stage stage) const {
    if (onStage)
      onStage(stage);
  }

  const OracleOptions &options;
  std::unique_ptr<mlir::MLIRContext> mlirContext;
  Canonicalizer canonicalizer;
  /// Opened at first use, which is after any fork.
  std::unique_ptr<runtime::Device> device;
};

/// Opens the device as the oracles do.
llvm::Expected<std::unique_ptr<runtime::Device>>
openDevice(llvm::StringRef name);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_ORACLES_ORACLES_H
