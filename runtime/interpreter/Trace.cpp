//===- Trace.cpp - Tells an observer what one invocation executes ---------===//

#include "runtime/interpreter/Workgroup.h"
#include "runtime/launch/Data.h"

namespace spvflow::interpreter {
namespace {

/// The scalars of one value that a trace shows.
constexpr size_t kMaxShownScalars = 64;

void printPointer(llvm::raw_ostream &out, const Lane &lane, uint64_t address) {
  const Executable &executable = lane.subgroup.workgroup.dispatch.executable;
  uint32_t number = pointer::objectOf(address);
  if (pointer::isLocal(address)) {
    out << "variable " << pointer::depthOf(address);
  } else if (number < executable.globals.size() &&
             (executable.globals[number].variable ||
              executable.globals[number].input)) {
    const Global &global = executable.globals[number];
    out << describeObject(global.variable, global.input.value_or(0));
  } else {
    out << (address ? "invalid" : "null");
    return;
  }
  if (pointer::isOutOfRange(address))
    out << ", out of range";
  else if (int64_t offset = pointer::offsetOf(address))
    out << (offset < 0 ? " - " : " + ") << std::abs(offset);
}

void printScalar(llvm::raw_ostream &out, const Lane &lane, const Type &type,
                 Cell cell) {
  if (cell.undef)
    out << "undefined";
  else if (type.kind == Type::Bool)
    out << (cell.bits ? "true" : "false");
  else if (type.kind == Type::Pointer)
    printPointer(out, lane, cell.bits);
  else
    out << runtime::formatElement(type.format, cell.bits);
}

void printValue(llvm::raw_ostream &out, const Lane &lane, Slot slot) {
  size_t index = 0;
  out << (slot.type->isScalar() ? "" : "[");
  forEachScalar(*slot.type, {}, [&](ScalarPlace place) {
    if (index < kMaxShownScalars)
      printScalar(out << (index ? ", " : ""), lane, place.type,
                  lane.registers[slot.first + index].get(lane.index));
    else if (index == kMaxShownScalars)
      out << ", ...";
    ++index;
  });
  out << (slot.type->isScalar() ? "" : "]");
}

/// Null if the instruction has no value to show.
const Slot *shownSlot(const Instruction &inst) {
  switch (inst.kind) {
  case Instruction::Plain:
  case Instruction::Collective:
    if (inst.result.type->cells)
      return &inst.result;
    return llvm::StringRef(instructionName(inst.op->getName())) == "Store" &&
                   inst.operands.size() > 1
               ? &inst.operands[1]
               : nullptr;
  case Instruction::Conditional:
  case Instruction::Switch:
  case Instruction::Return:
    return inst.operands.empty() ? nullptr : inst.operands.data();
  default:
    return nullptr;
  }
}

} // namespace

void Subgroup::chooseTracedLane() {
  const Dispatch &dispatch = workgroup.dispatch;
  tracedLane = {};
  if (!dispatch.options.observer || !dispatch.options.tracedInvocation)
    return;
  uint32_t index = 0;
  for (size_t axis = 3; axis-- > 0;) {
    uint32_t id = (*dispatch.options.tracedInvocation)[axis];
    uint32_t size = dispatch.groupSize[axis];
    if (id / size != workgroup.id[axis])
      return;
    index = index * size + id % size;
  }
  if (index - firstInvocation < laneCount)
    tracedLane = Mask::of(index - firstInvocation);
}

void Subgroup::trace(const Step &step) const {
  if ((tracedLane & step.lanes.mask).none())
    return;
  runtime::TraceEvent event{step.inst.op, formatLocation(step.inst.op)};
  if (const Slot *slot = shownSlot(step.inst)) {
    llvm::raw_string_ostream out(event.value);
    printValue(out, Lane(step, tracedLane.first()), *slot);
  }
  workgroup.dispatch.options.observer->onOp(event);
}

} // namespace spvflow::interpreter
