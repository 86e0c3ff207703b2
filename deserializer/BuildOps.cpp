//===- BuildOps.cpp - Instructions to ops ---------------------------------===//

#include "deserializer/BuildOps.h"
#include "dialect/Consistency.h"
#include "dialect/Workarounds.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::dialect::OpKind;
using spvflow::dialect::OpRow;
using spvflow::dialect::SlotKind;

namespace spvflow::deserializer {

/// Other threads may be reporting through the same context.
static thread_local bool isOnTrial = false;

/// The op must be detached, since a failure prints it with all that is around
/// it. It gets a block of its own, which a terminator needs.
bool OpFactory::verifies(Operation *op) {
  llvm::SaveAndRestore testCase(isOnTrial, true);
  Block alone;
  alone.push_back(op);
  bool agrees = succeeded(op->getName().verifyInvariants(op)) &&
                succeeded(dialect::checkTypes(op));
  op->remove();
  return agrees;
}

/// What the verifiers of two ops require only once they are in a module.
static bool suitsAddressing(Operation *op, spv::AddressingModel addressing) {
  if (!isa<spirv::ConvertPtrToUOp, spirv::ConvertUToPtrOp>(op))
    return true;
  Value pointer =
      isa<spirv::ConvertPtrToUOp>(op) ? op->getOperand(0) : op->getResult(0);
  if (addressing != spv::AddressingModel::PhysicalStorageBuffer64)
    return addressing != spv::AddressingModel::Logical;
  return cast<spirv::PointerType>(pointer.getType()).getStorageClass() ==
         spirv::StorageClass::PhysicalStorageBuffer;
}

/// Reads the words after an instruction's result into the slots of a row.
class OpFactory::SlotReader {
public:
  SlotReader(OpFactory &factory, const OpRow &row)
      : factory(factory), row(row) {}

  SmallVector<Value, 4> operands;
  /// All that the op's verifier may look at.
  SmallVector<uint32_t, 24> key;
  void addToKey(uint64_t value) {
    key.push_back(value >> 32);
    key.push_back(value);
  }
  void addToKey(const void *pointer) {
    addToKey(reinterpret_cast<uintptr_t>(pointer));
  }

  /// Makes the attributes too, if they are wanted.
  bool read(WordsRef all, Attributes *attributes) {
    words = all;
    operands.clear();
    for (const dialect::Slot &slot : row.slots) {
      WordsRef before = words;
      if (!take(slot))
        return false;
      if (!attributes)
        continue;
      WordsRef taken = before.drop_back(words.size());
      bool isValue =
          slot.kind == SlotKind::Value || slot.kind == SlotKind::Values;
      bool isAbsent = isValue || (slot.optional && taken.empty());
      attributes->push_back(isAbsent ? Attribute() : attributeOf(slot, taken));
      if (!isAbsent && !attributes->back())
        return false;
    }
    return words.empty();
  }

private:
  bool takeValue() {
    Id id = words.consume_front();
    operands.push_back(factory.values.find(id));
    if (!operands.back())
      return false;
    // A verifier can tell constants apart, as it does a struct's indices.
    const Instruction *global = factory.source.global(id);
    bool byId = global && (global->opcode() != Op::OpVariable ||
                           row.opcode == Op::OpVariable);
    if (byId)
      addToKey(uint64_t{id} << 1 | 1);
    else
      addToKey(operands.back().getType().getImpl());
    return true;
  }

  bool take(const dialect::Slot &slot) {
    constexpr auto kAligned =
        static_cast<uint32_t>(spv::MemoryAccessMask::Aligned);
    if (slot.kind == SlotKind::Values) {
      while (!words.empty())
        if (!takeValue())
          return false;
      return true;
    }
    if (slot.kind == SlotKind::Words) {
      key.append(words.begin(), words.end());
      words = {};
      return true;
    }
    // The one optional word is the alignment after a memory access mask.
    if (slot.kind == SlotKind::Word && slot.optional &&
        !(key.back() & kAligned))
      return true;
    if (words.empty())
      return slot.optional;
    if (slot.kind == SlotKind::Value)
      return takeValue();
    key.push_back(words.consume_front());
    return true;
  }

  /// Whether the op has a place for all that the mask's bits bring.
  static bool isWhole(Attribute attribute) {
    using spirv::ImageOperands;
    using spirv::MemoryAccess;
    if (auto access = dyn_cast<spirv::MemoryAccessAttr>(attribute))
      return bitEnumContainsAll(MemoryAccess::Volatile | MemoryAccess::Aligned |
                                    MemoryAccess::Nontemporal |
                                    MemoryAccess::NonPrivatePointer,
                                access.getValue());
    auto image = dyn_cast<spirv::ImageOperandsAttr>(attribute);
    return !image ||
           bitEnumContainsAll(ImageOperands::Bias | ImageOperands::Lod |
                                  ImageOperands::Grad,
                              image.getValue());
  }

  Attribute attributeOf(const dialect::Slot &slot, WordsRef taken) {
    Builder &builder = factory.builder;
    if (slot.kind == SlotKind::Word)
      return builder.getI32IntegerAttr(static_cast<int32_t>(taken[0]));
    if (slot.kind == SlotKind::Words)
      return builder.getI32ArrayAttr(SmallVector<int32_t>(taken));
    if (slot.kind == SlotKind::TypeId)
      return TypeAttr::get(factory.globals.type(taken[0]));
    std::optional<uint32_t> word = slot.kind == SlotKind::Enum
                                       ? taken[0]
                                       : factory.globals.number(taken[0]);
    Attribute attribute =
        word ? slot.fromWord(builder.getContext(), *word) : Attribute();
    return attribute && isWhole(attribute) ? attribute : Attribute();
  }

  OpFactory &factory;
  const OpRow &row;
  WordsRef words;
};

OpFactory::OpFactory(Globals &globals)
    : globals(globals),
      values(globals.source,
             [this](const Instruction &inst) { return materialize(inst); }),
      source(globals.source), builder(source.context),
      noAttributes(builder.getDictionaryAttr({})),
      callName(nameOf(TypeID::get<spirv::FunctionCallOp>())),
      constantName(nameOf(TypeID::get<spirv::ConstantOp>())),
      functionName(nameOf(TypeID::get<spirv::FuncOp>())),
      loopName(nameOf(TypeID::get<spirv::LoopOp>())),
      selectionName(nameOf(TypeID::get<spirv::SelectionOp>())),
      silencer(source.context,
               [](Diagnostic &) { return success(isOnTrial); }) {}

/// The attribute for a control mask. Most are the same as the `last`.
template <typename Attr, typename Control>
static Attr controlAttr(MLIRContext *context, Control control, Attr &last) {
  if (!last || last.getValue() != control)
    last = Attr::get(context, control);
  return last;
}

Operation *OpFactory::regionOp(bool isLoop, uint32_t control,
                               TypeRange results) {
  Operation *op = create(isLoop ? loopName : selectionName, results, {}, {}, 1);
  if (isLoop)
    cast<spirv::LoopOp>(op).getProperties().loop_control =
        controlAttr(source.context, spirv::LoopControl(control), lastLoop);
  else
    cast<spirv::SelectionOp>(op).getProperties().selection_control =
        controlAttr(source.context, spirv::SelectionControl(control),
                    lastSelection);
  return op;
}

spirv::FuncOp OpFactory::functionOp(StringAttr name, FunctionType type,
                                    spirv::FunctionControl control) {
  auto function = cast<spirv::FuncOp>(create(functionName, {}, {}, {}, 1));
  auto &properties = function.getProperties();
  properties.sym_name = name;
  if (!lastSignature || lastSignature.getValue() != type)
    lastSignature = TypeAttr::get(type);
  properties.function_type = lastSignature;
  properties.function_control =
      controlAttr(source.context, control, lastFunction);
  return function;
}

/// Builds nothing unless the instruction has the cached op's types.
bool OpFactory::repeat(const CachedOp &cached, WordsRef words, Block *block) {
  bool hasResult = cached.typeId != 0;
  if (words[0] != cached.firstWord ||
      (hasResult &&
       (words[1] != cached.typeId || !source.annotationsOf(words[2]).empty())))
    return false;
  WordsRef rest = words.drop_front(hasResult ? 3 : 1);
  if (cached.extended[0] && (rest.consume_front() != cached.extended[0] ||
                             rest.consume_front() != cached.extended[1]))
    return false;
  std::array<Value, CachedOp::kMaxOperands> operands;
  size_t count = 0;
  for (Id id : rest) {
    Value operand = operands[count] = values.find(id);
    if (!operand || operand.getType() != cached.operandTypes[count++])
      return false;
  }
  Operation *op = create(cached.name, ArrayRef(&cached.type, hasResult),
                         ArrayRef(operands.data(), count));
  block->push_back(op);
  if (hasResult)
    values.define(words[2], op->getResult(0));
  return true;
}

void OpFactory::cacheOp(Operation *op, WordsRef words) {
  uint16_t &number = cacheSlotFor(words);
  if (!number) {
    cachedOps.push_back({op->getName()});
    number = cachedOps.size();
  }
  CachedOp *slot = &cachedOps[number - 1];
  *slot = {op->getName(), words[0]};
  if (op->getNumResults()) {
    slot->typeId = words[1];
    slot->type = op->getResult(0).getType();
  }
  if (binary::isExtInst(binary::opcodeOf(words[0])))
    slot->extended = {words[3], words[4]};
  for (unsigned index = 0; index < op->getNumOperands(); ++index)
    slot->operandTypes[index] = op->getOperand(index).getType();
}

/// `words` are those after the result id, and `type` is null if there is none.
Operation *OpFactory::buildStock(const OpRow &row, Type type, WordsRef words,
                                 DictionaryAttr decorations) {
  if (row.kind == OpKind::GenericCastToPtrExplicit) {
    auto pointer = dyn_cast_or_null<spirv::PointerType>(type);
    if (!pointer || words.consume_back() !=
                        static_cast<uint32_t>(pointer.getStorageClass()))
      return nullptr;
  } else if (row.kind != OpKind::Regular) {
    return nullptr;
  }

  SlotReader reader(*this, row);
  reader.addToKey(&row);
  reader.addToKey(type.getImpl());
  reader.addToKey(decorations.getAsOpaquePointer());
  if (!reader.read(words, nullptr))
    return nullptr;
  uint32_t &number = verdictNumbers.findOrAdd(reader.key);
  bool isNew = number == 0;
  if (isNew) {
    verdicts.push_back({nameOf(row)});
    number = verdicts.size();
  }
  Verdict &verdict = verdicts[number - 1];
  if (isNew)
    verdict.verifies = words.size() == reader.operands.size() ||
                       reader.read(words, &verdict.attributes);
  if (!verdict.verifies)
    return nullptr;
  Operation *op =
      create(verdict.name, ArrayRef(&type, bool(type)), reader.operands);
  for (auto [slot, attribute] : llvm::zip(row.slots, verdict.attributes))
    if (attribute)
      slot.attributeOf(op) = attribute;
  if (decorations)
    op->setDiscardableAttrs(decorations);
  // Those terminators that look at their function are the checker's business.
  bool isExit = row.opcode == Op::OpReturn || row.opcode == Op::OpReturnValue ||
                row.opcode == Op::OpUnreachable;
  if (isNew && !isExit &&
      (op->hasTrait<OpTrait::IsTerminator>() !=
           binary::isTerminator(row.opcode) ||
       !verifies(op) || !dialect::parsesBack(op) ||
       !suitsAddressing(op, source.addressingModel()))) {
    verdict.verifies = false;
    op->destroy();
    return nullptr;
  }
  return op;
}

Operation *OpFactory::buildCall(WordsRef words, Type type) {
  const Instruction *callee = source.global(words[3]);
  if (!callee || callee->opcode() != Op::OpFunction)
    return nullptr;
  auto signature = dyn_cast<FunctionType>(globals.type((*callee)[4]));
  if (!signature || signature.getResults() != ArrayRef(&type, bool(type)) ||
      signature.getNumInputs() != words.size() - 4)
    return nullptr;
  SmallVector<Value, 4> arguments;
  for (auto [id, due] : llvm::zip(words.drop_front(4), signature.getInputs())) {
    arguments.push_back(values.get(id));
    if (arguments.back().getType() != due)
      return nullptr;
  }
  Operation *op = create(callName, signature.getResults(), arguments);
  cast<spirv::FunctionCallOp>(op).getProperties().callee =
      globals.symbol(words[3]);
  return op;
}

Operation *OpFactory::buildRaw(WordsRef words, Type type) {
  OperationState state =
      globals.rawState(words, [&](Id id, OperationState &into) {
        Value value = values.find(id);
        if (value)
          into.addOperands(value);
        return bool(value);
      });
  if (type)
    state.addTypes(type);
  return Operation::create(state);
}

void OpFactory::buildAfresh(WordsRef words, Block *block) {
  Op opcode = binary::opcodeOf(words[0]);
  if (opcode == Op::OpLine || opcode == Op::OpNoLine)
    return source.readLine(words);
  if (opcode == Op::OpUndef || opcode == Op::OpNop)
    return;
  const binary::InstructionInfo &info = *binary::findInstruction(opcode);
  const OpRow *row = dialect::findRow(opcode);
  WordsRef rest = words.drop_front(1 + info.hasType + info.hasResult);
  if (binary::isExtInst(opcode)) {
    binary::ExtSet set = source.module.extSet(words[3]);
    if (set == binary::ExtSet::DebugInfo)
      return;
    row = dialect::findRow(set, words[4]);
    rest = rest.drop_front(2);
  }
  if (info.hasResult != info.hasType) {
    source.error() << "Op" << info.name << " is out of place in a function";
    return;
  }
  Id result = info.hasResult ? words[2] : 0;
  Type type = result ? globals.type(words[1]) : Type();
  bool isVoid = type && isa<NoneType>(type);
  if (isVoid)
    type = {};

  DictionaryAttr decorations;
  if (result && !source.annotationsOf(result).empty()) {
    ArrayRef<StringAttr> taken;
    if (row)
      taken = nameOf(*row).getAttributeNames();
    decorations = globals.spellDecorations(globals.decorationsOf(result), taken)
                      .getDictionary(source.context);
    if (row && !dialect::printsAttributes(nameOf(*row)))
      row = nullptr;
  }
  Operation *op = nullptr;
  if (opcode == Op::OpFunctionCall)
    op = buildCall(words, type);
  else if (row && !isVoid)
    op = buildStock(*row, type, rest, decorations);
  // Without its optional attributes, a load or store is as good as plain.
  if (op && row && !decorations &&
      (row->isPlain || opcode == Op::OpLoad || opcode == Op::OpStore) &&
      rest.size() == op->getNumOperands() &&
      rest.size() <= CachedOp::kMaxOperands)
    cacheOp(op, words);
  if (!op)
    op = buildRaw(words, type);
  if (decorations && op->getRawDictionaryAttrs() != decorations)
    for (NamedAttribute attribute : decorations)
      op->setDiscardableAttr(attribute.getName(), attribute.getValue());
  block->push_back(op);
  if (type)
    values.define(result, op->getResult(0));
}

void OpFactory::definePhi(Id id, Value value, Block *block) {
  values.define(id, value);
  if (source.annotationsOf(id).empty())
    return;
  for (const dialect::Decoration &decoration : globals.decorationsOf(id)) {
    OperationState state =
        globals.rawDecoration(builder.getUnitAttr(), decoration);
    state.addOperands(value);
    block->push_back(Operation::create(state));
  }
}

} // namespace spvflow::deserializer
