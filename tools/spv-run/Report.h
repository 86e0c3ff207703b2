//===- Report.h - What spv-run prints about its launches --------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_RUN_REPORT_H
#define SPVFLOW_TOOLS_SPV_RUN_REPORT_H

#include "runtime/launch/TestCase.h"
#include "spvflow/runtime/Interpreter.h"

#include <memory>

namespace spvflow::tools {

/// All that came of one launch.
struct LaunchResult {
  const runtime::StoredLaunch &stored;
  /// The file that has the launch, and its line there if it has one.
  std::string where;
  runtime::Outcome outcome;
  bool hasExpectations = false;
  /// The first expectation that the outcome fails.
  std::optional<std::string> mismatch;
};

/// It also observes the interpreter, for traces and progress.
class LaunchReport : public runtime::InterpreterObserver {
public:
  virtual void add(const LaunchResult &result) = 0;
};

/// Buffers go to standard output, and all else to standard error.
std::unique_ptr<LaunchReport> makeTextReport(bool showsBuffers);
/// One document on standard output, which is complete once the report is
/// destroyed. docs/spv-run.md describes it.
std::unique_ptr<LaunchReport> makeJsonReport(llvm::StringRef file,
                                             bool showsBuffers);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_RUN_REPORT_H
