//===- ReduceFile.h - Reduces a user's own files ----------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_CAMPAIGNS_REDUCEFILE_H
#define SPVFLOW_FUZZ_CAMPAIGNS_REDUCEFILE_H

#include "fuzz/campaigns/Investigate.h"

namespace spvflow::fuzz {

struct ReductionOptions {
  InvestigationOptions investigation;
  /// A command that exits with 0 while `{in}` is still of interest. If it is
  /// not empty, it replaces the oracles.
  std::string test;
  /// Ends the reduction early, with the smallest form so far.
  std::function<bool()> shouldStop;
};

/// Reduces a file on which an oracle objects, the interpreter faults or the
/// test succeeds. The report has no finding if none of these holds.
llvm::Expected<FuzzReport> reduceFile(const input::Input &input,
                                      const ReductionOptions &options);

/// Reduces two files that spv-equiv finds different.
llvm::Expected<FuzzReport> reduceFiles(const input::Input &before,
                                       const input::Input &after,
                                       const ReductionOptions &options);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_CAMPAIGNS_REDUCEFILE_H
