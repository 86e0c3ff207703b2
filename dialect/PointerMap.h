//===- PointerMap.h - A map for the translators' inner loops ----*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_POINTERMAP_H
#define SPVFLOW_DIALECT_POINTERMAP_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace spvflow::dialect {

/// Maps the addresses of values or blocks to 32-bit numbers. Unlike
/// llvm::DenseMap it keeps neighbouring addresses in neighbouring slots, so a
/// walk over ops in the order in which they were made is also a walk over the
/// table.
class PointerMap {
public:
  static constexpr uint32_t kAbsent = ~0U;

  /// Empties the map, and reserves space for `count` keys. Call it first.
  void reset(size_t count) {
    slots.assign(llvm::NextPowerOf2(2 * count), Slot{});
    mask = slots.size() - 1;
    spare = count;
  }

  /// kAbsent if the key is.
  uint32_t lookup(const void *key) const { return slots[find(key)].value; }

  /// A new key's value is kAbsent.
  uint32_t &operator[](const void *key) {
    Slot &slot = slots[find(key)];
    if (!slot.key && spare-- == 0)
      return growAndInsert(key);
    slot.key = key;
    return slot.value;
  }

  /// Starts to load the slots of the keys near `address`.
  void prefetch(uintptr_t address) const {
    __builtin_prefetch(&slots[address / kBytesPerSlot & mask]);
  }

private:
  /// Few of MLIR's values and blocks lie closer together than this.
  static constexpr size_t kBytesPerSlot = 64;

  struct Slot {
    const void *key = nullptr;
    uint32_t value = kAbsent;
  };

  LLVM_ATTRIBUTE_NOINLINE uint32_t &growAndInsert(const void *key) {
    llvm::SmallVector<Slot, 0> old(slots.begin(), slots.end());
    reset(old.size() + 1);
    for (const Slot &slot : old)
      if (slot.key)
        (*this)[slot.key] = slot.value;
    return (*this)[key];
  }

  size_t find(const void *key) const {
    // Steps grow, so that a probe soon leaves a cluster.
    size_t index = reinterpret_cast<uintptr_t>(key) / kBytesPerSlot;
    for (size_t step = 1;; index += step++)
      if (const void *held = slots[index & mask].key; held == key || !held)
        return index & mask;
  }

  llvm::SmallVector<Slot, 256> slots;
  size_t mask = 0;
  /// How many more keys fit before the map must grow.
  size_t spare = 0;
};

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_POINTERMAP_H
