//===- Constants.cpp - Evaluates constants, specialized ones too ----------===//

#include "runtime/interpreter/Machine.h"
#include "runtime/launch/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

using llvm::dyn_cast;
using mlir::Attribute;
using mlir::Operation;
using spvflow::dialect::RawOperand;
namespace spirv = mlir::spirv;

namespace spvflow::interpreter {

using Cells = llvm::SmallVectorImpl<Cell>;

constexpr unsigned kMaxConstantDepth = 512;

static bool appendNumber(Attribute value, Cells &cells) {
  if (auto integer = dyn_cast<mlir::IntegerAttr>(value))
    cells.push_back({integer.getValue().getLimitedValue()});
  else if (auto real = dyn_cast<mlir::FloatAttr>(value))
    cells.push_back({real.getValue().bitcastToAPInt().getLimitedValue()});
  else
    return false;
  return true;
}

bool Program::evaluateElements(mlir::ArrayAttr elements, const Type &type,
                               Cells &cells) {
  if (elements.size() == 1 && type.count > 1)
    return evaluateSplat(elements[0], type, cells);
  return elements.size() == type.count &&
         llvm::all_of(llvm::seq(type.count), [&](uint32_t index) {
           return evaluate(elements[index], type.child(index), cells);
         });
}

bool Program::evaluateSplat(Attribute element, const Type &type, Cells &cells) {
  llvm::SmallVector<Cell> one;
  if (!type.count || (!evaluate(element, type.child(0), one) &&
                      !evaluateSplat(element, type.child(0), one)))
    return false;
  for (uint32_t index = 0; index < type.cells; ++index)
    cells.push_back(one[index % one.size()]);
  return true;
}

bool Program::evaluate(Attribute value, const Type &type, Cells &cells) {
  llvm::SaveAndRestore depth(constantDepth, constantDepth + 1);
  if (!value || !type.cells || constantDepth > kMaxConstantDepth)
    return false;
  size_t start = cells.size();
  if (auto word = dyn_cast<mlir::StringAttr>(value)) {
    // Whoever uses the cells gives an undefined one its real origin.
    if (word == dialect::raw::kNull || word == dialect::raw::kUndef)
      cells.append(type.cells, {0, word == dialect::raw::kUndef});
  } else if (auto array = dyn_cast<mlir::ArrayAttr>(value)) {
    evaluateElements(array, type, cells);
  } else if (auto dense = dyn_cast<mlir::DenseElementsAttr>(value)) {
    if (dense.size() == type.cells)
      for (Attribute element : dense.getValues<Attribute>())
        appendNumber(element, cells);
  } else if (auto name = dyn_cast<mlir::FlatSymbolRefAttr>(value)) {
    Operation *op = symbols.lookup(name.getAttr());
    bool isNew = op && symbolValues.try_emplace(op).second;
    scalars += isNew ? type.cells : 0;
    if (isNew && scalars <= runtime::kMaxProgramScalars) {
      llvm::SmallVector<Cell, 1> result;
      if (evaluateSymbol(op, types.get(typeOfSymbol(op)), result))
        symbolValues[op] = std::move(result);
    }
    cells.append(symbolValues.lookup(op));
  } else {
    appendNumber(value, cells);
  }
  if (cells.size() == start + type.cells)
    return true;
  cells.truncate(start);
  return false;
}

const Type *Program::evaluate(const RawOperand &operand, Cells &cells) {
  mlir::Type source = operand.type;
  if (operand.kind == RawOperand::Kind::Symbol)
    if (Operation *op = symbols.lookup(operand.text))
      source = typeOfSymbol(op);
  const Type &type = types.get(source);
  return evaluate(valueOf(module.getContext(), operand), type, cells) ? &type
                                                                      : nullptr;
}

std::optional<uint32_t> Program::wordOf(const RawOperand &operand) {
  if (operand.kind == RawOperand::Kind::Word)
    return operand.word;
  llvm::SmallVector<Cell, 1> cells;
  if (!evaluate(operand, cells) || cells[0].undef || cells[0].bits > UINT32_MAX)
    return std::nullopt;
  return cells[0].bits;
}

bool Program::evaluateSymbol(Operation *op, const Type &type, Cells &cells) {
  if (!type.cells || isGlobalVariable(op))
    return false;
  if (auto id = findDecoration(op, spv::Decoration::SpecId))
    if (auto given = launch.specConstants.find(*id);
        given != launch.specConstants.end() &&
        runtime::elementCount(given->second)) {
      uint64_t bits = runtime::elementAt(given->second, 0);
      cells.push_back({type.kind == Type::Bool ? bits != 0 : bits});
      return true;
    }
  if (auto scalar = dyn_cast<spirv::SpecConstantOp>(op))
    return evaluate(scalar.getDefaultValue(), type, cells);
  if (auto composite = dyn_cast<spirv::SpecConstantCompositeOp>(op))
    return evaluate(composite.getConstituents(), type, cells);
  if (auto splat = dyn_cast<spirv::EXTSpecConstantCompositeReplicateOp>(op))
    return evaluateSplat(splat.getConstituent(), type, cells);
  return dialect::isRawOp(op) && evaluateRaw(op, type, cells);
}

bool Program::evaluateRaw(Operation *op, const Type &type, Cells &cells) {
  std::optional<Operands> operands = operandsOf(op);
  if (!operands)
    return false;
  std::string name = instructionName(op->getName());
  if (name == "SpecConstantOp" && !operands->empty()) {
    const binary::InstructionInfo *info =
        binary::findInstruction(spv::Op{operands->front().word});
    name = info ? info->name.str() : "";
    operands->erase(operands->begin());
  }

  Instruction inst;
  inst.op = op;
  inst.origin = 1;
  inst.semantics = findSemantics(name);
  inst.result = {&type, 0};
  llvm::SmallVector<Cell> frame(type.cells);
  for (const RawOperand &operand : *operands) {
    uint32_t first = frame.size();
    if (operand.kind == RawOperand::Kind::Word)
      inst.literals.push_back(operand.word);
    else if (const Type *operandType = evaluate(operand, frame);
             operandType && frame.size() <= runtime::kMaxProgramScalars)
      inst.operands.push_back({operandType, first});
    else
      return false;
  }
  if (!inst.semantics || !inst.semantics->run ||
      !inst.semantics->combiner.empty() || type.kind == Type::Pointer ||
      !Machine::fold(*this, inst, frame.data()))
    return false;
  cells.append(frame.begin(), frame.begin() + type.cells);
  return true;
}

bool Machine::fold(Program &program, const Instruction &inst, Cell *frame) {
  runtime::InterpreterOptions options;
  Machine machine(program, options);
  Invocation invocation;
  inst.semantics->run(Step(machine, invocation, inst, frame));
  return !machine.stopped;
}

} // namespace spvflow::interpreter
