//===- Step.cpp - What the handler of an instruction works with -----------===//

#include "runtime/interpreter/Step.h"
#include "runtime/interpreter/Workgroup.h"

namespace spvflow::interpreter {

bool Step::isKernel() const {
  return subgroup.workgroup.dispatch.executable.signature.isKernel;
}

void Step::unsupported(const llvm::Twine &what) const {
  subgroup.workgroup.stop(runtime::Status::Unsupported, rule::kUnsupported,
                          inst.op, "the interpreter does not support " + what);
}

Cell Step::malformed() const {
  unsupported("'" + inst.op->getName().getStringRef() +
              "' with these operands");
  return undef();
}

bool Step::charge(uint64_t steps) const {
  return subgroup.workgroup.charge(steps, inst.op);
}

void Step::noteCaveat(const char *text) const {
  subgroup.workgroup.log.caveat = text;
}

Cells Lane::cells(size_t operand) const {
  Cells all(type(operand).cells);
  for (auto [scalar, value] : llvm::enumerate(all))
    value = cell(operand, scalar);
  return all;
}

int64_t Lane::signedValue(size_t operand) const {
  if (type(operand).kind != Type::Int)
    return malformed().bits;
  return llvm::SignExtend64(cell(operand).bits, type(operand).width);
}

void Lane::set(llvm::ArrayRef<Cell> values) const {
  if (values.size() != resultType().cells)
    return void(malformed());
  for (auto [scalar, value] : llvm::enumerate(values))
    result(scalar).set(index, value);
}

void Lane::fill(Cell value) const {
  for (size_t scalar = 0; scalar < resultType().cells; ++scalar)
    result(scalar).set(index, value);
}

bool Lane::propagateUndef() const {
  for (const Slot &value : inst.operands)
    for (size_t scalar = 0; scalar < value.type->cells; ++scalar)
      if (Cell found = registers[value.first + scalar].get(index);
          found.undef) {
        fill(found);
        return true;
      }
  return false;
}

uint32_t Lane::invocation() const { return subgroup.firstInvocation + index; }

void Lane::fault(llvm::StringRef rule, const llvm::Twine &message) const {
  Workgroup &workgroup = subgroup.workgroup;
  workgroup.stop(runtime::Status::Fault, rule, inst.op,
                 message + workgroup.attribution(invocation()));
}

void Lane::faultOnUndefined(Cell value, const llvm::Twine &message) const {
  subgroup.workgroup.stopOnUndefined(invocation(), inst.op, value.undef,
                                     message);
}

void Lane::warn(llvm::StringRef rule,
                llvm::function_ref<std::string()> message) const {
  Workgroup &workgroup = subgroup.workgroup;
  auto [entry, isNew] = workgroup.log.warnings.try_emplace(inst.op);
  if (isNew)
    entry->second = {rule.str(),
                     message() + workgroup.attribution(invocation()),
                     positionOf(inst.op)};
}

void forEachLane(const Step &step,
                 llvm::function_ref<void(const Lane &)> visit) {
  const Workgroup &workgroup = step.subgroup.workgroup;
  bool isReversed = workgroup.dispatch.options.reverseOrder;
  Lane lane(step, 0);
  for (Mask rest = step.lanes.mask; rest.any() && !workgroup.hasStopped();
       rest -= Mask::of(lane.index)) {
    lane.index = isReversed ? rest.last() : rest.first();
    visit(lane);
  }
}

} // namespace spvflow::interpreter
