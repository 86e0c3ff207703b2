//===- Memory.cpp - Objects, and pointers into them -----------------------===//

#include "runtime/interpreter/Memory.h"
#include "runtime/interpreter/Spelling.h"

#include <cstring>

namespace spvflow::interpreter {

void Object::reset(uint64_t newSize, unsigned lanes) {
  size = newSize;
  laneStride = lanes > 1 ? size : 0;
  undefinedCount = size * lanes;
  bytes.assign(undefinedCount, 0);
  undefined.assign(undefinedCount, 1);
}

/// The constant keeps the number of objects within what a pointer can name.
uint64_t Object::footprint(uint64_t size, unsigned lanes) {
  return 2 * size * lanes + 1024;
}

std::string describeObject(mlir::Operation *variable, size_t input) {
  if (!variable)
    return llvm::formatv("input {0}", input);
  if (isGlobalVariable(variable))
    if (auto name = variable->getAttrOfType<mlir::StringAttr>("sym_name"))
      return "@" + name.str();
  return llvm::isa<mlir::spirv::FuncOp>(variable) ? "a parameter's memory"
                                                  : "a variable";
}

std::optional<uint64_t> Object::read(size_t index, size_t count) const {
  if (undefinedCount && std::memchr(&undefined[index], 1, count))
    return std::nullopt;
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index], count);
  return bits;
}

void Object::write(size_t index, size_t count, uint64_t bits, bool isDefined) {
  std::memcpy(&bytes[index], &bits, count);
  if (isInput() || (isDefined && !undefinedCount))
    return;
  for (uint8_t &flag : llvm::MutableArrayRef(&undefined[index], count)) {
    undefinedCount -= flag;
    flag = !isDefined;
    undefinedCount += flag;
  }
}

} // namespace spvflow::interpreter
