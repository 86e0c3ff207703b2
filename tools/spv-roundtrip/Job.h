//===- Job.h - One file's round trip, in a worker ---------------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_ROUNDTRIP_JOB_H
#define SPVFLOW_TOOLS_SPV_ROUNDTRIP_JOB_H

#include "support/Workers.h"
#include "tools/spv-roundtrip/Report.h"
#include "validate/roundtrip/RoundTrip.h"

namespace spvflow::tools {

class RunStage;

struct JobOptions {
  /// The job adds its own callbacks.
  validate::RoundTripOptions trip;
  bool drawFailures = false;
  /// Null to run nothing.
  RunStage *run = nullptr;
};

/// In the worker: checks the file, and encodes what it found. Each stage's
/// files go to `keepFolder`, unless that is empty.
std::string runJob(llvm::StringRef path, llvm::StringRef keepFolder,
                   const JobOptions &options, volatile unsigned &progress);

/// In the parent: the report of a job, however it ended.
void readOutcome(const JobOutcome &outcome, FileReport &report);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_ROUNDTRIP_JOB_H
