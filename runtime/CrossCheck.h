//===- CrossCheck.h - Do binaries compute what the source does? -*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_CROSSCHECK_H
#define SPVFLOW_RUNTIME_CROSSCHECK_H

#include "runtime/launch/HostLaunches.h"
#include "spvflow/runtime/Device.h"

namespace spvflow::runtime {

struct NamedBinary {
  /// For messages, such as "the round-tripped binary".
  std::string name;
  llvm::ArrayRef<uint32_t> words;
};

struct CrossCheckOptions {
  /// From the file; without any, launches are derived from the signature.
  llvm::ArrayRef<StoredLaunch> launches;
  /// These give the sizes that a launch leaves open.
  llvm::ArrayRef<HostLaunch> hostLaunches;
  /// Where the launches' files are.
  llvm::StringRef folder;
  /// What is set here overrides a launch's own.
  Tolerance tolerance;
  InterpreterOptions interpreter;
  /// Derives less, and only for the interpreter; see deriveLaunches.
  bool quick = false;
};

struct LaunchVerdict {
  enum Kind : uint8_t {
    Match,
    /// The module or the launch is not one for this device.
    NotRun,
    /// The device gives no results at all.
    Unknown,
    Mismatch,
    /// The launch is wrong, the source faults on it, or the device failed.
    Failure,
  };
  Kind kind;
  /// For a Match, empty unless the source could not be compared.
  std::string message;
  /// Empty where there was none to run.
  StoredLaunch launch;
  /// What the first binary has printed on the device, or else the source.
  std::string printed;
  /// Whether the Failure is a data race in the source.
  bool isRace = false;
};

/// As findUnmet, for a driver's outcome of `binary`. Unless the test case sets
/// a tolerance, the errors that the driver's API allows are no mismatch.
std::optional<std::string> findUnmetByDriver(llvm::ArrayRef<uint32_t> binary,
                                             const TestCase &testCase,
                                             const Outcome &outcome);

/// For each launch, interprets `source` and runs each of `binaries` on
/// `device`. All results must agree, and meet the launch's expectations. Where
/// the interpreter cannot run the source, the first binary is the reference.
std::vector<LaunchVerdict> crossCheck(mlir::spirv::ModuleOp source,
                                      llvm::ArrayRef<NamedBinary> binaries,
                                      Device &device,
                                      const CrossCheckOptions &options);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_CROSSCHECK_H
