//===- Globals.cpp - Arguments, global variables and built-ins ------------===//

#include "runtime/interpreter/Machine.h"

using llvm::formatv;
using spvflow::runtime::ParameterKind;

namespace spvflow::interpreter {

void Machine::release(Globals &globals) {
  for (Cell pointer : llvm::make_second_range(globals))
    objects.release(pointer);
  globals.clear();
}

void Machine::passArguments(Invocation &invocation) {
  Instruction inst;
  inst.op = program.entry;
  Step step(*this, invocation, inst, invocation.frameCells());
  for (auto [index, slot] :
       llvm::enumerate(invocation.frames.back().function->parameters)) {
    Cell *cells = invocation.frameCells() + slot.first;
    charge(slot.type->cells, inst.op);
    switch (program.signature.parameters[index].kind) {
    case ParameterKind::Value:
      load(step, *slot.type, inputs[index], cells);
      break;
    case ParameterKind::Local:
      *cells = groupMemory(&launch.inputs[index]);
      break;
    default:
      *cells = inputs[index];
    }
  }
}

Cell Machine::groupMemory(const runtime::Data *input) {
  auto [entry, isNew] = groupGlobals.try_emplace(input);
  if (isNew)
    entry->second =
        allocate(input->bytes.size(), program.entry, /*isShared=*/true);
  return entry->second;
}

/// Empty for a built-in that compute code does not have.
llvm::SmallVector<uint64_t, 4> Machine::builtInValue(spv::BuiltIn builtIn,
                                                     uint32_t index) const {
  using Value = llvm::SmallVector<uint64_t, 4>;
  runtime::Extent localId = coordinatesOf(index, size);
  Value globalId, globalSize;
  for (size_t axis = 0; axis < 3; ++axis) {
    globalId.push_back(uint64_t{groupId[axis]} * size[axis] + localId[axis]);
    globalSize.push_back(uint64_t{launch.groups[axis]} * size[axis]);
  }
  uint32_t lane = index % subgroupSize;
  auto lanes = [](uint32_t first, uint32_t end) {
    Value words(4);
    for (uint32_t bit = first; bit < end; ++bit)
      words[bit / 32] |= 1U << bit % 32;
    return words;
  };
  auto widen = [](runtime::Extent e) { return Value{e[0], e[1], e[2]}; };

  using enum spv::BuiltIn;
  switch (builtIn) {
  case LocalInvocationId:
    return widen(localId);
  case LocalInvocationIndex:
    return {index};
  case WorkgroupId:
    return widen(groupId);
  case NumWorkgroups:
    return widen(launch.groups);
  case WorkgroupSize:
  case EnqueuedWorkgroupSize:
    return widen(size);
  case GlobalInvocationId:
    return globalId;
  case GlobalSize:
    return globalSize;
  case GlobalOffset:
    return {0, 0, 0};
  case GlobalLinearId:
    return {(globalId[2] * globalSize[1] + globalId[1]) * globalSize[0] +
            globalId[0]};
  case WorkDim:
    return {globalSize[2] > 1 ? 3U : 1U + (globalSize[1] > 1)};
  case SubgroupMaxSize:
    return {subgroupSize};
  case SubgroupSize:
    // Only a kernel is told that its subgroup is a partial one.
    return {std::min<uint64_t>(subgroupSize,
                               isKernel() ? invocations.size() - (index - lane)
                                          : subgroupSize)};
  case NumSubgroups:
  case NumEnqueuedSubgroups:
    return {llvm::divideCeil(invocations.size(), subgroupSize)};
  case SubgroupId:
    return {index / subgroupSize};
  case SubgroupLocalInvocationId:
    return {lane};
  case SubgroupEqMask:
    return lanes(lane, lane + 1);
  case SubgroupGeMask:
    return lanes(lane, subgroupSize);
  case SubgroupGtMask:
    return lanes(lane + 1, subgroupSize);
  case SubgroupLeMask:
    return lanes(0, lane + 1);
  case SubgroupLtMask:
    return lanes(0, lane);
  default:
    return {};
  }
}

Cell Machine::createGlobal(const Step &step) {
  using enum spv::StorageClass;
  mlir::Operation *variable = step.inst.symbol;
  spv::StorageClass storage = step.resultType().storage;
  const Type &type = types().pointee(step.resultType());
  if (storage == PushConstant)
    return objects.addInput(runtime::pushConstantsOf(program.signature, launch),
                            inputs.size());
  if (auto binding = program.bufferBindingOf(variable))
    for (auto [parameter, input] :
         llvm::zip(program.signature.parameters, inputs))
      if (std::pair(parameter.set, parameter.binding) == binding)
        return input;

  llvm::SmallVector<Cell> value;
  bool supported = type.kind != Type::Opaque;
  if (auto builtIn = findDecoration(variable, spv::Decoration::BuiltIn)) {
    for (uint64_t bits :
         builtInValue(spv::BuiltIn{*builtIn}, step.invocation.index))
      value.push_back({bits});
    supported &= type.cells && value.size() == type.cells;
    builtIns.insert(variable);
  } else if (mlir::Attribute initializer = initializerOf(variable)) {
    supported &= program.evaluate(initializer, type, value);
  } else {
    supported &=
        llvm::is_contained({Private, Workgroup, CrossWorkgroup}, storage) &&
        (storage != CrossWorkgroup ||
         !findDecoration(variable, spv::Decoration::LinkageAttributes));
  }
  if (!supported) {
    step.unsupported(
        formatv("this variable, of type {0}", step.resultType().source));
    return {};
  }
  Cell pointer = allocate(type.size, variable,
                          /*isShared=*/storage == Workgroup && value.empty());
  if (!value.empty() && charge(type.cells, step.inst.op))
    store(step, type, pointer, value.data());
  return pointer;
}

Cell Machine::addressOf(const Step &step) {
  mlir::Operation *variable = step.inst.symbol;
  if (!isGlobalVariable(variable))
    return step.malformed();
  auto owner = [&]() -> Globals & {
    spv::StorageClass storage = step.resultType().storage;
    if (storage == spv::StorageClass::Private || builtIns.contains(variable))
      return step.invocation.globals;
    return storage == spv::StorageClass::Workgroup ? groupGlobals
                                                   : launchGlobals;
  };
  if (auto known = owner().find(variable); known != owner().end())
    return known->second;
  Cell pointer = createGlobal(step);
  return owner()[variable] = pointer;
}

} // namespace spvflow::interpreter
