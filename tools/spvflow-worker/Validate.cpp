//===- Validate.cpp - The calls that give a verdict -----------------------===//

#include "runtime/drivers/Drivers.h"
#include "runtime/launch/TestCase.h"
#include "tools/spv-check/Checker.h"
#include "tools/spv-roundtrip/Run.h"
#include "tools/spvflow-worker/Call.h"
#include "validate/prover/Prove.h"

using llvm::StringRef;

namespace spvflow::worker {

/// The verdict of a check or a round trip.
static void conclude(Call &call, spvflow_status status) {
  call.reply.status = status;
  call.reply.verdict = status == SPVFLOW_SUCCESS      ? "passed"
                       : status == SPVFLOW_FAILURE    ? "failed"
                       : status == SPVFLOW_NO_VERDICT ? "unknown"
                                                      : "";
}

void check(Call &call) {
  tools::CheckOptions options{.cfgOnly = call.flag("cfg-only"),
                              .spirvVal = call.validationOptions(),
                              .module = call.text("module").value_or("")};
  if (options.cfgOnly && !options.spirvVal.targetEnv.empty())
    call.refuse(llvm::createStringError(
        "the option 'target-env' is for spirv-val, which 'cfg-only' skips"));
  if (!call.start())
    return;
  tools::CheckReport report = tools::checkInput(call.inputs[0], options);
  for (Finding &finding : report.findings)
    call.add(std::move(finding));
  conclude(call, static_cast<spvflow_status>(report.status));
}

void prove(Call &call) {
  StringRef choice = call.text("module").value_or("");
  if (!call.start())
    return;
  const input::Input &mlir = call.inputs[0], &translation = call.inputs[1];
  mlir::OwningOpRef<mlir::spirv::ModuleOp> source =
      input::loadModule(mlir, call.context(), choice);
  if (!source) {
    call.reply.status = SPVFLOW_BAD_CALL;
    return;
  }
  if (translation.isMlir())
    return call.refuse(llvm::createStringError(
                           "expected a binary or assembly, but this is MLIR"),
                       translation.name);
  llvm::Expected<binary::Module> module = input::readBinary(translation);
  if (!module)
    return call.refuse(module.takeError(), translation.name);
  validate::Inspection inspection(*module, translation.name);
  if (translation.kind == input::InputKind::Assembly)
    inspection.setAssembly(translation.contents);

  validate::Proof proof = validate::prove(
      *source, inspection, {.names = {mlir.name, mlir.contents}});
  call.reply.verdict = proof.verdictName();
  if (proof.verdict == validate::Proof::Proved)
    return;
  call.reply.status = proof.verdict == validate::Proof::Refuted
                          ? SPVFLOW_FAILURE
                          : SPVFLOW_NO_VERDICT;
  call.add(std::move(proof.finding));
}

static spvflow_status statusOf(validate::Verdict verdict) {
  switch (verdict) {
  case validate::Verdict::Pass:
    return SPVFLOW_SUCCESS;
  case validate::Verdict::Unknown:
    return SPVFLOW_NO_VERDICT;
  case validate::Verdict::Unreadable:
    return SPVFLOW_BAD_CALL;
  case validate::Verdict::Fail:
    break;
  }
  return SPVFLOW_FAILURE;
}

static std::optional<tools::RunStage>
makeRunStage(Call &call, std::optional<StringRef> requested) {
  runtime::TestCase settings;
  for (StringRef name : {"atol", "rtol"})
    if (std::optional<StringRef> value = call.text(name))
      call.refuse(runtime::applyOption(settings, name, *value));
  if (requested == "none")
    return std::nullopt;
  StringRef device = requested.value_or(runtime::kInterpreter);
  call.refuse(runtime::checkDeviceName(device));
  return tools::RunStage(device.str(), requested.has_value(),
                         settings.tolerance);
}

void roundTrip(Call &call) {
  using validate::Canonicalize;
  validate::RoundTripOptions options;
  options.module = call.text("module").value_or("");
  options.spirvVal = call.validationOptions();
  options.canonicalize = call.choice<Canonicalize>(
      "canonicalize", {{"no", Canonicalize::No},
                       {"normal", Canonicalize::Normal},
                       {"aggressive", Canonicalize::Aggressive}});
  options.inputFaults = call.choice<Severity>(
      "input-faults", {{"fail", Severity::Error}, {"warn", Severity::Warning}});
  std::optional<StringRef> device = call.text("device");
  std::optional<tools::RunStage> runStage = makeRunStage(call, device);
  if (!call.start())
    return;

  const input::Input &input = call.inputs[0];
  tools::RunSummary summary;
  if (runStage)
    options.examine = [&](validate::Trip &trip,
                          validate::RoundTripResult &result) {
      runStage->examine(input, trip, result, summary);
    };
  validate::RoundTripResult result =
      validate::roundTrip(input, call.context(), options);
  for (const validate::StageFinding &finding : result.findings)
    call.add(finding);
  if (!summary.omitted.empty())
    call.add({{{input.name}, summary.omitted}, Severity::Remark, "not-run"});
  call.reply.device = summary.device;
  spvflow_status status = statusOf(result.verdict());
  if (status == SPVFLOW_SUCCESS && runStage && device && !summary.launches) {
    call.add({{{input.name}, "nothing was run on " + device->str()},
              Severity::Warning,
              "not-run"});
    status = SPVFLOW_NO_VERDICT;
  }
  conclude(call, status);
}

} // namespace spvflow::worker
