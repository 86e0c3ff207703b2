//===- Run.h - The stage that runs a trip's modules -------------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_ROUNDTRIP_RUN_H
#define SPVFLOW_TOOLS_SPV_ROUNDTRIP_RUN_H

#include "runtime/CrossCheck.h"
#include "tools/spv-roundtrip/Report.h"
#include "validate/roundtrip/RoundTrip.h"

namespace spvflow::tools {

/// Opens its device when first used, and so once in each worker.
class RunStage {
public:
  /// `isRequested` says that the user named the device. Then more launches are
  /// derived, and a binary is run even if it is invalid, to show what it does.
  RunStage(std::string deviceName, bool isRequested,
           runtime::Tolerance tolerance,
           const runtime::InterpreterOptions &interpreter = {})
      : deviceName(std::move(deviceName)), isRequested(isRequested),
        tolerance(tolerance), interpreter(interpreter) {}

  /// Adds what is wrong to `result`, and what was done to `summary`.
  void examine(const input::Input &input, const validate::Trip &trip,
               validate::RoundTripResult &result, RunSummary &summary);

private:
  bool openDevice();

  std::string deviceName;
  bool isRequested;
  runtime::Tolerance tolerance;
  runtime::InterpreterOptions interpreter;
  std::unique_ptr<runtime::Device> device;
  /// Why there is no device.
  std::string problem;
};

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_ROUNDTRIP_RUN_H
