//===- InternTable.h - Ids by the words of their instructions ---*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_INTERNTABLE_H
#define SPVFLOW_SERIALIZER_INTERNTABLE_H

#include "binary/Words.h"

namespace spvflow::serializer {

/// Maps runs of words to ids. All keys lie in one array, so the types and
/// constants of a small module need no allocation.
class InternTable {
public:
  /// The id of the key that `parts` make together. It is zero for a new key,
  /// and the reference lasts until the next call.
  binary::Id &operator[](llvm::ArrayRef<llvm::ArrayRef<uint32_t>> parts) {
    if (2 * count >= slots.size())
      grow();
    size_t start = keys.size();
    uint32_t hash = 0;
    for (llvm::ArrayRef<uint32_t> part : parts) {
      for (uint32_t word : part) {
        keys.push_back(word);
        hash = (llvm::rotl(hash, 15) ^ word) * 0x9e3779b1U;
      }
    }
    llvm::ArrayRef key = llvm::ArrayRef(keys).drop_front(start);
    Slot &slot = findSlot(hash, [&](const Slot &other) {
      return other.hash == hash &&
             llvm::ArrayRef(keys).slice(other.start, other.size) == key;
    });
    if (slot.size == 0) {
      slot = {hash, uint32_t(start), uint32_t(key.size()), 0};
      ++count;
    } else {
      keys.truncate(start);
    }
    return slot.id;
  }

private:
  /// No key is empty, so a size of zero marks a free slot.
  struct Slot {
    uint32_t hash, start, size;
    binary::Id id;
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

  void grow() {
    llvm::SmallVector<Slot, 0> old(slots.begin(), slots.end());
    slots.assign(2 * old.size(), Slot{});
    for (const Slot &slot : old)
      if (slot.size)
        findSlot(slot.hash, [](const Slot &) { return false; }) = slot;
  }

  static constexpr size_t kFirstSlots = 128;
  llvm::SmallVector<Slot, kFirstSlots> slots =
      llvm::SmallVector<Slot, kFirstSlots>(kFirstSlots);
  llvm::SmallVector<uint32_t, 256> keys;
  size_t count = 0;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_INTERNTABLE_H
