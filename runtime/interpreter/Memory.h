//===- Memory.h - Objects, and pointers into them ---------------*- C++ -*-===//
//
// Every buffer and variable is an object of its own, and a pointer names its
// object, so that no arithmetic can lead from one object into another:
//
//     | generation: 10 | object: 22 | offset + 2^31: 32 |
//
// The generation tells a dead variable from the one that reuses its number.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_MEMORY_H
#define SPVFLOW_RUNTIME_INTERPRETER_MEMORY_H

#include "runtime/interpreter/Types.h"

namespace spvflow::interpreter {

struct Object {
  std::vector<uint8_t> bytes;
  /// One flag for each byte; empty for an input, which holds nothing undefined.
  std::vector<uint8_t> undefined;
  /// For messages: the op that declares a variable, or an input's index.
  mlir::Operation *variable = nullptr;
  size_t input = 0;
  uint32_t generation = 0;
  bool live = false;
  /// Whether it is an input or workgroup memory.
  bool isShared = false;
  /// Of an input; see Outcome::contents.
  runtime::ElementType element = runtime::ElementType::I32;
  std::vector<runtime::Content> contents;
};

class Memory {
public:
  /// A pointer to a new object, or nothing at the limit on memory.
  std::optional<Cell> allocate(uint64_t size, mlir::Operation *variable);
  Cell addInput(std::vector<uint8_t> bytes, size_t index,
                runtime::ElementType element = runtime::ElementType::I32);
  void release(Cell pointer);

  /// Counts memory other than objects against the same limit.
  [[nodiscard]] bool reserve(uint64_t bytes);
  void unreserve(uint64_t bytes) { used -= bytes; }

  /// The live object that `pointer` was derived from, or null.
  Object *objectOf(Cell pointer) {
    uint64_t index = pointer.bits >> 32 & kObjectMask;
    if (index >= objects.size())
      return nullptr;
    Object &object = objects[index];
    return object.live && object.generation == pointer.bits >> 54 ? &object
                                                                  : nullptr;
  }

  static int64_t offsetOf(Cell pointer) {
    return static_cast<int64_t>(pointer.bits & UINT32_MAX) - kBias;
  }
  /// Whether arithmetic has left the range of offsets or the bounds of an
  /// array. Such a pointer stays astray.
  static bool isAstray(Cell pointer) { return !(pointer.bits & UINT32_MAX); }
  static Cell astray(Cell pointer) {
    pointer.bits &= ~uint64_t{UINT32_MAX};
    return pointer;
  }
  /// Moves `pointer` by `index` times `stride` bytes.
  static Cell advance(Cell pointer, int64_t index, uint64_t stride);
  /// The pointer to element or member `index` of the `type` at `pointer`.
  static Cell childPointer(const Type &type, Cell pointer, int64_t index);

private:
  static constexpr int64_t kBias = int64_t{1} << 31;
  static constexpr uint64_t kObjectMask = (1 << 22) - 1;

  Cell adopt(Object object);

  /// Object 0 is never live, which makes zero the null pointer.
  std::vector<Object> objects = std::vector<Object>(1);
  std::vector<uint32_t> unused;
  uint64_t used = 0;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_MEMORY_H
