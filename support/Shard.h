//===- Shard.h - One machine's share of a job -------------------*- C++ -*-===//

#ifndef SPVFLOW_SUPPORT_SHARD_H
#define SPVFLOW_SUPPORT_SHARD_H

#include "llvm/Support/Error.h"

namespace spvflow {

/// The value of `--shard I/N`. CI systems count their jobs from 0 or from 1;
/// 0/N and N/N are the same shard, so either way covers everything once.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;

  static llvm::Expected<Shard> parse(llvm::StringRef text) {
    Shard shard;
    auto [index, count] = text.split('/');
    if (index.getAsInteger(10, shard.index) ||
        count.getAsInteger(10, shard.count) || shard.count == 0 ||
        shard.index > shard.count)
      return llvm::createStringError(
          "--shard takes I/N, with I from 1 to N (or from 0 to N-1), not '" +
          text + "'");
    return shard;
  }

  /// Whether the item at `position`, counted from 0, is this shard's.
  bool holds(uint64_t position) const {
    return (position + 1) % count == index % count;
  }
};

} // namespace spvflow

#endif // SPVFLOW_SUPPORT_SHARD_H
