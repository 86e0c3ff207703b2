//===- Lanes.h - Values of a subgroup, lane by lane -------------*- C++ -*-===//
//
// A lane is one invocation of a subgroup. A register holds one scalar for every
// lane, side by side, so that a loop over the lanes is a loop over an array. A
// composite value is a run of registers.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_LANES_H
#define SPVFLOW_RUNTIME_INTERPRETER_LANES_H

#include "runtime/launch/Limits.h"

#include <bit>
#include <memory>

namespace spvflow::interpreter {

/// A set of lanes. Iteration gives their indices in rising order.
class Mask {
public:
  Mask() = default;
  Mask(uint64_t low, uint64_t high) : bits(Bits{high} << 64 | low) {}
  static Mask of(unsigned lane) { return Mask(Bits{1} << lane); }
  /// The lanes below `end`.
  static Mask below(unsigned end) {
    return Mask(end < kBits ? (Bits{1} << end) - 1 : ~Bits{0});
  }

  bool any() const { return bits != 0; }
  bool none() const { return bits == 0; }
  bool contains(unsigned lane) const { return (bits >> lane & 1) != 0; }
  unsigned count() const {
    return std::popcount(low()) + std::popcount(high());
  }
  /// The mask must not be empty.
  unsigned first() const {
    return low() ? std::countr_zero(low()) : 64 + std::countr_zero(high());
  }
  unsigned last() const {
    return high() ? 127 - std::countl_zero(high())
                  : 63 - std::countl_zero(low());
  }

  bool operator==(const Mask &) const = default;
  Mask operator&(Mask other) const { return Mask(bits & other.bits); }
  Mask operator|(Mask other) const { return Mask(bits | other.bits); }
  Mask operator-(Mask other) const { return Mask(bits & ~other.bits); }
  Mask &operator|=(Mask other) { return *this = *this | other; }
  Mask &operator-=(Mask other) { return *this = *this - other; }

  /// A mask is its own iterator.
  Mask begin() const { return *this; }
  Mask end() const { return {}; }
  unsigned operator*() const { return first(); }
  Mask &operator++() {
    bits &= bits - 1;
    return *this;
  }

private:
  __extension__ using Bits = unsigned __int128;
  static constexpr unsigned kBits = 128;
  static_assert(kBits >= runtime::kMaxSubgroupSize);

  explicit Mask(Bits bits) : bits(bits) {}
  uint64_t low() const { return static_cast<uint64_t>(bits); }
  uint64_t high() const { return static_cast<uint64_t>(bits >> 64); }

  Bits bits = 0;
};

/// The lanes that execute an instruction together. There is at least one.
struct ActiveLanes {
  ActiveLanes() = default;
  explicit ActiveLanes(Mask mask)
      : mask(mask), first(mask.first()), end(mask.last() + 1),
        count(mask.count()) {}

  /// Calls `visit` with each lane's index. Where the lanes have no gaps, this
  /// is a counted loop that the compiler can vectorize.
  template <typename Visit>
  [[gnu::always_inline]] void forEach(Visit visit) const {
    if (end - first == count) {
      for (size_t lane = first, stop = end; lane < stop; ++lane)
        visit(lane);
      return;
    }
    for (unsigned lane : mask)
      visit(lane);
  }

  Mask mask;
  unsigned first = 0;
  unsigned end = 0;
  unsigned count = 0;
};

/// One scalar or pointer of one lane.
struct Cell {
  /// An integer is zero-extended; a float keeps its own encoding.
  uint64_t bits = 0;
  /// Zero if the value is defined, or else the origin (see Executable::origin)
  /// of the op that made it undefined.
  uint32_t undef = 0;
};

/// A view of one register.
struct Register {
  uint64_t *bits;
  Mask &undefined;
  /// Meaningful for the lanes in `undefined` only.
  uint32_t *origins;

  Cell get(unsigned lane) const {
    return {bits[lane], undefined.contains(lane) ? origins[lane] : 0};
  }
  void set(unsigned lane, Cell cell) const {
    bits[lane] = cell.bits;
    if (cell.undef) {
      origins[lane] = cell.undef;
      undefined |= Mask::of(lane);
    } else if (undefined.any()) {
      undefined -= Mask::of(lane);
    }
  }

  void fill(const ActiveLanes &lanes, Cell cell) const {
    uint64_t *target = bits;
    lanes.forEach([=](size_t lane) { target[lane] = cell.bits; });
    undefined -= lanes.mask;
    if (!cell.undef)
      return;
    undefined |= lanes.mask;
    lanes.forEach([&](size_t lane) { origins[lane] = cell.undef; });
  }

  [[gnu::always_inline]] void copy(const ActiveLanes &lanes,
                                   const Register &source) const {
    uint64_t *to = bits;
    const uint64_t *from = source.bits;
    lanes.forEach([=](size_t lane) { to[lane] = from[lane]; });
    copyUndefined(lanes, source);
  }

  /// Makes each of `lanes` undefined exactly if it is in `source`.
  void copyUndefined(const ActiveLanes &lanes, const Register &source) const {
    Mask copied = source.undefined & lanes.mask;
    undefined = (undefined - lanes.mask) | copied;
    for (unsigned lane : copied)
      origins[lane] = source.origins[lane];
  }
};

/// The registers of one call. Their contents start out arbitrary.
class Registers {
public:
  Registers(size_t count, unsigned width)
      : width(width),
        bits(std::make_unique_for_overwrite<uint64_t[]>(count * width)),
        undefined(std::make_unique<Mask[]>(count)),
        origins(std::make_unique_for_overwrite<uint32_t[]>(count * width)) {}

  /// The memory that `count` registers take.
  static uint64_t footprint(uint64_t count, unsigned width) {
    return count * (sizeof(Mask) + width * (sizeof(uint64_t) + sizeof(int)));
  }

  Register operator[](size_t index) const {
    return {&bits[index * width], undefined[index], &origins[index * width]};
  }

private:
  size_t width;
  std::unique_ptr<uint64_t[]> bits;
  std::unique_ptr<Mask[]> undefined;
  std::unique_ptr<uint32_t[]> origins;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_LANES_H
