//===- Report.h - What a campaign, or a part of one, found ------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_FUZZ_REPORT_H
#define SPVFLOW_TOOLS_SPV_FUZZ_REPORT_H

#include "spvflow/fuzz/Features.h"
#include "spvflow/fuzz/Oracles.h"

namespace spvflow::tools {

/// All the failures of one cause.
struct FuzzFinding {
  uint64_t count = 1;
  bool isUnknown = false;
  std::string message;
  /// The reproducer's file name; empty while there is none.
  std::string name;
  std::string text;
  std::string picture;
  unsigned blocks = 0;
};

struct FuzzReport {
  fuzz::Tally tally;
  /// The programs that have each fuzz::Feature.
  std::array<uint64_t, std::size(fuzz::kFeatureNames)> features{};
  std::string deviceExcuse;
  /// By cause.
  std::map<std::string, FuzzFinding> findings;

  /// Keeps the first reproducer of each cause.
  void add(const FuzzReport &part);

  /// For the way from a worker to its parent, which is the same program.
  std::string encode() const;
  static FuzzReport decode(llvm::StringRef bytes);
};

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_FUZZ_REPORT_H
