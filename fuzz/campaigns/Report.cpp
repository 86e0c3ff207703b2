//===- Report.cpp - What a campaign, or a part of one, found --------------===//

#include "fuzz/campaigns/Report.h"

#include "llvm/ADT/bit.h"

using namespace llvm;

namespace spvflow::fuzz {

void FuzzReport::add(const FuzzReport &part) {
  using Counts = std::array<uint64_t, sizeof(tally) / sizeof(uint64_t)>;
  auto sums = bit_cast<Counts>(tally), more = bit_cast<Counts>(part.tally);
  for (auto [sum, count] : zip_equal(sums, more))
    sum += count;
  tally = bit_cast<Tally>(sums);
  for (auto [sum, count] : zip_equal(features, part.features))
    sum += count;
  if (!part.deviceExcuse.empty())
    deviceExcuse = part.deviceExcuse;
  for (const auto &[cause, finding] : part.findings) {
    auto [known, isNew] = findings.try_emplace(cause, finding);
    uint64_t count = finding.count + (isNew ? 0 : known->second.count);
    if (known->second.name.empty())
      known->second = finding;
    known->second.count = count;
  }
}

} // namespace spvflow::fuzz
