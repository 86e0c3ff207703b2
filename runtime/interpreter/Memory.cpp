//===- Memory.cpp - Objects, and pointers into them -----------------------===//

#include "runtime/interpreter/Memory.h"
#include "runtime/launch/Limits.h"

#include "llvm/Support/MathExtras.h"

namespace spvflow::interpreter {

/// What a variable of `size` bytes takes. The constant keeps the number of
/// objects within what a pointer can name.
static uint64_t footprint(uint64_t size) { return 2 * size + 512; }

bool Memory::reserve(uint64_t bytes) {
  if (bytes > runtime::kMaxInterpreterBytes - used)
    return false;
  used += bytes;
  return true;
}

Cell Memory::adopt(Object object) {
  uint64_t index = objects.size();
  if (unused.empty()) {
    objects.emplace_back();
  } else {
    index = unused.back();
    unused.pop_back();
  }
  object.live = true;
  object.generation = (objects[index].generation + 1) % 1024;
  objects[index] = std::move(object);
  return {uint64_t{objects[index].generation} << 54 | index << 32 | kBias};
}

std::optional<Cell> Memory::allocate(uint64_t size, mlir::Operation *variable) {
  if (!reserve(footprint(size)))
    return std::nullopt;
  return adopt(
      {std::vector<uint8_t>(size), std::vector<uint8_t>(size, 1), variable});
}

Cell Memory::addInput(std::vector<uint8_t> bytes, size_t index,
                      runtime::ElementType element) {
  return adopt({.bytes = std::move(bytes),
                .input = index,
                .isShared = true,
                .element = element});
}

void Memory::release(Cell pointer) {
  Object &object = *objectOf(pointer);
  unreserve(footprint(object.bytes.size()));
  object = {.generation = object.generation};
  unused.push_back(&object - objects.data());
}

Cell Memory::advance(Cell pointer, int64_t index, uint64_t stride) {
  int64_t offset = 0;
  if (isAstray(pointer) || llvm::MulOverflow<int64_t>(index, stride, offset) ||
      llvm::AddOverflow(offset, offsetOf(pointer), offset) ||
      !llvm::isInt<32>(offset))
    return astray(pointer);
  pointer.bits = astray(pointer).bits | (offset + kBias);
  return pointer;
}

Cell Memory::childPointer(const Type &type, Cell pointer, int64_t index) {
  if (type.kind == Type::Struct) {
    pointer.matrixLayout = type.members[index].matrixLayout;
    return advance(pointer, 1, type.members[index].offset);
  }
  uint64_t stride = type.stride;
  if (uint32_t matrixStride = pointer.matrixLayout & ~Cell::kRowMajor) {
    bool rowMajor = pointer.matrixLayout & Cell::kRowMajor;
    if (type.kind == Type::Matrix)
      stride = rowMajor ? type.scalar().size : matrixStride;
    else if (type.kind == Type::Vector && rowMajor)
      stride = matrixStride;
  }
  return advance(pointer, index, stride);
}

} // namespace spvflow::interpreter
