//===- Memory.h - Objects, and pointers into them ---------------*- C++ -*-===//
//
// Every buffer and variable is an object of its own, and a pointer names its
// object, so that no arithmetic can lead from one object into another:
//
//     | generation: 10 | is local: 1 | object: 21 | offset + 2^31: 32 |
//
// A local object is a function's variable, numbered by its depth on the
// subgroup's stack. The generation tells a dead variable from the one that
// reuses its number. Any other object is numbered by the executable.
//
// As on a GPU, a private or workgroup variable has the same address in every
// invocation, and each invocation finds its own copy there. So the address of a
// global variable is a constant, and no address depends on the order in which
// workgroups run.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_MEMORY_H
#define SPVFLOW_RUNTIME_INTERPRETER_MEMORY_H

#include "runtime/interpreter/Types.h"

#include "llvm/Support/MathExtras.h"

namespace spvflow::interpreter {

class Claims;
class Shadow;

namespace pointer {

constexpr int64_t kBias = int64_t{1} << 31;
constexpr uint32_t kMaxObjects = 1 << 21;
constexpr uint32_t kGenerations = 1 << 10;

inline uint64_t toGlobal(uint32_t number) {
  return uint64_t{number} << 32 | kBias;
}
inline uint64_t toLocal(uint32_t depth, uint32_t generation) {
  return uint64_t{generation} << 54 | toGlobal(kMaxObjects | depth);
}

/// All but the offset. For a global object this is its number.
inline uint32_t objectOf(uint64_t address) { return address >> 32; }
inline bool isLocal(uint64_t address) {
  return (objectOf(address) & kMaxObjects) != 0;
}
inline uint32_t depthOf(uint64_t address) {
  return objectOf(address) % kMaxObjects;
}
inline int64_t offsetOf(uint64_t address) {
  return static_cast<int64_t>(address & UINT32_MAX) - kBias;
}

/// Whether arithmetic has left the range of offsets or the bounds of an array.
/// Such a pointer stays out of range.
inline bool isOutOfRange(uint64_t address) { return !(address & UINT32_MAX); }
inline uint64_t outOfRange(uint64_t address) {
  return address & ~uint64_t{UINT32_MAX};
}

/// Moves `address` by `index` times `stride` bytes.
inline uint64_t advance(uint64_t address, int64_t index, uint64_t stride = 1) {
  int64_t offset = 0;
  if (isOutOfRange(address) ||
      llvm::MulOverflow<int64_t>(index, stride, offset) ||
      llvm::AddOverflow(offset, offsetOf(address), offset) ||
      !llvm::isInt<32>(offset))
    return outOfRange(address);
  return outOfRange(address) | (offset + kBias);
}

} // namespace pointer

/// Who sees the same copy of an object.
enum class Sharing : uint8_t { Invocation, Workgroup, Launch };

/// "@name" and the like for a variable, or "input 0" where that is null.
std::string describeObject(mlir::Operation *variable, size_t input);

struct Object {
  /// Makes room for `lanes` copies of `newSize` bytes, all undefined.
  void reset(uint64_t newSize, unsigned lanes);
  /// The memory that `reset` takes.
  static uint64_t footprint(uint64_t size, unsigned lanes);

  /// Where byte `offset` of the lane's copy is in `bytes`.
  size_t indexOf(unsigned lane, uint64_t offset) const {
    return lane * laneStride + offset;
  }
  bool isInput() const { return !variable; }
  std::string describe() const { return describeObject(variable, input); }

  /// The scalar of `count` bytes at `index`; nothing if it is undefined.
  std::optional<uint64_t> read(size_t index, size_t count) const;
  /// Only a variable can hold an undefined value.
  void write(size_t index, size_t count, uint64_t bits, bool isDefined = true);

  std::vector<uint8_t> bytes;
  /// One flag for each byte; empty for an input.
  std::vector<uint8_t> undefined;
  /// How many of those flags are set.
  uint64_t undefinedCount = 0;
  /// Of one copy.
  uint64_t size = 0;
  /// Between the lanes' copies; zero where they share one.
  uint64_t laneStride = 0;
  Sharing sharing = Sharing::Invocation;
  /// Of its first byte.
  uint64_t address = 0;

  /// The op that declares a variable, or else an input's index.
  mlir::Operation *variable = nullptr;
  size_t input = 0;
  /// Of an input; see Outcome::contents.
  runtime::ElementType element = runtime::ElementType::I32;
  std::vector<runtime::Content> contents;

  /// Whether a workgroup has stored to it, or updated it atomically.
  bool isWritten = false;
  /// While workgroups run on threads, for an input that they may write.
  Claims *claims = nullptr;
  /// While races are detected, for an object that invocations share.
  Shadow *shadow = nullptr;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_MEMORY_H
