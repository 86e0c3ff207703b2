//===- RoundTripResult.h - What a round trip found --------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_ROUNDTRIPRESULT_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_ROUNDTRIPRESULT_H

#include "support/Finding.h"

namespace spvflow::validate {

enum class Stage : uint8_t {
  Read,
  Verify,
  Canonicalize,
  Optimize,
  Serialize,
  Check,
  Validate,
  Deserialize,
  Reparse,
  Reserialize,
  FixedPoint,
  Prove,
  Run,
};

/// The stage's name in reports, such as "fixed-point".
llvm::StringRef stageName(Stage stage);

/// From best to worst.
enum class Verdict : uint8_t { Pass, Unknown, Unreadable, Fail };

/// Whether a finding is about a rule that the input itself breaks.
enum class InputFault : uint8_t {
  No,
  /// The input's meaning is clear all the same, so the later stages run.
  Recoverable,
  /// The input cannot be translated.
  Fatal,
};

/// The rule of the note on an optimizer's result that is not proved equivalent.
constexpr llvm::StringLiteral kEquivalenceUnknown = "equivalence-unknown";

struct StageFinding : Finding {
  Stage stage = Stage::Read;
  /// Marks a warning that says why the stage has no verdict.
  bool isUnknown = false;
  InputFault inputFault = InputFault::No;

  Verdict verdict() const;
  /// The same for all findings of one kind: the rule, or else the message
  /// without the names and numbers of one particular module.
  std::string cause() const;

  auto fields() {
    return std::tie(static_cast<Finding &>(*this), stage, isUnknown,
                    inputFault);
  }
};

struct RoundTripResult {
  std::vector<StageFinding> findings;

  /// Whether there is an error, and each is a recoverable fault of the input.
  bool failsOnlyForInputFaults() const;
  /// Whether an optimizer's result was neither proved nor shown to differ.
  bool hasUnprovedOptimization() const;
  /// The first of the worst findings; null if the verdict is `Pass`.
  const StageFinding *decisive() const;
  Verdict verdict() const {
    const StageFinding *finding = decisive();
    return finding ? finding->verdict() : Verdict::Pass;
  }
};

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_ROUNDTRIPRESULT_H
