//===- Semantics.cpp - What the instructions' handlers share --------------===//

#include "runtime/interpreter/Machine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <cmath>

namespace spvflow::interpreter {

std::vector<llvm::ArrayRef<Semantics>> allSemantics() {
  return {integerSemantics(),   floatSemantics(),   conversionSemantics(),
          compositeSemantics(), algebraSemantics(), memorySemantics(),
          groupSemantics()};
}

const Semantics *findSemantics(llvm::StringRef name) {
  static const llvm::StringMap<const Semantics *> byName = [] {
    llvm::StringMap<const Semantics *> map;
    for (llvm::ArrayRef<Semantics> table : allSemantics())
      for (const Semantics &entry : table)
        for (llvm::StringRef alias : llvm::split(entry.names, ' '))
          map[alias] = &entry;
    return map;
  }();
  return byName.lookup(name);
}

int64_t Step::signedValue(size_t operand) const {
  if (type(operand).kind != Type::Int)
    return malformed().bits;
  return llvm::SignExtend64(cell(operand).bits, type(operand).width);
}

bool Step::propagateUndef() const {
  for (size_t operand = 0; operand < operandCount(); ++operand)
    for (Cell value : cells(operand))
      if (value.undef) {
        llvm::fill(results(), value);
        return true;
      }
  return false;
}

void Step::fault(const llvm::Twine &message, uint32_t undefOrigin) const {
  machine.fault(invocation, inst.op, message, undefOrigin);
}

void Step::unsupported(const llvm::Twine &what) const {
  machine.stop(runtime::Status::Unsupported, inst.op,
               "the interpreter does not support " + what);
}

Cell Step::malformed() const {
  unsupported("'" + inst.op->getName().getStringRef() +
              "' with these operands");
  return undef();
}

double numberOf(const Type &scalar, Cell cell) {
  if (scalar.kind == Type::Float)
    return runtime::decodeFloat(scalar.format, cell.bits);
  return static_cast<double>(
      llvm::SignExtend64(cell.bits, std::max(scalar.width, 1U)));
}

Cell cellOf(const Type &scalar, double value) {
  if (scalar.kind == Type::Float)
    return {runtime::encodeFloat(scalar.format, value)};
  // Only exponents and truth values come this way.
  auto integer = std::fabs(value) < 0x1p31 ? static_cast<int64_t>(value) : 0;
  return {integer & llvm::maskTrailingOnes<uint64_t>(scalar.width)};
}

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
    FloatResult value =
        semantics.onFloats({x[0], x[1], x[2], first.format, second});
    return value ? cellOf(result, *value) : step.undef();
  }
  uint64_t u[kMaxArity] = {};
  int64_t s[kMaxArity] = {};
  for (size_t index = 0; index < operands.size(); ++index) {
    if (!operands[index].type->width)
      return step.malformed();
    u[index] = operands[index].cell.bits;
    s[index] = llvm::SignExtend64(u[index], operands[index].type->width);
  }
  IntResult value = semantics.onInts(
      {u[0], u[1], u[2], u[3], s[0], s[1], s[2], first.width, second});
  return value ? Cell{*value & llvm::maskTrailingOnes<uint64_t>(result.width)}
               : step.undef();
}

/// Fills `cells`, of `type`, from the first `arity` operands.
void evaluateAll(const Step &step, size_t arity, const Type &type, Cell *cells,
                 bool second) {
  if (arity > kMaxArity) {
    step.malformed();
    return;
  }
  Scalar operands[kMaxArity];
  for (size_t index = 0; index < type.cells; ++index) {
    for (size_t operand = 0; operand < arity; ++operand)
      operands[operand] = {&step.type(operand).scalar(),
                           step.component(operand, index)};
    cells[index] = evaluate(step, *step.inst.semantics, {operands, arity},
                            type.scalar(), second);
  }
}

} // namespace

void runComponentwise(const Step &step) {
  evaluateAll(step, step.operandCount(), step.resultType(),
              step.results().data(), false);
}

void runTwoResults(const Step &step) {
  const Type &type = step.resultType();
  Cell *results = step.results().data();
  size_t count = step.operandCount();
  if (type.kind == Type::Struct && type.count == 2) {
    for (uint32_t member : {0, 1})
      evaluateAll(step, count, type.child(member),
                  results + type.firstCellOf(member), member);
    return;
  }
  const Type &stored = step.machine.types().pointee(step.type(count - 1));
  if (!stored.cells) {
    step.malformed();
    return;
  }
  llvm::SmallVector<Cell> second(stored.cells);
  evaluateAll(step, count - 1, type, results, false);
  evaluateAll(step, count - 1, stored, second.data(), true);
  store(step, stored, step.cell(count - 1), second.data());
}

Cell combine(const Step &step, const Type &type, Cell a, Cell b) {
  return evaluate(step, *step.inst.combiner, {{&type, a}, {&type, b}}, type,
                  false);
}

} // namespace spvflow::interpreter
