//===- Report.h - What spv-check has to say of a file -----------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_CHECK_REPORT_H
#define SPVFLOW_TOOLS_SPV_CHECK_REPORT_H

#include "support/Finding.h"
#include "tools/support/Tool.h"

namespace spvflow::tools {

struct CheckReport {
  std::string file;
  ExitStatus status = kSuccess;
  /// The prover's verdict, if it ran.
  llvm::StringRef proof;
  std::vector<Finding> findings;
};

/// The status that wins: unreadable input, then a finding, then no verdict.
ExitStatus worseOf(ExitStatus a, ExitStatus b);

void printText(llvm::raw_ostream &out, const CheckReport &report);
void printJson(llvm::raw_ostream &out, llvm::ArrayRef<CheckReport> reports);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_CHECK_REPORT_H
