//===- DecodeInstruction.cpp - Decodes values, operands and plain ops -----===//

#include "dialect/OpTable.h"
#include "runtime/interpreter/Decoder.h"
#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/ops/Extensions.h"

using llvm::dyn_cast;
using llvm::formatv;
using llvm::isa;
using mlir::Operation;
using spvflow::dialect::RawOperand;
namespace spirv = mlir::spirv;

namespace spvflow::interpreter {

/// The numbers of a long constant array; null if `op` is none.
static mlir::DenseElementsAttr tableOf(Operation *op) {
  constexpr int64_t kMaxShortTable = 64;
  auto constant = llvm::dyn_cast_or_null<spirv::ConstantOp>(op);
  auto table = constant && isa<spirv::ArrayType>(constant.getType())
                   ? dyn_cast<mlir::DenseElementsAttr>(constant.getValue())
                   : nullptr;
  return table && table.size() > kMaxShortTable ? table : nullptr;
}

/// The number that `op` extracts from a table; null if it does something else.
static mlir::Attribute tableEntryOf(Operation *op) {
  auto extract = dyn_cast<spirv::CompositeExtractOp>(op);
  mlir::DenseElementsAttr table =
      extract ? tableOf(extract.getComposite().getDefiningOp()) : nullptr;
  if (!table || extract.getType() != table.getElementType())
    return nullptr;
  uint64_t position = 0;
  mlir::Type level = extract.getComposite().getType();
  for (auto index : extract.getIndices().getAsRange<mlir::IntegerAttr>()) {
    auto array = dyn_cast<spirv::ArrayType>(level);
    if (!array)
      return nullptr;
    position = position * array.getNumElements() + index.getInt();
    level = array.getElementType();
  }
  return table.getValues<mlir::Attribute>()[position];
}

/// The value of an op that brings a module-level id, or one entry of a table,
/// into a function; else null.
static mlir::Attribute constantOf(Operation *op) {
  if (mlir::Attribute entry = tableEntryOf(op))
    return entry;
  if (auto constant = dyn_cast<spirv::ConstantOp>(op))
    return constant.getValue();
  if (auto address = dyn_cast<spirv::AddressOfOp>(op))
    return address.getVariableAttr();
  if (auto reference = dyn_cast<spirv::ReferenceOfOp>(op))
    return reference.getSpecConstAttr();
  if (auto splat = dyn_cast<spirv::EXTConstantCompositeReplicateOp>(op))
    return mlir::ArrayAttr::get(op->getContext(), splat.getValue());
  return isRaw(op, "value") ? op->getAttr(dialect::raw::kValue) : nullptr;
}

/// The registers of an operand that already hold the instruction's result, if
/// there are such.
static std::optional<Slot> findAlias(const Instruction &inst) {
  if (inst.kind != Instruction::Plain || inst.execute != runMoves ||
      inst.sources.empty() || inst.sources[0].operand == kNone)
    return std::nullopt;
  auto [operand, first] = inst.sources[0];
  for (auto [index, source] : llvm::enumerate(inst.sources))
    if (source.operand != operand || source.cell != first + index)
      return std::nullopt;
  const Slot &whole = inst.operands[operand];
  return Slot{inst.result.type, whole.first + first, whole.matrixLayout};
}

/// Whether the op declares scopes for SPV_INTEL_memory_access_aliasing.
static bool isAliasingHint(Operation *op) {
  return op && isRaw(op, "AliasScopeListDeclINTEL");
}

constexpr uint32_t kCallSteps = 8;

Slot Decoder::newSlot(const Type &type) {
  executable.scalars += type.cells;
  return function.addSlot(type);
}

Slot Decoder::slotOf(mlir::Value value) {
  auto [entry, isNew] = slots.try_emplace(value);
  if (isNew)
    entry->second = newSlot(executable.types.get(value.getType()));
  return entry->second;
}

Slot Decoder::constantSlot(const Type &type, llvm::MutableArrayRef<Cell> value,
                           uint32_t origin) {
  for (Cell &cell : value)
    cell.undef = cell.undef ? origin : 0;
  executable.scalars += type.cells;
  return function.addConstant(type, value);
}

uint32_t Decoder::originOf(Operation &op) {
  executable.origins.push_back(&op);
  return executable.origins.size();
}

/// Adds an instruction to the block. Its result has no registers yet.
Instruction &Decoder::append(Operation &op) {
  Instruction &inst = current->instructions.emplace_back();
  inst.result.type = &executable.types.get(
      op.getNumResults() ? op.getResult(0).getType() : nullptr);
  inst.origin = originOf(op);
  inst.op = &op;
  return inst;
}

void Decoder::refuse(Instruction &inst, const llvm::Twine &what) {
  Preparation{executable, function, inst}.unsupported(what);
}

void Decoder::checkTypes(Instruction &inst) {
  auto check = [&](const Slot &slot) {
    const Type &type = *slot.type;
    if (type.cells || !type.source)
      return;
    if (type.size > runtime::kMaxValueScalars)
      inst.kind = Instruction::TooLarge;
    else if (!inst.isRefused())
      refuse(inst, formatv("values of type {0}", type.source));
  };
  check(inst.result);
  llvm::for_each(inst.operands, check);
}

/// An op whose result is there without any work still shows in a trace.
void Decoder::dropUnlessTraced(Instruction &inst) {
  if (!executable.options.tracedInvocation)
    return current->instructions.pop_back();
  inst.kind = Instruction::Plain;
  inst.work = 0;
  inst.execute = [](const Step &) {};
}

void Decoder::decodeConstant(Operation &op, mlir::Attribute value) {
  const Type &type = executable.types.get(op.getResult(0).getType());
  llvm::SmallVector<Cell> cells;
  if (!executable.evaluate(value, type, cells)) {
    Instruction &inst = append(op);
    refuse(inst, formatv("this {0}, of type {1}",
                         type.kind == Type::Pointer ? "variable" : "constant",
                         type.source));
    return checkTypes(inst);
  }
  Slot slot = slots[op.getResult(0)] = constantSlot(type, cells, originOf(op));
  if (executable.options.tracedInvocation) {
    Instruction &inst = append(op);
    inst.result = slot;
    dropUnlessTraced(inst);
  }
}

void Decoder::decodeInstruction(Operation &op) {
  // Each function that reads a few entries would otherwise hold the whole
  // table.
  if (tableOf(&op) && !executable.options.tracedInvocation &&
      llvm::all_of(op.getUsers(),
                   [](Operation *user) { return bool(tableEntryOf(user)); }))
    return;
  if (mlir::Attribute value = constantOf(&op); value && op.getNumResults())
    return decodeConstant(op, value);
  Instruction &inst = append(op);
  inst.kind = Instruction::Plain;
  if (auto call = dyn_cast<spirv::FunctionCallOp>(op))
    decodeCall(call, inst);
  else if (isRaw(&op, "FunctionPointerCallINTEL"))
    decodePointerCall(inst);
  else
    decodeByName(inst);
  if (op.getNumResults() == 0)
    return;

  if (std::optional<Slot> alias = findAlias(inst)) {
    slots[op.getResult(0)] = inst.result = *alias;
    return dropUnlessTraced(inst);
  }
  inst.result.first = newSlot(*inst.result.type).first;
  slots[op.getResult(0)] = inst.result;
}

void Decoder::decodeStockOperands(const dialect::OpRow &row,
                                  Instruction &inst) {
  using dialect::SlotKind;
  mlir::OperandRange values = inst.op->getOperands();
  // An absent mask counts as zero if anything follows it.
  size_t absentMasks = 0;
  for (const dialect::Slot &slot : row.slots) {
    if (slot.kind == SlotKind::Value || slot.kind == SlotKind::Values) {
      size_t count = slot.kind == SlotKind::Value ? 1 : values.size();
      for (mlir::Value value : values.take_front(count))
        inst.operands.push_back(slotOf(value));
      values = values.drop_front(count);
      continue;
    }
    mlir::Attribute attribute = slot.attributeOf(inst.op);
    if (!attribute) {
      absentMasks += slot.kind == SlotKind::Enum;
      continue;
    }
    inst.literals.append(std::exchange(absentMasks, 0), 0);
    auto addWord = [&](mlir::Attribute word) {
      inst.literals.push_back(
          llvm::cast<mlir::IntegerAttr>(word).getValue().getSExtValue());
    };
    switch (slot.kind) {
    case SlotKind::Enum:
      inst.literals.push_back(slot.toWord(attribute));
      break;
    case SlotKind::EnumId: {
      Cell word{slot.toWord(attribute)};
      auto [entry, isNew] = words.try_emplace(word.bits);
      if (isNew)
        entry->second = constantSlot(executable.types.word(), word, 0);
      inst.operands.push_back(entry->second);
      break;
    }
    case SlotKind::Word:
      addWord(attribute);
      break;
    case SlotKind::Words:
      llvm::for_each(llvm::cast<mlir::ArrayAttr>(attribute), addWord);
      break;
    default:
      inst.types.push_back(&executable.types.get(
          llvm::cast<mlir::TypeAttr>(attribute).getValue()));
    }
  }
}

bool Decoder::decodeOperands(Instruction &inst) {
  if (const dialect::OpRow *row = dialect::findRow(inst.op)) {
    decodeStockOperands(*row, inst);
    return true;
  }
  std::optional<Operands> operands = operandsOf(inst.op);
  if (!operands)
    return false;
  unsigned next = 0;
  for (const RawOperand &operand : *operands) {
    switch (operand.kind) {
    case RawOperand::Kind::Value:
      inst.operands.push_back(slotOf(inst.op->getOperand(next++)));
      break;
    case RawOperand::Kind::Word:
      inst.literals.push_back(operand.word);
      break;
    case RawOperand::Kind::Type:
      inst.types.push_back(&executable.types.get(operand.type));
      break;
    case RawOperand::Kind::String:
    case RawOperand::Kind::DebugString:
    case RawOperand::Kind::Import:
      inst.strings.push_back(operand.text);
      break;
    case RawOperand::Kind::Constant:
    case RawOperand::Kind::Symbol:
      if (operand.kind == RawOperand::Kind::Symbol &&
          isAliasingHint(executable.symbols.lookup(operand.text)))
        break;
      llvm::SmallVector<Cell> value;
      const Type *type = executable.evaluate(operand, value);
      if (!type || !withinLimit())
        return false;
      inst.operands.push_back(constantSlot(*type, value, inst.origin));
    }
  }
  return true;
}

void Decoder::decodeCall(spirv::FunctionCallOp call, Instruction &inst) {
  inst.kind = Instruction::Call;
  inst.work = kCallSteps;
  for (mlir::Value value : call.getArguments())
    inst.work += inst.operands.emplace_back(slotOf(value)).type->cells;
  auto callee = executable.symbols.lookup<spirv::FuncOp>(call.getCallee());
  if (!callee)
    return refuse(inst,
                  "a call of '" + call.getCallee() + "', which has no body");
  if (callee.isExternal())
    return decodeImport(callee, inst);
  inst.callee = &executable.functionOf(callee);
  checkTypes(inst);
}

void Decoder::decodePointerCall(Instruction &inst) {
  Preparation preparation{executable, function, inst};
  if (!decodeOperands(inst) || preparation.type(0).kind != Type::Pointer)
    return preparation.malformed();
  std::rotate(inst.operands.begin(), inst.operands.begin() + 1,
              inst.operands.end());
  inst.kind = Instruction::Call;
  inst.work = kCallSteps;
  for (const Slot &operand : inst.operands)
    inst.work += operand.type->cells;
  checkTypes(inst);
}

/// A function that drivers supply becomes a plain instruction.
void Decoder::decodeImport(spirv::FuncOp callee, Instruction &inst) {
  llvm::StringRef name = callee.getSymName();
  if (spirv::LinkageAttributesAttr linkage = callee.getLinkageAttributesAttr())
    name = linkage.getLinkageName().getValue();
  inst.semantics = findImport(name);
  if (!inst.semantics)
    return refuse(inst, "a call of '" + name + "', which has no body");
  inst.kind = Instruction::Plain;
  inst.strings.push_back(baseNameOf(name));
  current->needsAllLanes |= inst.semantics->uniform;
  checkTypes(inst);
  Preparation preparation{executable, function, inst};
  if (inst.kind == Instruction::Plain)
    prepare(preparation);
}

void Decoder::decodeByName(Instruction &inst) {
  Operation &op = *inst.op;
  auto [known, isNew] = executable.semantics.try_emplace(op.getName());
  if (isNew)
    known->second = findSemantics(instructionName(op.getName()));
  inst.semantics = known->second;
  if (!inst.semantics && isDebugPrintf(&op))
    inst.semantics = findSemantics("DebugPrintf");
  Preparation preparation{executable, function, inst};
  if (!inst.semantics || op.getNumResults() > 1 || op.getNumRegions() ||
      op.getNumSuccessors())
    refuse(inst, "'" + op.getName().getStringRef() + "'");
  else if (!decodeOperands(inst))
    preparation.malformed();
  else if (inst.semantics->runGroup)
    decodeScope(inst);
  checkTypes(inst);
  if (!inst.isRefused())
    prepare(preparation);
}

void Decoder::decodeScope(Instruction &inst) {
  auto scope = spv::Scope::Subgroup;
  // Some instructions of extensions have the scope in their names or types.
  if (std::string name = instructionName(inst.op->getName());
      !name.starts_with("Subgroup") && !name.starts_with("CooperativeMatrix")) {
    scope = static_cast<spv::Scope>(
        Preparation{executable, function, inst}.constant(0).value_or(0));
    if (!inst.operands.empty())
      inst.operands.erase(inst.operands.begin());
  }
  if (scope == spv::Scope::Workgroup && inst.semantics->uniform)
    inst.kind = Instruction::Collective;
  else if (scope != spv::Scope::Subgroup)
    return refuse(inst, "'" + inst.op->getName().getStringRef() +
                            "' with this scope");
  current->needsAllLanes |=
      inst.kind == Instruction::Collective ||
      (inst.semantics->uniform && executable.signature.isKernel);
}

} // namespace spvflow::interpreter
