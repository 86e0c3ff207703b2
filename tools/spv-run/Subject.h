//===- Subject.h - A file, made ready for one device ------------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_RUN_SUBJECT_H
#define SPVFLOW_TOOLS_SPV_RUN_SUBJECT_H

#include "binary/Words.h"
#include "input/Input.h"
#include "runtime/CrossCheck.h"
#include "runtime/launch/Signature.h"
#include "tools/support/Tool.h"

namespace spvflow::tools {

/// MLIR is interpreted as it stands, and serialized for a driver.
class Subject {
public:
  /// Prints what goes wrong. `input` must outlive this.
  ExitStatus prepare(const input::Input &input, llvm::StringRef moduleChoice,
                     llvm::StringRef deviceName,
                     const runtime::DeviceOptions &options);

  /// None if the launch has no entry point here, which running it reports.
  std::optional<runtime::Signature> signatureFor(const runtime::Launch &launch);
  /// Takes the sizes that `testCase` leaves open from the file's host code.
  void applyHostLaunch(runtime::TestCase &testCase);
  /// What looks wrong with a launch that can run all the same.
  std::vector<std::string> findWarnings(const runtime::Launch &launch);
  runtime::Outcome run(const runtime::Launch &launch);
  /// The first expectation that `outcome` fails.
  std::optional<std::string> findUnmet(const runtime::TestCase &testCase,
                                       const runtime::Outcome &outcome) const;
  llvm::Error close() {
    return device ? device->close() : llvm::Error::success();
  }

private:
  ExitStatus loadMlir(const input::Input &input, llvm::StringRef choice,
                      bool needsBinary);
  ExitStatus loadBinary(const input::Input &input);

  std::unique_ptr<mlir::MLIRContext> context;
  mlir::OwningOpRef<mlir::spirv::ModuleOp> module;
  binary::Words words;
  std::vector<runtime::HostLaunch> hostLaunches;
  /// Null where the module is interpreted.
  std::unique_ptr<runtime::Device> device;
  runtime::InterpreterOptions interpreterOptions;
};

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_RUN_SUBJECT_H
