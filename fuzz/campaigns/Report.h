//===- Report.h - What a campaign, or a part of one, found ------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_CAMPAIGNS_REPORT_H
#define SPVFLOW_FUZZ_CAMPAIGNS_REPORT_H

#include "fuzz/generators/Features.h"
#include "fuzz/oracles/Oracles.h"

namespace spvflow::fuzz {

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
  /// The other module of a pair that differs.
  std::string secondName;
  std::string secondText;

  auto fields() {
    return std::tie(count, isUnknown, message, name, text, picture, blocks,
                    secondName, secondText);
  }
};

struct FuzzReport {
  Tally tally;
  /// The programs that have each Feature.
  std::array<uint64_t, std::size(kFeatureNames)> features{};
  std::string deviceExcuse;
  /// By cause.
  std::map<std::string, FuzzFinding> findings;

  /// Keeps the first reproducer of each cause.
  void add(const FuzzReport &part);

  auto fields() { return std::tie(tally, features, deviceExcuse, findings); }
};

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_CAMPAIGNS_REPORT_H
