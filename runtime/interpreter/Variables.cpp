//===- Variables.cpp - The objects that a subgroup's pointers lead to -----===//

#include "runtime/interpreter/Workgroup.h"

namespace spvflow::interpreter {

/// A dead variable up to this size keeps its memory for the next.
constexpr size_t kMaxKeptBytes = 1 << 16;

void Subgroup::forgetObjects() {
  llvm::fill(globals, nullptr);
  generation = 0;
}

Object *Subgroup::privateObject(uint32_t number) {
  privateObjects.resize(std::max<size_t>(privateObjects.size(), number + 1));
  std::unique_ptr<Object> &object = privateObjects[number];
  if (!object)
    object = std::make_unique<Object>();
  if (!workgroup.initialize(*object, number, workgroup.dispatch.width))
    return nullptr;
  const Global &global = workgroup.dispatch.executable.globals[number];
  if (global.builtIn)
    writeBuiltIn(*this, *global.builtIn, *global.type, *object);
  return object.get();
}

Object *Subgroup::findObject(uint64_t address) {
  uint32_t number = pointer::objectOf(address);
  if (pointer::isLocal(address)) {
    uint32_t depth = pointer::depthOf(address);
    bool isLive = depth < variableCount &&
                  pointer::objectOf(variables[depth]->address) == number;
    return isLive ? variables[depth].get() : nullptr;
  }
  const std::vector<Global> &all = workgroup.dispatch.executable.globals;
  // A constant is folded outside any function, and has no memory to access.
  if (frames.empty() || number >= all.size() ||
      (!all[number].variable && !all[number].input))
    return nullptr;
  globals.resize(all.size());
  return globals[number] = all[number].sharing == Sharing::Invocation
                               ? privateObject(number)
                               : workgroup.sharedObject(number);
}

uint64_t Subgroup::allocate(uint64_t size, mlir::Operation *op) {
  unsigned width = workgroup.dispatch.width;
  if (!workgroup.reserve(Object::footprint(size, width), op) ||
      !workgroup.charge(4 + size * width / 64, op))
    return 0;
  if (variableCount == variables.size())
    variables.push_back(std::make_unique<Object>());
  Object &object = *variables[variableCount];
  object.reset(size, width);
  object.variable = op;
  object.address =
      pointer::toLocal(variableCount++, ++generation % pointer::kGenerations);
  return object.address;
}

uint64_t Subgroup::variableOf(const Instruction &inst) {
  auto [entry, isNew] = frames.back()->variables.try_emplace(&inst);
  if (isNew)
    entry->second = allocate(inst.result.type->pointee->size, inst.op);
  return entry->second;
}

void Subgroup::releaseVariables(size_t depth) {
  for (; variableCount > depth; --variableCount) {
    Object &object = *variables[variableCount - 1];
    workgroup.release(Object::footprint(object.size, workgroup.dispatch.width));
    if (object.bytes.capacity() > kMaxKeptBytes)
      object = {};
  }
}

} // namespace spvflow::interpreter
