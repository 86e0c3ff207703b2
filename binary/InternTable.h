//===- InternTable.h - Numbers by runs of words -----------------*- C++ -*-===//

#ifndef SPVFLOW_BINARY_INTERNTABLE_H
#define SPVFLOW_BINARY_INTERNTABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"

namespace spvflow::binary {

/// Maps runs of words to numbers. All keys lie in one array, so a small module
/// needs no allocation for them.
class InternTable {
public:
  /// The number of the key that the parts make together, which must not be
  /// empty. It is zero for a new key. The reference lasts until the next call.
  template <typename... Parts>
  uint32_t &findOrAdd(const Parts &...parts) {
    if (2 * count >= slots.size())
      grow();
    uint32_t start = keys.size(), size = (std::size(parts) + ...), hash = 0;
    keys.resize_for_overwrite(start + size);
    uint32_t *key = &keys[start], *next = key;
    auto append = [&](llvm::ArrayRef<uint32_t> part) {
      for (uint32_t word : part)
        hash = (llvm::rotl(hash, 15) ^ (*next++ = word)) * 0x9e3779b1U;
    };
    (append(parts), ...);
    Slot &slot = findSlot(hash, [&](const Slot &other) {
      return other.hash == hash && other.size == size &&
             std::equal(key, next, &keys[other.start]);
    });
    if (slot.size == 0) {
      slot = {hash, start, size, 0};
      ++count;
    } else {
      keys.truncate(start);
    }
    return slot.number;
  }

private:
  /// A size of zero marks a free slot.
  struct Slot {
    uint32_t hash, start, size, number;
  };

  /// The slot of which `matches` holds, or else a free one.
  template <typename Matches>
  Slot &findSlot(uint32_t hash, Matches matches) {
    // The high bits of a product depend on all the bits of its factors.
    size_t index = uint64_t{hash} * slots.size() >> 32;
    for (size_t step = 1;; index += step++)
      if (Slot &slot = slots[index & (slots.size() - 1)];
          slot.size == 0 || matches(slot))
        return slot;
  }

  LLVM_ATTRIBUTE_NOINLINE void grow() {
    llvm::SmallVector<Slot, 0> old(slots.begin(), slots.end());
    slots.assign(2 * old.size(), Slot{});
    for (const Slot &slot : old)
      if (slot.size)
        findSlot(slot.hash, [](const Slot &) { return false; }) = slot;
  }

  static constexpr size_t kFirstSlots = 128;
  llvm::SmallVector<Slot, kFirstSlots> slots =
      llvm::SmallVector<Slot, kFirstSlots>(kFirstSlots);
  llvm::SmallVector<uint32_t, 512> keys;
  size_t count = 0;
};

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_INTERNTABLE_H
