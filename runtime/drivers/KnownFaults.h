//===- KnownFaults.h - Faults that we have seen in drivers ------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_KNOWNFAULTS_H
#define SPVFLOW_RUNTIME_DRIVERS_KNOWNFAULTS_H

#include "binary/Module.h"

namespace spvflow::runtime {

enum class Symptom : uint8_t {
  WrongResult,
  /// The driver reported an error or crashed.
  Failure,
};

/// A sentence on the known faults that could explain `symptom`: those of this
/// driver and version whose trigger the module contains. Empty if there is
/// none. `driver` is as in runner::DeviceInfo.
std::string describeKnownFaults(llvm::StringRef driver,
                                const binary::Module &module, Symptom symptom);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DRIVERS_KNOWNFAULTS_H
