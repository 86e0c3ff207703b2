//===- Checker.h - Checks one file of any kind ------------------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_CHECK_CHECKER_H
#define SPVFLOW_TOOLS_SPV_CHECK_CHECKER_H

#include "binary/SpirvTools.h"
#include "input/Input.h"
#include "tools/spv-check/Report.h"

namespace spvflow::tools {

struct CheckOptions {
  bool cfgOnly = false;
  bool warningsAreErrors = false;
  binary::ValidationOptions spirvVal;
  /// Which of an MLIR file's modules to take; empty for all.
  llvm::StringRef module;
  /// The path of the MLIR to prove the file against; empty for no proof.
  llvm::StringRef source;
  /// If set, receives a picture of each module.
  llvm::raw_ostream *dot = nullptr;
};

CheckReport checkFile(llvm::StringRef path, const CheckOptions &options);
CheckReport checkInput(const input::Input &input, const CheckOptions &options);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_CHECK_CHECKER_H
