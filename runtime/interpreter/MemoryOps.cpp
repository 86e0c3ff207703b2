//===- MemoryOps.cpp - Variables, pointers, loads, stores and atomics -----===//

#include "runtime/interpreter/Machine.h"
#include "runtime/launch/Compare.h"

#include <cstring>

using llvm::formatv;

namespace spvflow::interpreter {
namespace {

std::string describe(const Object &object) {
  if (!object.variable)
    return formatv("input {0}", object.input);
  if (isGlobalVariable(object.variable))
    if (auto name =
            object.variable->getAttrOfType<mlir::StringAttr>("sym_name"))
      return "@" + name.str();
  return llvm::isa<mlir::spirv::FuncOp>(object.variable)
             ? "a parameter's workgroup memory"
             : "a variable";
}

/// The object that holds `size` bytes at `pointer`; null after a fault.
Object *access(const Step &step, const char *verb, Cell pointer,
               uint64_t size) {
  Object *object = step.machine.memory().objectOf(pointer);
  int64_t offset = Memory::offsetOf(pointer);
  if (pointer.undef)
    step.fault(formatv("{0} through an undefined pointer", verb),
               pointer.undef);
  else if (!object)
    step.fault(formatv("{0} through a null or dangling pointer", verb));
  else if (Memory::isAstray(pointer))
    step.fault(formatv("out-of-bounds {0}: an index into {1} is out of range",
                       verb, describe(*object)));
  else if (offset < 0 || size > object->bytes.size() ||
           offset + size > object->bytes.size())
    step.fault(formatv("out-of-bounds {0} of {1} byte(s) at offset {2} of {3}, "
                       "which has {4}",
                       verb, size, offset, describe(*object),
                       object->bytes.size()));
  else
    return object;
  return nullptr;
}

bool fitsMemory(const Step &step, const Type &scalar) {
  if (scalar.kind != Type::Pointer || scalar.size == 8)
    return true;
  step.unsupported("32-bit pointers in memory");
  return false;
}

bool isAtomic(const Step &step) {
  return step.inst.semantics &&
         step.inst.semantics->names.starts_with("Atomic");
}

Cell loadScalar(const Step &step, const Type &type, Cell pointer) {
  Object *object = access(step, "load", pointer, type.size);
  if (!object || !fitsMemory(step, type))
    return step.undef();
  size_t offset = Memory::offsetOf(pointer);
  if (!object->undefined.empty() &&
      std::memchr(&object->undefined[offset], 1, type.size))
    return step.undef();
  if (object->isShared && !isAtomic(step))
    step.machine.noteLoad(step, pointer);
  Cell cell;
  std::memcpy(&cell.bits, &object->bytes[offset], type.size);
  if (type.kind == Type::Bool)
    cell.bits = cell.bits != 0;
  return cell;
}

/// Says how a driver's result is to be compared with this one.
void noteContent(Object &input, size_t offset, const Type &type,
                 bool isPadding) {
  using runtime::Content;
  Content content = Content::Plain;
  if (isPadding)
    content = Content::Padding;
  else if (type.kind == Type::Float && type.format != input.element)
    content = runtime::contentOf(type.format);
  if (content != Content::Plain)
    input.contents.resize(input.bytes.size());
  if (!input.contents.empty())
    std::fill_n(&input.contents[offset], type.size, content);
}

/// An undefined value may reach an input only if it `mayPad`.
void storeScalar(const Step &step, const Type &type, Cell pointer, Cell cell,
                 bool mayPad = false) {
  Object *object = access(step, "store", pointer, type.size);
  if (!object || !fitsMemory(step, type))
    return;
  size_t offset = Memory::offsetOf(pointer);
  uint8_t *bytes = &object->bytes[offset];
  if (object->isShared)
    step.machine.noteStore(step, pointer,
                           !isAtomic(step) &&
                               std::memcmp(bytes, &cell.bits, type.size) != 0);
  std::memcpy(bytes, &cell.bits, type.size);
  if (!object->undefined.empty())
    std::memset(&object->undefined[offset], cell.undef != 0, type.size);
  else if (cell.undef && !mayPad)
    step.fault("an undefined value is stored to " + describe(*object),
               cell.undef);
  else
    noteContent(*object, offset, type, cell.undef);
}

const Type &pointeeOf(const Step &step, size_t operand) {
  return step.machine.types().pointee(step.type(operand));
}

uint64_t strideOf(const Step &step, size_t pointer) {
  uint64_t declared = step.type(pointer).stride;
  return declared ? declared : pointeeOf(step, pointer).size;
}

/// A variable lives as long as its frame, wherever it is declared; but its
/// initializer applies each time that the declaration is reached.
void runVariable(const Step &step) {
  const Type &type = step.machine.types().pointee(step.resultType());
  if (type.kind == Type::Opaque)
    return step.unsupported(formatv("variables of type {0}", type.source));
  Cell &pointer = step.results().front();
  if (!pointer.bits) {
    pointer = step.machine.allocate(type.size, step.inst.op);
    step.invocation.variables.push_back(pointer);
  }
  if (step.operandCount())
    store(step, step.type(0), pointer, step.cells(0).data());
}

void runLoad(const Step &step) {
  load(step, step.resultType(), step.cell(0), step.results().data());
}

void runStore(const Step &step) {
  store(step, step.type(1), step.cell(0), step.cells(1).data());
}

void runCopyMemory(const Step &step) {
  const Type &type = pointeeOf(step, 0);
  if (!type.cells)
    return step.unsupported(formatv("a copy of {0}", type.source));
  step.machine.charge(type.cells, step.inst.op);
  llvm::SmallVector<Cell> cells(type.cells);
  load(step, type, step.cell(1), cells.data());
  store(step, type, step.cell(0), cells.data());
}

void runCopyBytes(const Step &step) {
  Cell size = step.cell(2);
  if (size.undef)
    return step.fault("the size of a copy is undefined", size.undef);
  copyBytes(step, step.cell(0), step.cell(1), size.bits);
}

template <bool hasElement>
void runAccessChain(const Step &step) {
  if (step.propagateUndef())
    return;
  const Type *type = &pointeeOf(step, 0);
  if (type->kind == Type::Opaque)
    return step.unsupported(formatv("pointers to {0}", type->source));
  Cell pointer = step.cell(0);
  if (hasElement)
    pointer = Memory::advance(pointer, step.signedValue(1), strideOf(step, 0));
  for (size_t operand = 1 + hasElement; operand < step.operandCount();
       ++operand) {
    int64_t index = step.signedValue(operand);
    bool inRange = index >= 0 && (index < type->count || !type->count);
    if (type->isScalar() ||
        (type->kind == Type::Struct && (!inRange || !type->count))) {
      step.malformed();
      return;
    }
    // C code indexes past an array's end into the rest of its object.
    pointer = inRange || step.machine.isKernel()
                  ? Memory::childPointer(*type, pointer, index)
                  : Memory::astray(pointer);
    type = &type->child(index);
  }
  step.set(0, pointer);
}

void runArrayLength(const Step &step) {
  const Type &block = pointeeOf(step, 0);
  uint32_t member = step.literal(0);
  if (member >= block.members.size() || !block.child(member).stride) {
    step.malformed();
    return;
  }
  if (Object *object = access(step, "load", step.cell(0), 0)) {
    int64_t rest = static_cast<int64_t>(object->bytes.size()) -
                   Memory::offsetOf(step.cell(0)) -
                   block.members[member].offset;
    step.set(0, {std::max<int64_t>(rest, 0) / block.child(member).stride});
  }
}

void runPointerDifference(const Step &step) {
  if (step.propagateUndef())
    return;
  Cell a = step.cell(0), b = step.cell(1);
  auto stride = static_cast<int64_t>(strideOf(step, 0));
  if (!stride || Memory::astray(a).bits != Memory::astray(b).bits)
    return step.set(0, step.undef());
  step.set(0, {(Memory::offsetOf(a) - Memory::offsetOf(b)) / stride &
               llvm::maskTrailingOnes<uint64_t>(step.resultType().width)});
}

/// Where vloadn and vstoren find component `index` of `count`. Their offset is
/// operand `first`, and their pointer the next.
Cell componentPointer(const Step &step, size_t first, size_t count,
                      size_t index) {
  if (step.cell(first).undef)
    return step.cell(first);
  uint64_t size = pointeeOf(step, first + 1).size;
  Cell vector = Memory::advance(step.cell(first + 1), step.signedValue(first),
                                llvm::SaturatingMultiply(count, size));
  return Memory::advance(vector, 1, index * size);
}

/// The half forms differ from the others only in converting.
Cell convertFloat(const Type &from, const Type &to, Cell cell) {
  return cell.undef || from.format == to.format
             ? cell
             : cellOf(to, numberOf(from, cell));
}

void runVectorLoad(const Step &step) {
  const Type &stored = pointeeOf(step, 1), &type = step.resultType();
  if (!stored.isScalar())
    return void(step.malformed());
  for (auto [index, result] : llvm::enumerate(step.results()))
    result = convertFloat(
        stored, type.scalar(),
        loadScalar(step, stored, componentPointer(step, 0, type.cells, index)));
}

void runVectorStore(const Step &step) {
  const Type &stored = pointeeOf(step, 2), &type = step.type(0);
  if (!stored.isScalar())
    return void(step.malformed());
  for (auto [index, cell] : llvm::enumerate(step.cells(0)))
    storeScalar(step, stored, componentPointer(step, 1, type.cells, index),
                convertFloat(type.scalar(), stored, cell));
}

// A stock atomic keeps its scope and semantics in attributes and a raw one in
// operands, so values are counted from the end.
Cell fromEnd(const Step &step, size_t back) {
  return step.cell(step.operandCount() - back);
}

/// Returns the old value, and stores what `update` makes of it.
void modify(const Step &step, llvm::function_ref<Cell(Cell)> update) {
  const Type &type = step.resultType();
  if (!type.isScalar())
    return step.unsupported(formatv("atomics on {0}", type.source));
  Cell old = loadScalar(step, type, step.cell(0));
  storeScalar(step, type, step.cell(0), update(old));
  step.set(0, old);
}

void runAtomic(const Step &step) {
  modify(step, [&](Cell old) {
    return combine(step, step.resultType(), old, fromEnd(step, 1));
  });
}

void runAtomicByOne(const Step &step) {
  modify(step,
         [&](Cell old) { return combine(step, step.resultType(), old, {1}); });
}

void runExchange(const Step &step) {
  modify(step, [&](Cell) { return fromEnd(step, 1); });
}

void runCompareExchange(const Step &step) {
  modify(step, [&](Cell old) {
    Cell comparator = fromEnd(step, 1);
    if (old.undef || comparator.undef)
      return old.undef ? old : comparator;
    return old.bits == comparator.bits ? fromEnd(step, 2) : old;
  });
}

void runAtomicStore(const Step &step) {
  size_t value = step.operandCount() - 1;
  store(step, step.type(value), step.cell(0), step.cells(value).data());
}

constexpr Semantics atomic(llvm::StringRef name, llvm::StringRef combiner,
                           void (*run)(const Step &) = runAtomic) {
  return {.names = name, .run = run, .combiner = combiner};
}

} // namespace

void copyBytes(const Step &step, Cell target, Cell source, uint64_t size) {
  const Type byte{.kind = Type::Int, .size = 1};
  if (!access(step, "load", source, size) ||
      !access(step, "store", target, size) ||
      !step.machine.charge(size, step.inst.op))
    return;
  // The bytes after a defined one may be a struct's padding.
  bool mayPad = false;
  for (uint64_t index = 0; index < size; ++index) {
    Cell cell = loadScalar(step, byte, Memory::advance(source, 1, index));
    storeScalar(step, byte, Memory::advance(target, 1, index), cell, mayPad);
    mayPad |= !cell.undef;
  }
}

void load(const Step &step, const Type &type, Cell pointer, Cell *cells) {
  if (type.isScalar())
    *cells = loadScalar(step, type, pointer);
  for (uint32_t index = 0; index < type.count; ++index)
    load(step, type.child(index), Memory::childPointer(type, pointer, index),
         cells + type.firstCellOf(index));
}

void store(const Step &step, const Type &type, Cell pointer,
           const Cell *cells) {
  if (type.isScalar())
    storeScalar(step, type, pointer, *cells);
  for (uint32_t index = 0; index < type.count; ++index) {
    Cell part = Memory::childPointer(type, pointer, index);
    // Clang stores a vector of three as one of four.
    if (type.kind == Type::Vector && type.count == 4 && index == 3 &&
        step.machine.isKernel())
      storeScalar(step, *type.element, part, cells[index], /*mayPad=*/true);
    else
      store(step, type.child(index), part, cells + type.firstCellOf(index));
  }
}

llvm::ArrayRef<Semantics> memorySemantics() {
  static constexpr Semantics table[] = {
      {"Variable", runVariable},
      {"mlir.addressof",
       [](const Step &step) { step.set(0, step.machine.addressOf(step)); }},
      {"Load", runLoad},
      {"AtomicLoad", runLoad},
      {"Store", runStore},
      {"CopyMemory", runCopyMemory},
      {"CopyMemorySized", runCopyBytes},
      {"AccessChain InBoundsAccessChain", runAccessChain<false>},
      {"PtrAccessChain InBoundsPtrAccessChain", runAccessChain<true>},
      {"ArrayLength", runArrayLength},
      {"PtrDiff", runPointerDifference},
      {"CL.vloadn CL.vload_half CL.vload_halfn", runVectorLoad},
      {"CL.vstoren CL.vstore_half CL.vstore_halfn", runVectorStore},
      {"AtomicStore", runAtomicStore},
      {"AtomicExchange", runExchange},
      {"AtomicCompareExchange AtomicCompareExchangeWeak", runCompareExchange},
      atomic("AtomicIIncrement", "IAdd", runAtomicByOne),
      atomic("AtomicIDecrement", "ISub", runAtomicByOne),
      atomic("AtomicIAdd", "IAdd"),
      atomic("AtomicISub", "ISub"),
      atomic("AtomicSMin", "GL.SMin"),
      atomic("AtomicSMax", "GL.SMax"),
      atomic("AtomicUMin", "GL.UMin"),
      atomic("AtomicUMax", "GL.UMax"),
      atomic("AtomicAnd", "BitwiseAnd"),
      atomic("AtomicOr", "BitwiseOr"),
      atomic("AtomicXor", "BitwiseXor"),
      atomic("AtomicFAddEXT", "FAdd"),
      atomic("AtomicFMinEXT", "GL.NMin"),
      atomic("AtomicFMaxEXT", "GL.NMax"),
  };
  return table;
}

} // namespace spvflow::interpreter
