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

/// Hands each field to `visit`, so that both directions agree on the order.
static void forFields(auto &finding, auto &&visit) {
  visit(finding.count);
  visit(finding.isUnknown);
  visit(finding.message);
  visit(finding.name);
  visit(finding.text);
  visit(finding.picture);
  visit(finding.blocks);
}

namespace {
struct Writer {
  template <typename Plain>
  void operator()(const Plain &value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof(value));
  }
  void operator()(const std::string &text) {
    (*this)(text.size());
    bytes += text;
  }
  std::string bytes;
};

struct Reader {
  template <typename Plain>
  void operator()(Plain &value) {
    take(sizeof(value)).copy(reinterpret_cast<char *>(&value), sizeof(value));
  }
  void operator()(std::string &text) {
    size_t size = 0;
    (*this)(size);
    text = take(size);
  }
  std::string_view take(size_t size) {
    return std::exchange(rest, rest.substr(size)).take_front(size);
  }
  StringRef rest;
};
} // namespace

std::string FuzzReport::encode() const {
  Writer write;
  write(tally);
  write(features);
  write(deviceExcuse);
  for (const auto &[cause, finding] : findings) {
    write(cause);
    forFields(finding, write);
  }
  return std::move(write.bytes);
}

FuzzReport FuzzReport::decode(StringRef bytes) {
  FuzzReport report;
  Reader read{bytes};
  read(report.tally);
  read(report.features);
  read(report.deviceExcuse);
  for (std::string cause; !read.rest.empty();) {
    read(cause);
    forFields(report.findings[cause], read);
  }
  return report;
}

} // namespace spvflow::fuzz
