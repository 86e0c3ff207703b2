//===- MemoryOps.cpp - Variables, pointers, loads and stores --------------===//

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/Subgroup.h"
#include "runtime/interpreter/Vectorize.h"
#include "runtime/interpreter/ops/Numbers.h"

using llvm::formatv;

namespace spvflow::interpreter {
namespace {

uint64_t strideOf(const Type &pointer) {
  return pointer.stride ? pointer.stride : pointer.pointee->size;
}

/// A variable lives as long as its frame, wherever it is declared; but its
/// initializer applies each time that the declaration is reached.
void runVariable(const Step &step) {
  Cell pointer{step.subgroup.variableOf(step.inst)};
  step.result().fill(step.lanes, pointer);
  if (step.operandCount())
    runEachLane(step);
}

void initializeVariable(const Lane &lane) {
  store(lane, lane.type(0), lane.result().get(lane.index), lane.cells(0));
}

void prepareVariable(Preparation &preparation) {
  const Type &type = *preparation.resultType().pointee;
  if (type.kind == Type::Opaque)
    return preparation.unsupported(
        formatv("variables of type {0}", type.source));
  preparation.inst.execute = runVariable;
}

/// Reads the Aligned memory operand, whose value is the first parameter.
void readAlignment(Preparation &preparation) {
  Instruction &inst = preparation.inst;
  constexpr auto kAligned =
      static_cast<uint32_t>(spv::MemoryAccessMask::Aligned);
  if (inst.literals.size() > 1 && inst.literals[0] & kAligned &&
      llvm::isPowerOf2_32(inst.literals[1]))
    inst.alignment = inst.literals[1];
}

template <bool isLoad>
void prepareAccess(Preparation &preparation) {
  const Type &type = isLoad ? preparation.resultType() : preparation.type(1);
  if (!preparation.type(0).isScalar() || !type.cells)
    return preparation.malformed();
  readAlignment(preparation);
  preparation.inst.execute = isLoad ? loadHandler(type) : storeHandler(type);
}

void runCopyMemory(const Lane &lane) {
  const Type &type = *lane.type(0).pointee;
  if (!type.cells)
    return lane.unsupported(formatv("a copy of {0}", type.source));
  lane.charge(2 * kStepsPerScalar * type.cells);
  Cells cells(type.cells);
  load(lane, type, lane.cell(1), cells, lane.slot(1).matrixLayout);
  store(lane, type, lane.cell(0), cells, lane.slot(0).matrixLayout);
}

/// With two sets of memory operands, the alignment is the target's alone.
void prepareCopyMemory(Preparation &preparation) {
  readAlignment(preparation);
  Instruction &inst = preparation.inst;
  if (inst.literals.size() > 2)
    inst.alignment = 1;
}

void runCopyBytes(const Lane &lane) {
  Cell size = lane.cell(2);
  if (size.undef)
    return lane.faultOnUndefined(size, "the size of a copy is undefined");
  copyBytes(lane, lane.cell(0), lane.cell(1), size.bits);
}

/// The stride of an index into an array of buffers, which are separate objects.
constexpr uint64_t kNextBuffer = UINT64_MAX;

void runAccessChainLane(const Lane &lane) {
  if (lane.propagateUndef())
    return;
  uint64_t address = lane.cell(0).bits;
  for (auto [operand, bound, stride] : lane.inst.indices) {
    int64_t index = lane.signedValue(operand);
    if (bound && (index < 0 || index >= bound))
      address = pointer::outOfRange(address);
    else if (stride == kNextBuffer)
      address = pointer::toGlobal(pointer::objectOf(address) + index);
    else
      address = pointer::advance(address, index, stride);
  }
  lane.set(0, {pointer::advance(address, lane.inst.offset)});
}

/// The common case, in which all offsets stay far from the ends of their range.
[[gnu::always_inline]] inline void runAccessChain(const Step &step) {
  Register base = step.operand(0), result = step.result();
  Mask undefined = base.undefined;
  const uint64_t *from = base.bits;
  uint64_t *to = result.bits;
  uint64_t offset = step.inst.offset;
  // The upper half is not zero if a pointer is out of range, or leaves it.
  uint64_t trouble = 0;
  auto move = [&](size_t lane, uint64_t distance) {
    uint64_t before = from[lane], after = before + distance;
    trouble |= (before ^ after) | (before ^ (before - 1));
    to[lane] = after;
  };
  if (step.inst.indices.empty())
    step.lanes.forEach([&](size_t lane) { move(lane, offset); });
  for (const Instruction::Index &index : step.inst.indices) {
    Register indices = step.operand(index.operand);
    undefined |= indices.undefined;
    const uint64_t *values = indices.bits;
    uint64_t sign = signBitOf(step.inst.operands[index.operand].type->width);
    uint64_t least = index.bound ? 0 : INT32_MIN;
    uint64_t most = index.bound ? index.bound - 1 : INT32_MAX;
    int64_t stride = static_cast<int32_t>(index.stride);
    step.lanes.forEach([&](size_t lane) {
      uint64_t value = extendSign(values[lane], sign);
      trouble |= (value - least) | (most - value);
      move(lane, offset + static_cast<int32_t>(value) * stride);
    });
    from = to;
    offset = 0;
  }
  if (trouble >> 32 || (undefined & step.lanes.mask).any())
    return runEachLane(step);
  result.undefined -= step.lanes.mask;
}

/// Adds to the chain a step of `operand` times `stride` bytes.
void addIndex(Preparation &preparation, uint32_t operand, uint32_t bound,
              uint64_t stride) {
  Instruction &inst = preparation.inst;
  if (std::optional<uint64_t> bits = preparation.constant(operand)) {
    int64_t index = llvm::SignExtend64(*bits, preparation.type(operand).width);
    if (llvm::isInt<24>(index) && llvm::isUInt<24>(stride) &&
        (!bound || (index >= 0 && index < bound))) {
      inst.offset += index * static_cast<int64_t>(stride);
      return;
    }
  }
  inst.indices.push_back({operand, bound, stride});
}

/// Whether operand 0 is such a variable; see Executable::addressOf.
bool isArrayOfBuffers(const Preparation &preparation) {
  std::optional<uint64_t> base = preparation.constant(0);
  return base && *base && pointer::isOutOfRange(*base) &&
         !preparation.isKernel() &&
         preparation.type(0).pointee->kind == Type::Array;
}

template <bool hasElement>
void prepareAccessChain(Preparation &preparation) {
  Instruction &inst = preparation.inst;
  const Type *type = preparation.type(0).pointee;
  if (preparation.type(0).kind != Type::Pointer ||
      preparation.resultType().cells != 1 ||
      preparation.operandCount() < 1 + hasElement)
    return preparation.malformed();
  if (type->kind == Type::Opaque)
    return preparation.unsupported(formatv("pointers to {0}", type->source));
  MatrixLayout &layout = inst.result.matrixLayout;
  layout = inst.operands[0].matrixLayout;
  for (uint32_t operand = 1; operand < inst.operands.size(); ++operand) {
    if (preparation.type(operand).kind != Type::Int)
      return preparation.malformed();
    if (hasElement && operand == 1) {
      addIndex(preparation, operand, 0, strideOf(preparation.type(0)));
    } else if (operand == 1 && isArrayOfBuffers(preparation)) {
      inst.indices.push_back({operand, type->count, kNextBuffer});
      type = type->element;
    } else if (type->element) {
      // C code indexes past an array's end into the rest of its object.
      uint32_t bound = type->count ? type->count : INT32_MAX;
      addIndex(preparation, operand, preparation.isKernel() ? 0 : bound,
               type->strideWithin(layout));
      type = type->element;
    } else if (std::optional<uint64_t> index = preparation.constant(operand);
               index && *index < type->members.size()) {
      const Type::Member &member = type->members[*index];
      inst.offset += member.offset;
      layout = member.matrixLayout;
      type = member.type;
    } else {
      return preparation.malformed();
    }
  }
  if (llvm::all_of(inst.indices, [](const Instruction::Index &index) {
        return index.stride <= INT32_MAX && index.bound <= INT32_MAX;
      }))
    inst.execute = fastestVersionOf<runAccessChain>();
}

void runArrayLength(const Lane &lane) {
  const Type &block = *lane.type(0).pointee;
  uint32_t member = lane.literal(0);
  if (member >= block.members.size() || !block.child(member).stride)
    return void(lane.malformed());
  if (Object *object = resolve(lane, "load", lane.cell(0), 0)) {
    int64_t rest = static_cast<int64_t>(object->size) -
                   pointer::offsetOf(lane.cell(0).bits) -
                   block.members[member].offset;
    lane.set(0, {std::max<int64_t>(rest, 0) / block.child(member).stride});
  }
}

void runPointerDifference(const Lane &lane) {
  if (lane.propagateUndef())
    return;
  uint64_t a = lane.cell(0).bits, b = lane.cell(1).bits;
  auto stride = static_cast<int64_t>(strideOf(lane.type(0)));
  if (!stride || pointer::objectOf(a) != pointer::objectOf(b))
    return lane.set(0, lane.undef());
  lane.set(0, {(pointer::offsetOf(a) - pointer::offsetOf(b)) / stride &
               llvm::maskTrailingOnes<uint64_t>(lane.resultType().width)});
}

/// Where vloadn and vstoren find component `index` of `count`. Their offset is
/// operand `first`, and their pointer the next. The aligned forms give a vector
/// of three the room of four.
template <bool isAligned>
Cell componentPointer(const Lane &lane, size_t first, size_t count,
                      size_t index) {
  if (isAligned && count == 3)
    count = 4;
  if (lane.cell(first).undef)
    return lane.cell(first);
  uint64_t size = lane.type(first + 1).pointee->size;
  Cell vector = advance(lane.cell(first + 1), lane.signedValue(first),
                        llvm::SaturatingMultiply(count, size));
  return advance(vector, 1, index * size);
}

/// The half forms differ from the others only in converting.
Cell convertFloat(const Type &from, const Type &to, Cell cell) {
  return cell.undef || from.format == to.format
             ? cell
             : cellOf(to, numberOf(from, cell));
}

/// For the stores whose literal is an FPRoundingMode.
Cell roundFloat(const Lane &lane, const Type &from, const Type &to, Cell cell) {
  if (cell.undef)
    return cell;
  if (to.kind != Type::Float)
    return lane.malformed();
  llvm::APFloat value(numberOf(from, cell));
  bool isInexact = false;
  value.convert(runtime::semanticsOf(to.format),
                roundingModeOf(lane.literal(0)), &isInexact);
  return {value.bitcastToAPInt().getZExtValue()};
}

template <bool isAligned>
void runVectorLoad(const Lane &lane) {
  const Type &stored = *lane.type(1).pointee, &type = lane.resultType();
  if (!stored.isScalar())
    return void(lane.malformed());
  for (size_t index = 0; index < type.cells; ++index) {
    Cell pointer = componentPointer<isAligned>(lane, 0, type.cells, index);
    lane.set(index, convertFloat(stored, type.scalar(),
                                 loadScalar(lane, stored, pointer)));
  }
}

template <bool isAligned, bool isRounded>
void runVectorStore(const Lane &lane) {
  const Type &stored = *lane.type(2).pointee, &type = lane.type(0);
  if (!stored.isScalar())
    return void(lane.malformed());
  for (auto [index, cell] : llvm::enumerate(lane.cells(0)))
    storeScalar(lane, stored,
                componentPointer<isAligned>(lane, 1, type.cells, index),
                isRounded ? roundFloat(lane, type.scalar(), stored, cell)
                          : convertFloat(type.scalar(), stored, cell));
}

} // namespace

llvm::ArrayRef<Semantics> memorySemantics() {
  static constexpr Semantics table[] = {
      {"Variable", initializeVariable, prepareVariable},
      {"Load", nullptr, prepareAccess<true>},
      {"Store", nullptr, prepareAccess<false>},
      {"CopyMemory", runCopyMemory, prepareCopyMemory},
      {"CopyMemorySized", runCopyBytes},
      {"AccessChain InBoundsAccessChain", runAccessChainLane,
       prepareAccessChain<false>},
      {"PtrAccessChain InBoundsPtrAccessChain", runAccessChainLane,
       prepareAccessChain<true>},
      {"ArrayLength", runArrayLength},
      {"PtrDiff", runPointerDifference},
      {.names = "CL.vloadn CL.vload_half CL.vload_halfn",
       .run = runVectorLoad<false>,
       .weight = 2},
      {.names = "CL.vstoren CL.vstore_half CL.vstore_halfn",
       .run = runVectorStore<false, false>,
       .weight = 2},
      {.names = "CL.vstore_half_r CL.vstore_halfn_r",
       .run = runVectorStore<false, true>,
       .weight = 8},
      {.names = "CL.vloada_halfn", .run = runVectorLoad<true>, .weight = 2},
      {.names = "CL.vstorea_halfn",
       .run = runVectorStore<true, false>,
       .weight = 2},
      {.names = "CL.vstorea_halfn_r",
       .run = runVectorStore<true, true>,
       .weight = 8},
  };
  return table;
}

} // namespace spvflow::interpreter
