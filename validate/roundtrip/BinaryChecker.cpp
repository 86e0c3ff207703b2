//===- BinaryChecker.cpp - The check and validate stages ------------------===//

#include "validate/roundtrip/BinaryChecker.h"

#include "cfg/rules/Check.h"
#include "validate/prover/Prove.h"

using namespace llvm;

namespace spvflow::validate {

/// Whether a binary with this error, from our rules or from spirv-val, can
/// still say plainly what it does.
static bool leavesMeaningClear(const Finding &error) {
  const cfg::RuleInfo *rule = cfg::findRule(error.rule);
  return !rule || rule->isReadable || rule->keepsMeaning;
}

/// Whether an op of the dialect can have this error, so that a faithful
/// serializer passes it on. Layout and structure are the serializer's job.
static bool canComeFromMlir(const Finding &error) {
  return !cfg::findRule(error.rule) ||
         error.rule == cfg::ruleName(cfg::Rule::TerminatorStage) ||
         error.rule == cfg::ruleName(cfg::Rule::LoopControl);
}

/// Whether the errors of `binary`, which our serializer made, are `source`'s.
static bool areInSource(ArrayRef<Finding> errors, mlir::spirv::ModuleOp source,
                        const TripBinary &binary) {
  return all_of(errors, canComeFromMlir) &&
         (errors.empty() ||
          prove(source, binary.inspection).verdict == Proof::Proved);
}

/// Returns spirv-val's error. Once it has run out of time, it is not run again.
std::optional<Finding> BinaryChecker::runSpirvVal(TripBinary &binary,
                                                  Stage stage) {
  if (spirvValGaveUp)
    return std::nullopt;
  enter(stage);
  std::optional<Finding> finding =
      binary.inspection.runSpirvVal(options.spirvVal);
  if (!finding || finding->isError())
    return finding;
  spirvValGaveUp = true;
  report({std::move(*finding), stage});
  return std::nullopt;
}

/// Reports the warnings and returns the errors. spirv-val is left out after an
/// error that is sure to end the trip.
std::vector<Finding>
BinaryChecker::findErrors(TripBinary &binary,
                          bool mayBeInputs(const Finding &)) {
  enter(Stage::Check);
  std::vector<Finding> errors;
  for (Finding &finding : binary.inspection.runRules()) {
    if (finding.isError())
      errors.push_back(std::move(finding));
    else if (&binary != reference.get())
      report({std::move(finding), Stage::Check});
  }
  if (all_of(errors, mayBeInputs))
    if (std::optional<Finding> error = runSpirvVal(binary, Stage::Validate))
      errors.push_back(std::move(*error));
  return errors;
}

void BinaryChecker::reportError(Finding error, InputFault inputFault) {
  Stage stage = cfg::findRule(error.rule) ? Stage::Check : Stage::Validate;
  if (inputFault == InputFault::Recoverable)
    error.severity = options.inputFaults;
  report({std::move(error), stage, /*isUnknown=*/false, inputFault});
}

void BinaryChecker::blameInput(TripBinary &binary, ArrayRef<Finding> errors) {
  binary.isValid = all_of(errors, leavesMeaningClear);
  for (const Finding &error : errors)
    reportError(error,
                binary.isValid ? InputFault::Recoverable : InputFault::Fatal);
  if (errors.empty())
    return;
  isRuleBroken = cfg::findRule(errors.front().rule) != nullptr;
  inputFaults.emplace(binary.inspection, errors, options.spirvVal);
}

void BinaryChecker::checkInput(TripBinary &input) {
  blameInput(input, findErrors(input, leavesMeaningClear));
}

void BinaryChecker::checkFirst(
    TripBinary &first, mlir::spirv::ModuleOp source,
    function_ref<std::unique_ptr<TripBinary>()> serializeOurs) {
  if (inputFaults)
    return checkTranslation(first, Stage::Check, Stage::Validate);
  std::vector<Finding> errors = findErrors(first, canComeFromMlir);
  if (errors.empty() ||
      (!options.serializer && areInSource(errors, source, first)))
    return blameInput(first, errors);

  if (options.serializer && any_of(errors, canComeFromMlir))
    reference = serializeOurs();
  if (reference)
    if (std::vector<Finding> shared = findErrors(*reference, canComeFromMlir);
        areInSource(shared, source, *reference))
      blameInput(*reference, shared);
  if (inputFaults)
    return checkTranslation(first, Stage::Check, Stage::Validate);
  for (const Finding &error : errors)
    reportError(error, InputFault::No);
}

/// Reports the errors of `binary` that the input lacks.
void BinaryChecker::checkTranslation(TripBinary &binary, Stage rules,
                                     Stage spirvVal) {
  enter(rules);
  std::vector<Finding> errors = binary.inspection.runRules();
  // The warnings would repeat the input's.
  erase_if(errors, std::not_fn(std::mem_fn(&Finding::isError)));
  bool breaksRule = !errors.empty();
  if (inputFaults)
    inputFaults->dropInherited(binary.inspection, errors);
  for (const Finding &error : errors)
    report({error, rules});
  if (!errors.empty())
    return;

  std::optional<Finding> finding = runSpirvVal(binary, spirvVal);
  if (inputFaults && (finding || breaksRule)) {
    InputFaults::Comparison comparison =
        inputFaults->compareWithSpirvVal(binary.inspection);
    if (comparison.revealed)
      reportError(std::move(*comparison.revealed), InputFault::Recoverable);
    finding = std::move(comparison.added);
  }
  binary.isValid = !finding || !finding->isError();
  if (finding)
    report({std::move(*finding), spirvVal});
}

} // namespace spvflow::validate
