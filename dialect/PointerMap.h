//===- PointerMap.h - A map for the translators' inner loops ----*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_POINTERMAP_H
#define SPVFLOW_DIALECT_POINTERMAP_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace spvflow::dialect {

/// Maps addresses to 32-bit numbers. Unlike llvm::DenseMap it keeps
/// neighbouring addresses in neighbouring slots, so a walk over ops in the
/// order in which they were made is also a walk over the table. It never grows
/// by itself.
class PointerMap {
public:
  static constexpr uint32_t kAbsent = ~0U;

  /// Empties the map and makes room for `count` keys.
  void reset(size_t count) {
    slots.assign(llvm::NextPowerOf2(count + count / 2 + 1), Slot{});
    mask = slots.size() - 1;
  }

  /// kAbsent if the key is.
  uint32_t lookup(const void *key) const { return slots[find(key)].value; }

  /// A new key's value is kAbsent.
  uint32_t &operator[](const void *key) {
    Slot &slot = slots[find(key)];
    slot.key = key;
    return slot.value;
  }

private:
  struct Slot {
    const void *key = nullptr;
    uint32_t value = kAbsent;
  };

  size_t find(const void *key) const {
    auto address = reinterpret_cast<uintptr_t>(key);
    // Steps grow, so that a crowded stretch is soon left behind.
    size_t index = (address >> 6) + (address & 63) * 0x9e3779b1U;
    for (size_t step = 1;; index += step++)
      if (const void *held = slots[index & mask].key; held == key || !held)
        return index & mask;
  }

  llvm::SmallVector<Slot, 0> slots;
  size_t mask = 0;
};

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_POINTERMAP_H
