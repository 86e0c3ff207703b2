//===- BinaryChecker.h - The check and validate stages ----------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_BINARYCHECKER_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_BINARYCHECKER_H

#include "validate/roundtrip/InputFaults.h"
#include "validate/roundtrip/RoundTrip.h"

namespace spvflow::validate {

/// Runs our rules and spirv-val on the binaries of one module's trip, and says
/// of each error whether the input has it or a translation added it. Each check
/// sets the binary's `isValid`.
class BinaryChecker {
public:
  BinaryChecker(const RoundTripOptions &options,
                std::function<void(Stage)> enter,
                std::function<void(StageFinding)> report)
      : options(options), enter(std::move(enter)), report(std::move(report)) {}

  /// Checks a binary input, which must outlive the later checks.
  void checkInput(TripBinary &input);
  /// Checks the first binary of `source`. If another serializer made it,
  /// `serializeOurs` gives the binary that shows which faults `source` has.
  void
  checkFirst(TripBinary &first, mlir::spirv::ModuleOp source,
             llvm::function_ref<std::unique_ptr<TripBinary>()> serializeOurs);
  void checkSecond(TripBinary &second) {
    checkTranslation(second, Stage::Reserialize, Stage::Reserialize);
  }

  bool inputHasFaults() const { return inputFaults.has_value(); }
  /// Whether the input breaks one of our own rules.
  bool inputBreaksRule() const { return isRuleBroken; }

private:
  std::optional<Finding> runSpirvVal(TripBinary &binary, Stage stage);
  std::vector<Finding> findErrors(TripBinary &binary,
                                  bool mayBeInputs(const Finding &));
  void reportError(Finding error, InputFault inputFault);
  void blameInput(TripBinary &binary, llvm::ArrayRef<Finding> errors);
  void checkTranslation(TripBinary &binary, Stage rules, Stage spirvVal);

  const RoundTripOptions &options;
  std::function<void(Stage)> enter;
  std::function<void(StageFinding)> report;
  std::unique_ptr<TripBinary> reference;
  /// Empty if the input has none.
  std::optional<InputFaults> inputFaults;
  bool isRuleBroken = false;
  bool spirvValGaveUp = false;
};

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_BINARYCHECKER_H
