//===- Instructions.cpp - Ops that are not control flow -------------------===//

#include "serializer/Instructions.h"

#include "binary/Operands.h"
#include "dialect/Consistency.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::dialect::OpKind;
using spvflow::dialect::RawOperand;
using spvflow::dialect::SlotKind;

namespace spvflow::serializer {

void InstructionWriter::startFunction(size_t valueCount) {
  ids.reset(valueCount);
  lifted.clear();
  hoisted.clear();
  variableCount = 0;
}

void InstructionWriter::finishFunction() {
  for (Operation *op : lifted)
    idOf(op->getResult(0));
}

static bool isModuleLevel(Operation *op, const dialect::OpRow *row) {
  if (!row) {
    StringRef name = op->getName().getStringRef();
    return op->getNumResults() == 1 &&
           (name == "ub.poison" || (name == dialect::raw::kValueOp &&
                                    op->hasAttr(dialect::raw::kValue)));
  }
  switch (row->kind) {
  case OpKind::AddressOf:
  case OpKind::Constant:
  case OpKind::EXTConstantCompositeReplicate:
  case OpKind::GraphConstantARM:
  case OpKind::ReferenceOf:
  case OpKind::SpecConstantOperation:
  case OpKind::Undef:
    return true;
  default:
    return false;
  }
}

Id InstructionWriter::liftOnUse(Value value) {
  Operation *op = value.getDefiningOp();
  const dialect::OpRow *row = op ? dialect::findRow(op) : nullptr;
  if (!op || !isModuleLevel(op, row)) {
    writer.error() << "this uses a value whose definition does not dominate it";
    return writer.newId();
  }
  llvm::SaveAndRestore at(writer.current, op);
  Id id = moduleLevelId(op, row);
  define(value, id);
  return id;
}

Id InstructionWriter::resultType(Operation *op) {
  return declarations.type(op->getNumResults()
                               ? op->getResult(0).getType()
                               : NoneType::get(op->getContext()));
}

/// Gives the instruction its result id, first word and decorations.
void InstructionWriter::finish(Operation *op, WordSink &code, size_t start,
                               Op opcode, bool hasResult) {
  writer.close(code, start, opcode);
  if (!hasResult)
    return warnOfAttributes(op);
  Id id = code[start + 2] = writer.newId();
  if (op->getNumResults())
    define(op->getResult(0), id);
  if (hasAttributes(op))
    declarations.decorateFromOp(id);
}

/// Returns the number of ids appended.
size_t InstructionWriter::appendSlots(Operation *op, const dialect::OpRow &row,
                                      WordSink &code, bool &hasMask) {
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  size_t idCount = operands.size();
  // Masks that were left out, and must be written if anything follows them.
  unsigned skipped = 0;
  for (const dialect::Slot &slot : row.slots) {
    if (slot.kind == SlotKind::Value) {
      code.push_back(idOf(operands.consume_front().get()));
      continue;
    }
    if (slot.kind == SlotKind::Values) {
      if (!operands.empty())
        code.append(skipped, 0);
      for (OpOperand &operand : operands)
        code.push_back(idOf(operand.get()));
      continue;
    }
    Attribute attribute = slot.attributeOf(op);
    if (!attribute) {
      skipped += slot.kind == SlotKind::Enum;
      continue;
    }
    hasMask |= skipped != 0;
    code.append(std::exchange(skipped, 0), 0);
    if (slot.kind == SlotKind::Enum) {
      hasMask |=
          isa<spirv::MemoryAccessAttr, spirv::ImageOperandsAttr>(attribute);
      code.push_back(slot.toWord(attribute));
    } else if (slot.kind == SlotKind::EnumId) {
      code.push_back(declarations.integer(slot.toWord(attribute)));
      ++idCount;
    } else if (slot.kind == SlotKind::TypeId) {
      code.push_back(declarations.type(cast<TypeAttr>(attribute).getValue()));
      ++idCount;
    } else {
      for (Attribute number : slot.kind == SlotKind::Word
                                  ? ArrayRef(attribute)
                                  : cast<ArrayAttr>(attribute).getValue())
        code.push_back(cast<IntegerAttr>(number).getValue().getZExtValue());
    }
  }
  return idCount;
}

/// Whether the op leaves out all its attributes, as most loads and stores do,
/// and has too few operands to break a limit.
bool InstructionWriter::hasOnlyValues(Operation *op,
                                      const dialect::OpRow &row) {
  bool isPastAttribute = false;
  for (const dialect::Slot &slot : row.slots) {
    bool isAttribute =
        slot.kind != SlotKind::Value && slot.kind != SlotKind::Values;
    // Operands after a mask that is left out need a zero in its place.
    if (isAttribute ? bool(slot.attributeOf(op)) : isPastAttribute)
      return false;
    isPastAttribute |= isAttribute;
  }
  return op->getNumOperands() <= binary::kMaxIndices;
}

/// The common case: an undecorated op whose instruction is just its values.
void InstructionWriter::writePlain(Operation *op, Op opcode, WordSink &code) {
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  bool hasResult = op->getNumResults();
  size_t start = code.size(), count = operands.size() + (hasResult ? 3 : 1);
  code.resize_for_overwrite(start + count);
  uint32_t *words = &code[start], *next = words + count - operands.size();
  words[0] = binary::firstWord(opcode, count);
  Value result = hasResult ? op->getResult(0) : Value();
  if (hasResult)
    words[1] = declarations.type(result.getType());
  for (OpOperand &operand : operands)
    *next++ = idOf(operand.get());
  if (hasResult)
    define(result, words[2] = writer.newId());
  if (dialect::hasUnsignedResult(opcode) && failed(dialect::checkTypes(op)))
    writer.fail();
}

void InstructionWriter::writeRegular(Operation *op, const dialect::OpRow &row,
                                     WordSink &code) {
  size_t start = code.size();
  bool hasResult = op->getNumResults(), hasMask = false;
  code.push_back(0);
  if (hasResult) {
    code.push_back(resultType(op));
    code.push_back(0);
  }
  if (row.opcode == Op::OpExtInst)
    code.append({writer.import(row.importName), row.extNumber});
  size_t idCount = appendSlots(op, row, code, hasMask);
  if (row.kind == OpKind::GenericCastToPtrExplicit)
    code.push_back(static_cast<uint32_t>(
        cast<spirv::PointerType>(op->getResult(0).getType())
            .getStorageClass()));
  finish(op, code, start, row.opcode, hasResult);
  if (dialect::hasTypeRule(row.opcode) && failed(dialect::checkTypes(op)))
    writer.fail();
  if (row.opcode == Op::OpSelect && needsSplat(op))
    splatCondition(op, code, start);
  // The dialect lets a mask name bits whose operands the op has no place for.
  if (hasMask)
    declarations.checkLayout(ArrayRef(code).drop_front(start), idCount);
}

/// Before SPIR-V 1.4, a selection between vectors needs a vector of conditions.
/// MLIR's canonicalizer makes them with a scalar at any version.
bool InstructionWriter::needsSplat(Operation *op) const {
  return isa<spirv::SelectOp>(op) &&
         isa<VectorType>(op->getResult(0).getType()) &&
         !isa<VectorType>(op->getOperand(0).getType()) &&
         declarations.version() < binary::versionWord(4);
}

void InstructionWriter::splatCondition(Operation *select, WordSink &code,
                                       size_t start) {
  constexpr size_t kConditionWord = 3;
  auto type = cast<VectorType>(select->getResult(0).getType());
  Type condition = select->getOperand(0).getType();
  SmallVector<uint32_t> splat{0, declarations.type(type.clone(condition)),
                              writer.newId()};
  splat.append(type.getNumElements(),
               std::exchange(code[start + kConditionWord], splat[2]));
  writer.close(splat, 0, Op::OpCompositeConstruct);
  code.insert(code.begin() + start, splat.begin(), splat.end());
}

void InstructionWriter::writeCall(spirv::FunctionCallOp call, WordSink &code) {
  for (ArrayAttr list : {call.getArgAttrsAttr(), call.getResAttrsAttr()})
    if (list)
      warnOfDroppedAttributes(call, list);
  size_t start = code.size();
  code.append({0, resultType(call), 0,
               declarations.symbol(call.getCalleeAttr().getAttr())});
  for (OpOperand &argument : call->getOpOperands())
    code.push_back(idOf(argument.get()));
  finish(call, code, start, Op::OpFunctionCall, /*hasResult=*/true);
}

void InstructionWriter::writeForeign(Operation *op, WordSink &code) {
  StringRef name = op->getName().getStringRef();
  if (!dialect::isRawOp(op)) {
    writer.error() << "'" << name << "' is not an op of the SPIR-V dialect; "
                   << "convert it before serializing";
    return;
  }
  FailureOr<dialect::RawInstruction> given = dialect::readRawInstruction(op);
  if (failed(given))
    return writer.fail();
  const binary::InstructionInfo &info = *given->info;
  if (dialect::isNeverRaw(given->opcode()) || info.hasResult != info.hasType ||
      op->getNumResults() > info.hasResult)
    writer.error() << "'" << name << "' cannot be written in a function with "
                   << op->getNumResults() << " results";
  else if (binary::isTerminator(given->opcode()) && op->getNextNode())
    writer.error() << "'" << name << "' must end its block";
  if (writer.failed())
    return;

  Words words{0};
  if (info.hasResult)
    words.append({resultType(op), 0});
  unsigned next = 0;
  for (const RawOperand &operand : given->operands) {
    if (operand.kind == RawOperand::Kind::Value)
      words.push_back(idOf(op->getOperand(next++)));
    else
      declarations.appendOperand(words, operand);
  }
  finish(op, words, 0, given->opcode(), info.hasResult);
  declarations.checkLayout(
      words, count_if(given->operands, std::mem_fn(&RawOperand::isId)));
  if (info.name.starts_with("Decorate"))
    writer.emit(Section::Decorations, given->opcode(),
                ArrayRef(words).drop_front());
  else
    code.append(words);
}

Id InstructionWriter::specConstantOperation(spirv::SpecConstantOperationOp op) {
  Operation *wrapped = &op.getBody().front().front();
  const dialect::OpRow *row = dialect::findRow(wrapped);
  Id type = resultType(op);
  Words operands{static_cast<uint32_t>(row->opcode)};
  bool hasMask = false;
  appendSlots(wrapped, *row, operands, hasMask);
  if (needsSplat(wrapped)) {
    auto vector = cast<VectorType>(op.getType());
    operands[1] = writer
                      .intern(Op::OpSpecConstantComposite,
                              declarations.type(vector.clone(
                                  wrapped->getOperand(0).getType())),
                              Words(vector.getNumElements(), operands[1]))
                      .first;
  }
  Operation *yield = wrapped->getNextNode();
  warnOfAttributes(yield);
  if (failed(dialect::checkTypes(yield)))
    writer.fail();
  return declarations.internDecorated(Op::OpSpecConstantOp, type, operands,
                                      {op, wrapped});
}

Id InstructionWriter::moduleLevelId(Operation *op, const dialect::OpRow *row) {
  if (!row && dialect::isRawOp(op))
    return declarations.constant(op->getAttr(dialect::raw::kValue),
                                 op->getResult(0).getType());
  switch (row ? row->kind : OpKind::Undef) {
  case OpKind::Constant:
    return declarations.constant(cast<spirv::ConstantOp>(op).getValue(),
                                 op->getResult(0).getType());
  case OpKind::EXTConstantCompositeReplicate:
    return declarations.replicatedConstant(
        cast<spirv::EXTConstantCompositeReplicateOp>(op).getValue(),
        op->getResult(0).getType());
  case OpKind::AddressOf:
    return declarations.symbol(
        cast<spirv::AddressOfOp>(op).getVariableAttr().getAttr());
  case OpKind::ReferenceOf:
    return declarations.symbol(
        cast<spirv::ReferenceOfOp>(op).getSpecConstAttr().getAttr());
  case OpKind::SpecConstantOperation:
    return specConstantOperation(cast<spirv::SpecConstantOperationOp>(op));
  case OpKind::GraphConstantARM:
    return writer
        .intern(Op(spirv::Opcode::OpGraphConstantARM), resultType(op),
                cast<spirv::GraphConstantARMOp>(op).getGraphConstantId())
        .first;
  default:
    return declarations.undef(resultType(op));
  }
}

/// Moves the OpVariable that ends `code`. Unless it runs just once, a store
/// takes its place, so that it has its initial value each time.
void InstructionWriter::hoistVariable(WordSink &code, size_t start,
                                      bool runsOnce) {
  constexpr size_t kWordsWithoutInitializer = 4;
  writer.checkLimit(++variableCount, binary::kMaxLocalVariables,
                    "variables in one function");
  SmallVector<uint32_t, 5> variable(code.begin() + start, code.end());
  code.truncate(start);
  if (variable.size() > kWordsWithoutInitializer && !runsOnce)
    binary::appendInstruction(code, Op::OpStore,
                              {variable[2], variable.pop_back_val()});
  writer.mark(hoisted, writer.current->getLoc(), /*mayBeLine=*/true);
  binary::appendInstruction(hoisted, Op::OpVariable,
                            ArrayRef(variable).drop_front());
}

void InstructionWriter::writeAny(Operation *op, const dialect::OpRow *row,
                                 WordSink &code, bool runsOnce) {
  if (isModuleLevel(op, row)) {
    lifted.push_back(op);
    // Waiting for the use of a long chain of these would need deep recursion.
    if (op->getNumRegions())
      idOf(op->getResult(0));
    else
      warnOfAttributes(op);
    return;
  }
  writer.mark(code, op->getLoc(), /*mayBeLine=*/true);
  size_t start = code.size();
  if (!row)
    writeForeign(op, code);
  else if (row->kind == OpKind::Regular ||
           row->kind == OpKind::GenericCastToPtrExplicit)
    writeRegular(op, *row, code);
  else if (row->kind == OpKind::FunctionCall)
    writeCall(cast<spirv::FunctionCallOp>(op), code);
  else
    writer.error() << "'" << op->getName() << "' cannot be written here";

  size_t size = code.size() - start;
  if (size == 0)
    return;
  Op opcode = binary::opcodeOf(code[start]);
  if (opcode == Op::OpVariable)
    return hoistVariable(code, start, runsOnce);
  writer.checkLimit(binary::countIndices(code[start]), binary::kMaxIndices,
                    "indices or arguments in one instruction");
}

} // namespace spvflow::serializer
