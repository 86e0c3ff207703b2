//===- Globals.cpp - Gives inputs and global variables their addresses ----===//

#include "runtime/interpreter/Executable.h"
#include "runtime/interpreter/Subgroup.h"
#include "runtime/launch/Data.h"

#include <cstring>

using spv::StorageClass;

namespace spvflow::interpreter {

/// Appends the cells of a value of `type` that lies in `bytes`. A scalar beyond
/// their end is undefined.
static void appendCellsOf(const Type &type, llvm::ArrayRef<uint8_t> bytes,
                          llvm::SmallVectorImpl<Cell> &cells) {
  forEachScalar(type, {}, [&](ScalarPlace place) {
    bool fits = place.offset + place.type.size <= bytes.size();
    uint64_t bits = 0;
    if (fits)
      std::memcpy(&bits, &bytes[place.offset], place.type.size);
    cells.push_back({place.type.fromMemory(bits), fits ? 0U : 1U});
  });
}

uint32_t Executable::addGlobal(Global global) {
  if (globals.size() == pointer::kMaxObjects)
    return 0;
  globals.push_back(std::move(global));
  return globals.size() - 1;
}

void Executable::placeInputs() {
  // Shifts every address, so that a result that holds one changes too.
  globals.resize(options.reverseOrder ? 2 : 1);
  firstInputNumber = globals.size();
  for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
    llvm::ArrayRef<uint8_t> bytes = launch.inputs[index].bytes;
    const Type &type = types.get(index < entry.getNumArguments()
                                     ? entry.getArgumentTypes()[index]
                                     : nullptr);
    Global global{.variable = entry, .size = bytes.size()};
    if (parameter.kind == runtime::ParameterKind::Local) {
      global.sharing = Sharing::Workgroup;
      global.input = index;
    } else if (type.storage == StorageClass::Function) {
      // Each invocation has its own copy of a struct that is passed by value.
      global.sharing = Sharing::Invocation;
      global.type = type.pointee;
      appendArgument(index, *global.type, global.initializer);
    } else {
      global = {.input = index};
    }
    globals.push_back(std::move(global));
  }
  if (!signature.isKernel)
    globals.push_back({.input = signature.parameters.size()});
}

uint64_t Executable::addressOfInput(size_t index) const {
  return pointer::toGlobal(firstInputNumber + index);
}

void Executable::appendArgument(size_t index, const Type &type,
                                llvm::SmallVectorImpl<Cell> &cells) const {
  auto pointerTo = [&](size_t input) {
    return Cell{runtime::isNullPointer(launch.inputs[input])
                    ? 0
                    : addressOfInput(input)};
  };
  if (type.kind == Type::Pointer)
    return cells.push_back(pointerTo(index));
  size_t cell = cells.size(), held = firstHeldInputs[index];
  appendCellsOf(type, launch.inputs[index].bytes, cells);
  forEachScalar(type, {}, [&](ScalarPlace place) {
    if (needsBuffer(place.type))
      cells[cell] = pointerTo(held++);
    ++cell;
  });
}

const Type &Executable::pointerTypeOf(mlir::Operation *variable) {
  const Type &pointer = types.get(typeOfSymbol(variable));
  if (!isRaw(variable, "UntypedVariableKHR"))
    return pointer;
  Operands operands = operandsOf(variable).value_or(Operands());
  return operands.size() > 1
             ? types.withPointee(pointer, types.get(operands[1].type))
             : pointer;
}

static bool fitsBuiltIn(const Type &type, spv::BuiltIn builtIn) {
  return (type.isScalar() || type.kind == Type::Vector) &&
         type.cells == componentsOf(builtIn) && type.scalar().size >= 4;
}

/// The variable's object number; zero if it is not supported.
uint32_t Executable::placeVariable(mlir::Operation *variable) {
  const Type &pointer = pointerTypeOf(variable);
  const Type &type = *pointer.pointee;
  StorageClass storage = pointer.storage;
  if (storage == StorageClass::PushConstant && !signature.isKernel)
    return firstInputNumber + signature.parameters.size();
  if (auto binding = bufferBindingOf(variable))
    for (auto [index, parameter] : llvm::enumerate(signature.parameters))
      if (std::pair(parameter.set, parameter.binding) == binding)
        return firstInputNumber + index;
  if (type.kind == Type::Opaque)
    return 0;

  Global global{.variable = variable, .type = &type, .size = type.size};
  if (storage == StorageClass::Private)
    global.sharing = Sharing::Invocation;
  else if (storage == StorageClass::Workgroup)
    global.sharing = Sharing::Workgroup;
  if (auto builtIn = findDecoration(variable, spv::Decoration::BuiltIn)) {
    // Old kernels keep built-ins in storage that is otherwise shared.
    global.sharing = Sharing::Invocation;
    global.builtIn = spv::BuiltIn{*builtIn};
    if (!fitsBuiltIn(type, *global.builtIn))
      return 0;
  } else if (mlir::Attribute initializer = initializerOf(variable)) {
    scalars += type.cells;
    if (scalars > runtime::kMaxProgramScalars ||
        !evaluate(initializer, type, global.initializer))
      return 0;
  } else if (global.sharing == Sharing::Launch &&
             (storage != StorageClass::CrossWorkgroup ||
              findDecoration(variable, spv::Decoration::LinkageAttributes))) {
    return 0;
  }
  if (storage != StorageClass::Workgroup || !type.isBlock)
    return addGlobal(std::move(global));

  // SPV_KHR_workgroup_memory_explicit_layout: all blocks share one storage,
  // which must be large enough for those that are decoded later too.
  if (!workgroupBlockNumber) {
    for (mlir::Operation &op : *module.getBody())
      if (isGlobalVariable(&op))
        if (const Type &other = pointerTypeOf(&op);
            other.storage == storage && other.pointee->isBlock)
          global.size = std::max(global.size, other.pointee->size);
    workgroupBlockNumber = addGlobal(std::move(global));
  }
  return workgroupBlockNumber;
}

std::optional<uint64_t> Executable::addressOf(mlir::Operation *variable) {
  if (!globals.empty() && variableNumbers.try_emplace(variable).second) {
    uint32_t number = placeVariable(variable);
    variableNumbers[variable] = number;
  }
  uint32_t number = variableNumbers.lookup(variable);
  if (!number)
    return std::nullopt;
  // Nothing can be accessed through an array of buffers until an access chain
  // has chosen one of them.
  bool isArrayOfBuffers = globals[number].input && !signature.isKernel &&
                          pointerTypeOf(variable).pointee->kind == Type::Array;
  uint64_t address = pointer::toGlobal(number);
  return isArrayOfBuffers ? pointer::outOfRange(address) : address;
}

} // namespace spvflow::interpreter
