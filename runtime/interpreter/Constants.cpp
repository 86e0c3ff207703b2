//===- Constants.cpp - Evaluates constants, specialized ones too ----------===//

#include "binary/TypeDepth.h"
#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/Workgroup.h"
#include "runtime/launch/Data.h"

#include "llvm/Support/SaveAndRestore.h"

using llvm::dyn_cast;
using mlir::Attribute;
using mlir::Operation;
using spvflow::dialect::RawOperand;
namespace spirv = mlir::spirv;

namespace spvflow::interpreter {

using CellList = llvm::SmallVectorImpl<Cell>;

static bool appendNumber(Attribute value, CellList &cells) {
  if (auto integer = dyn_cast<mlir::IntegerAttr>(value))
    cells.push_back({integer.getValue().getLimitedValue()});
  else if (auto real = dyn_cast<mlir::FloatAttr>(value))
    cells.push_back({real.getValue().bitcastToAPInt().getLimitedValue()});
  else
    return false;
  return true;
}

/// Executes `inst` for one lane outside any launch, and appends its result. Its
/// operands are the constants of `function`. Returns false on a fault.
static bool fold(Executable &executable, const Function &function,
                 Instruction &inst, CellList &cells) {
  Preparation preparation{executable, function, inst};
  prepare(preparation);
  if (inst.kind != Instruction::Plain)
    return false;
  Dispatch dispatch(executable);
  Workgroup workgroup(dispatch, 0);
  workgroup.stepLimit = runtime::kDefaultGroupSteps;
  Subgroup subgroup(workgroup);
  Frame frame(function, 1);
  ActiveLanes lanes(Mask::of(0));
  Step step(subgroup, inst, frame.registers, lanes);
  // An instruction without a result leaves it so.
  Lane(step, 0).fill(step.undef());
  inst.execute(step);
  if (workgroup.hasStopped())
    return false;
  for (uint32_t cell = 0; cell < step.resultType().cells; ++cell)
    cells.push_back(step.result(cell).get(0));
  return true;
}

bool Executable::evaluateElements(mlir::ArrayAttr elements, const Type &type,
                                  CellList &cells) {
  if (elements.size() == 1 && type.count > 1)
    return evaluateSplat(elements[0], type, cells);
  return elements.size() == type.count &&
         llvm::all_of(llvm::seq(type.count), [&](uint32_t index) {
           return evaluate(elements[index], type.child(index), cells);
         });
}

bool Executable::evaluateSplat(Attribute element, const Type &type,
                               CellList &cells) {
  llvm::SmallVector<Cell> one;
  if (!type.count || (!evaluate(element, type.child(0), one) &&
                      !evaluateSplat(element, type.child(0), one)))
    return false;
  for (uint32_t index = 0; index < type.cells; ++index)
    cells.push_back(one[index % one.size()]);
  return true;
}

bool Executable::evaluate(Attribute value, const Type &type, CellList &cells) {
  llvm::SaveAndRestore depth(constantDepth, constantDepth + 1);
  if (!value || !type.cells || constantDepth > binary::kMaxTypeDepth)
    return false;
  size_t start = cells.size();
  if (auto word = dyn_cast<mlir::StringAttr>(value)) {
    // Whoever uses the cells gives an undefined one its real origin.
    if (word == dialect::raw::kNull || word == dialect::raw::kUndef)
      cells.append(type.cells, {0, word == dialect::raw::kUndef});
  } else if (auto array = dyn_cast<mlir::ArrayAttr>(value)) {
    evaluateElements(array, type, cells);
  } else if (auto dense = dyn_cast<mlir::DenseElementsAttr>(value)) {
    if (type.rows && dense.isSplat())
      evaluateSplat(dense.getSplatValue<Attribute>(), type, cells);
    else if (dense.size() == type.cells)
      for (Attribute element : dense.getValues<Attribute>())
        appendNumber(element, cells);
  } else if (auto name = dyn_cast<mlir::FlatSymbolRefAttr>(value)) {
    Operation *op = symbols.lookup(name.getAttr());
    if (isGlobalVariable(op)) {
      std::optional<uint64_t> address =
          type.kind == Type::Pointer ? addressOf(op) : std::nullopt;
      if (address)
        cells.push_back({*address});
      return address.has_value();
    }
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

const Type *Executable::evaluate(const RawOperand &operand, CellList &cells) {
  mlir::Type source = operand.type;
  if (operand.kind == RawOperand::Kind::Symbol)
    if (Operation *op = symbols.lookup(operand.text))
      source = typeOfSymbol(op);
  const Type &type = types.get(source);
  return evaluate(valueOf(module.getContext(), operand), type, cells) ? &type
                                                                      : nullptr;
}

std::optional<uint32_t> Executable::wordOf(const RawOperand &operand) {
  if (operand.kind == RawOperand::Kind::Word)
    return operand.word;
  llvm::SmallVector<Cell, 1> cells;
  if (!evaluate(operand, cells) || cells[0].undef || cells[0].bits > UINT32_MAX)
    return std::nullopt;
  return cells[0].bits;
}

bool Executable::evaluateSymbol(Operation *op, const Type &type,
                                CellList &cells) {
  if (!type.cells)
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

bool Executable::evaluateRaw(Operation *op, const Type &type, CellList &cells) {
  std::optional<Operands> operands = operandsOf(op);
  if (!operands)
    return false;
  std::string name = instructionName(op->getName());
  if (name == "ConstantFunctionPointerINTEL" && !operands->empty()) {
    auto target = symbols.lookup<spirv::FuncOp>(operands->front().text);
    if (target && !target.isExternal())
      cells.push_back({functionOf(target).index + 1U});
    return !cells.empty();
  }
  if (name == "SpecConstantOp" && !operands->empty()) {
    const binary::InstructionInfo *info =
        binary::findInstruction(spv::Op{operands->front().word});
    name = info ? info->name.str() : "";
    operands->erase(operands->begin());
  }

  Instruction inst{.kind = Instruction::Plain,
                   .origin = 1,
                   .op = op,
                   .semantics = findSemantics(name)};
  Function function;
  for (const RawOperand &operand : *operands) {
    llvm::SmallVector<Cell> value;
    if (operand.kind == RawOperand::Kind::Word)
      inst.literals.push_back(operand.word);
    else if (const Type *operandType = evaluate(operand, value);
             operandType &&
             function.registerCount <= runtime::kMaxProgramScalars)
      inst.operands.push_back(function.addConstant(*operandType, value));
    else
      return false;
  }
  inst.result = function.addSlot(type);
  return inst.semantics && !inst.semantics->runGroup && name != "Variable" &&
         fold(*this, function, inst, cells);
}

} // namespace spvflow::interpreter
