//===- Access.h - Loads and stores, with all their checks -------*- C++ -*-===//
//
// Every access to memory goes through these functions. They check bounds,
// alignment and undefined values, and tell the race detector, the other threads
// and the observer. A bad access is reported as a fault of the instruction.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_ACCESS_H
#define SPVFLOW_RUNTIME_INTERPRETER_ACCESS_H

#include "runtime/interpreter/Memory.h"
#include "runtime/interpreter/Step.h"

namespace spvflow::interpreter {

/// An atomic update counts as an AtomicStore.
enum class AccessKind : uint8_t { Load, Store, AtomicLoad, AtomicStore };
constexpr size_t kAccessKinds = 4;

inline bool isStore(AccessKind kind) {
  return kind == AccessKind::Store || kind == AccessKind::AtomicStore;
}
inline bool isAtomic(AccessKind kind) {
  return kind == AccessKind::AtomicLoad || kind == AccessKind::AtomicStore;
}

struct AccessOptions {
  /// The offset should be a multiple of this. Zero means the scalar's size.
  uint64_t alignment = 0;
  bool isAtomic = false;
  /// Whether an undefined value is padding, which may be stored to a buffer.
  bool mayPad = false;
};

// Access.cpp: one lane at a time.

/// `pointer`, moved by `index` times `stride` bytes.
inline Cell advance(Cell pointer, int64_t index, uint64_t stride = 1) {
  return {pointer::advance(pointer.bits, index, stride), pointer.undef};
}

/// The object that holds `size` bytes at `pointer`; null after a fault.
Object *resolve(const Lane &lane, const char *verb, Cell pointer,
                uint64_t size);

Cell loadScalar(const Lane &lane, const Type &type, Cell pointer,
                AccessOptions options = {});
void storeScalar(const Lane &lane, const Type &type, Cell pointer, Cell value,
                 AccessOptions options = {});

/// The value has as many cells as `type`.
void load(const Lane &lane, const Type &type, Cell pointer,
          llvm::MutableArrayRef<Cell> value, MatrixLayout layout = {});
void store(const Lane &lane, const Type &type, Cell pointer,
           llvm::ArrayRef<Cell> value, MatrixLayout layout = {});
void copyBytes(const Lane &lane, Cell target, Cell source, uint64_t size);

/// How the instruction accesses one scalar of a value of type `whole`.
inline AccessOptions optionsFor(const Step &step, const Type &whole,
                                ScalarPlace place) {
  // A packed struct is less aligned than its members.
  uint64_t alignment = std::min(place.type.size, whole.alignment);
  if (step.inst.alignment)
    alignment = place.offset ? 1 : step.inst.alignment;
  // Clang stores a vector of three as one of four.
  return {.alignment = alignment, .mayPad = place.isFourth && step.isKernel()};
}

/// What Outcome::contents says of a `scalar` that is stored to `input`.
runtime::Content contentOf(const Object &input, const Type &scalar);

// VectorAccess.cpp: all the active lanes at once.

/// A handler that loads its result, of `type`, through operand 0.
Handler loadHandler(const Type &type);
/// A handler that stores operand 1, of `type`, through operand 0.
Handler storeHandler(const Type &type);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_ACCESS_H
