//===- Componentwise.cpp - Applies a scalar operation to whole values -----===//

#include "runtime/interpreter/ops/Componentwise.h"
#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/ops/Numbers.h"

namespace spvflow::interpreter {
namespace {

constexpr size_t kMaxArity = 4;

struct Scalar {
  const Type *type = nullptr;
  Cell cell;
};

Cell evaluate(const Step &step, const Semantics &semantics,
              llvm::ArrayRef<Scalar> operands, const Type &result,
              bool second) {
  if (operands.empty())
    return step.malformed();
  for (const Scalar &operand : operands)
    if (operand.cell.undef)
      return operand.cell;
  const Type &first = *operands[0].type;
  if (semantics.onFloats) {
    double x[kMaxArity] = {};
    for (size_t index = 0; index < operands.size(); ++index)
      x[index] = numberOf(*operands[index].type, operands[index].cell);
    auto [value, isDefined] =
        semantics.onFloats({x[0], x[1], x[2], first.format, second});
    return isDefined ? cellOf(result, value) : step.undef();
  }
  uint64_t u[kMaxArity] = {};
  int64_t s[kMaxArity] = {};
  for (size_t index = 0; index < operands.size(); ++index) {
    if (!operands[index].type->width)
      return step.malformed();
    u[index] = operands[index].cell.bits;
    s[index] = llvm::SignExtend64(u[index], operands[index].type->width);
  }
  auto [value, isDefined] = semantics.onInts(
      {u[0], u[1], u[2], u[3], s[0], s[1], s[2], first.width, second,
       step.inst.noSignedWrap, step.inst.noUnsignedWrap});
  return isDefined
             ? Cell{value & llvm::maskTrailingOnes<uint64_t>(result.width)}
             : step.undef();
}

/// Appends a value of `type`, computed from the first `arity` operands.
void evaluateAll(const Lane &lane, size_t arity, const Type &type, bool second,
                 Cells &cells) {
  if (arity > kMaxArity)
    return void(lane.malformed());
  Scalar operands[kMaxArity];
  for (size_t index = 0; index < type.cells; ++index) {
    for (size_t operand = 0; operand < arity; ++operand)
      operands[operand] = {&lane.type(operand).scalar(),
                           lane.component(operand, index)};
    cells.push_back(evaluate(lane, *lane.inst.semantics, {operands, arity},
                             type.scalar(), second));
  }
}

void runCalledFloats(const Step &step) {
  // A 16-bit float that is not a normal number is converted in software.
  uint64_t slowdown = step.type(0).scalar().width < 32 ? 8 : 2;
  step.charge(slowdown * step.inst.work * step.lanes.count);
  const Type &resultType = step.resultType().scalar();
  mapComponents(step, [&](const Components &in) {
    return [&](size_t lane) {
      auto number = [&](size_t operand) {
        return in.types[operand]
                   ? numberOf(*in.types[operand], {in.bits[operand][lane]})
                   : 0;
      };
      auto [value, isDefined] = step.inst.semantics->onFloats(
          {number(0), number(1), number(2), in.types[0]->format, false});
      return IntResult(cellOf(resultType, value).bits, isDefined);
    };
  });
}

} // namespace

void runComponentwise(const Lane &lane) {
  Cells result;
  evaluateAll(lane, lane.operandCount(), lane.resultType(), false, result);
  lane.set(result);
}

void runTwoResults(const Lane &lane) {
  const Type &type = lane.resultType();
  size_t count = lane.operandCount();
  Cells result, second;
  if (type.kind == Type::Struct && type.count == 2) {
    for (uint32_t member : {0, 1})
      evaluateAll(lane, count, type.child(member), member, result);
    return lane.set(result);
  }
  const Type &stored = *lane.type(count - 1).pointee;
  if (!stored.cells || count - 1 > kMaxArity || stored.cells != type.cells)
    return void(lane.malformed());
  evaluateAll(lane, count - 1, type, false, result);
  evaluateAll(lane, count - 1, stored, true, second);
  lane.set(result);
  store(lane, stored, lane.cell(count - 1), second);
}

Cell combine(const Step &step, const Type &type, Cell a, Cell b) {
  return evaluate(step, *step.inst.combiner, {{&type, a}, {&type, b}}, type,
                  false);
}

bool hasComponents(const Preparation &preparation) {
  auto fits = [&](const Type &type) {
    return type.isScalar() ||
           (type.kind == Type::Vector && type.element->isScalar() &&
            type.cells == preparation.resultType().cells);
  };
  const Instruction &inst = preparation.inst;
  return !inst.operands.empty() && inst.operands.size() <= 3 &&
         fits(*inst.result.type) &&
         llvm::all_of(inst.operands,
                      [&](const Slot &slot) { return fits(*slot.type); });
}

void runCalledInts(const Step &step) {
  step.charge(uint64_t{step.inst.work} * step.lanes.count);
  mapInts(step, step.inst.semantics->onInts, step.inst.noSignedWrap,
          step.inst.noUnsignedWrap);
}

void prepareComponentwise(Preparation &preparation) {
  if (hasComponents(preparation))
    preparation.inst.execute =
        preparation.inst.semantics->onInts ? runCalledInts : runCalledFloats;
}

} // namespace spvflow::interpreter
