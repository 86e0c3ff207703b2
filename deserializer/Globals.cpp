//===- Globals.cpp - Raw operands and decorations -------------------------===//

#include "deserializer/Globals.h"
#include "binary/LongComposites.h"
#include "binary/TypeDepth.h"
#include "dialect/Names.h"

using namespace mlir;
using spvflow::binary::OperandClass;
using spvflow::dialect::RawOperand;

namespace spvflow::deserializer {
namespace raw = dialect::raw;

Globals::Globals(Source &source, spirv::ModuleOp module)
    : source(source), module(module), builder(source.context),
      types(source.idLimit()), symbols(source.nameCount()),
      symbolNames(source.nameCount()) {}

bool Globals::isTooDeep() {
  if (depth > binary::kMaxTypeDepth)
    source.error()
        << "a type or constant here contains itself, or nests more than "
        << binary::kMaxTypeDepth << " deep"
        << dialect::BrokenRule{binary::kLimitRule};
  return source.failed();
}

void Globals::addGlobal(Operation *op) {
  Block *body = module.getBody();
  body->getOperations().insert(
      firstAppended ? firstAppended->getIterator() : body->end(), op);
}

void Globals::append(Operation *op) {
  module.getBody()->push_back(op);
  if (!firstAppended)
    firstAppended = op;
}

void Globals::noteNamedLocation() {
  if (!std::exchange(hasNamedLocation, true) && !source.options.stockOnly)
    module->setAttr(raw::kNamedLocations, builder.getUnitAttr());
}

RawOperand Globals::idOperand(Id id) {
  using Kind = RawOperand::Kind;
  const Instruction *inst = source.global(id);
  if (!inst || inst->opcode() == Op::OpDecorationGroup) {
    source.error() << "%" << id << " cannot be an operand here";
    return RawOperand::ofWord(id);
  }
  if (inst->opcode() == Op::OpExtInstImport || inst->opcode() == Op::OpString)
    return {inst->opcode() == Op::OpString ? Kind::DebugString : Kind::Import,
            0, inst->stringAt(2)};
  if (isType(*inst))
    return {Kind::Type, 0, {}, {}, type(id)};
  Attribute value = constant(id).attribute;
  if (auto reference = dyn_cast<FlatSymbolRefAttr>(value))
    return {Kind::Symbol, 0, reference.getValue()};
  return {Kind::Constant, 0, {}, value, type(inst->type)};
}

ArrayAttr Globals::spellOperands(WordsRef words, size_t first,
                                 function_ref<bool(Id)> isValue) {
  MLIRContext *context = source.context;
  SmallVector<binary::Operand, 8> operands;
  if (const char *problem = source.module.decode(words, operands))
    source.error() << binary::opcodeName(binary::opcodeOf(words[0]))
                   << " is malformed: " << problem;
  SmallVector<Attribute> list;
  auto add = [&](const RawOperand &operand) {
    source.checkEncoding(operand.text);
    list.push_back(dialect::spellRawOperand(context, operand));
  };
  for (const binary::Operand &operand : operands) {
    if (operand.offset < first || source.failed())
      continue;
    WordsRef own = words.slice(operand.offset, operand.wordCount);
    switch (operand.operandClass) {
    case OperandClass::Id:
      add(isValue && isValue(own[0]) ? RawOperand{RawOperand::Kind::Value}
                                     : idOperand(own[0]));
      break;
    case OperandClass::String:
      add(RawOperand::ofString(*binary::readString(own)));
      break;
    case OperandClass::ValueEnum:
    case OperandClass::BitEnum:
      // Words after an unknown enumerant may be ids, which would be renumbered.
      if (binary::opcodeOf(words[0]) == Op::OpExecutionModeId &&
          !operand.enumKind().find(own[0]))
        source.error() << operand.enumKind().name << " " << own[0]
                       << " is not in the SPIR-V grammar that this build uses";
      list.push_back(dialect::spellEnumOperand(
          context, operand.enumKind(),
          operand.operandClass == OperandClass::BitEnum, own[0]));
      break;
    case OperandClass::SpecOpcode:
      list.push_back(dialect::spellOpcodeOperand(
          context, *binary::findInstruction(static_cast<Op>(own[0]))));
      break;
    default:
      for (uint32_t word : own)
        add(RawOperand::ofWord(word));
    }
  }
  return builder.getArrayAttr(list);
}

OperationState
Globals::rawState(WordsRef words,
                  function_ref<bool(Id, OperationState &)> isValue) {
  Op opcode = binary::opcodeOf(words[0]);
  const binary::InstructionInfo *info = binary::findInstruction(opcode);
  size_t first = 1 + info->hasType + info->hasResult;
  std::string name = info->name.str();
  if (opcode == Op::OpExtInst) {
    binary::ExtSet set = source.module.extSet(words[3]);
    if (const auto *extended = binary::findExtInstruction(set, words[4])) {
      name =
          (set == binary::ExtSet::GLSL ? "GL." : "CL.") + extended->name.str();
      first += 2;
    }
  }
  source.needRaw(first > 3 ? name : "this Op" + name);
  if (dialect::isNeverRaw(opcode))
    source.error() << "Op" << name << " is out of place";
  OperationState state(source.location(), raw::kPrefix.str() + name);
  ArrayAttr list = spellOperands(
      words, first, [&](Id id) { return isValue && isValue(id, state); });
  if (list.size() != state.operands.size())
    state.addAttribute(raw::kOperands, list);
  return state;
}

/// One raw op stands for a long composite together with its continuations.
void Globals::appendContinuations(const Instruction &inst,
                                  OperationState &state) {
  if (continuationsOf(source.module, inst).empty())
    return;
  SmallVector<Attribute> list;
  for (Id id : constituentsOf(source.module, inst))
    list.push_back(dialect::spellRawOperand(source.context, idOperand(id)));
  state.attributes.set(raw::kOperands, builder.getArrayAttr(list));
}

dialect::Decorations Globals::decorationsOf(Id id) {
  dialect::Decorations decorations;
  ArrayRef<Annotation> annotations = source.annotationsOf(id);
  llvm::SmallDenseSet<std::pair<uint64_t, WordsRef>> seen;
  SmallVector<binary::Operand, 8> operands;
  for (const Annotation &annotation : annotations) {
    if (annotations.size() > 1 &&
        !seen.insert({annotation.member, annotation.words}).second)
      continue;
    dialect::Decoration decoration{annotation.kind(), {}, annotation.member};
    WordsRef words = annotation.inst->words();
    Op opcode = annotation.inst->opcode();
    (void)source.module.decode(words, operands); // The checker has decoded it.
    bool isKnown = operands.size() > 1 &&
                   operands[1].operandClass == OperandClass::ValueEnum &&
                   operands[1].enumKind().find(annotation.words[0]);
    for (const binary::Operand &operand : operands) {
      WordsRef own = words.drop_front(operand.offset);
      if (own.data() <= annotation.words.data())
        continue;
      // Where the grammar lacks the decoration, the opcode tells what follows.
      if (operand.operandClass == OperandClass::Id ||
          (!isKnown && opcode == Op::OpDecorateId))
        decoration.operands.push_back(idOperand(own[0]));
      else if (operand.operandClass == OperandClass::String)
        decoration.operands.push_back(
            RawOperand::ofString(*binary::readString(own)));
      else
        decoration.operands.push_back(RawOperand::ofWord(own[0]));
    }
    for (const RawOperand &operand : decoration.operands)
      source.checkEncoding(operand.text);
    decorations.push_back(std::move(decoration));
  }
  return decorations;
}

NamedAttrList
Globals::spellDecorations(ArrayRef<dialect::Decoration> decorations,
                          ArrayRef<StringAttr> taken) {
  llvm::SmallDenseMap<uint64_t, unsigned> counts;
  for (const dialect::Decoration &decoration : decorations)
    ++counts[static_cast<uint32_t>(decoration.kind)];
  NamedAttrList attributes;
  SmallVector<Attribute> others;
  for (const dialect::Decoration &decoration : decorations) {
    std::optional<NamedAttribute> stock =
        dialect::spellStockDecoration(source.context, decoration);
    if (auto list = stock ? dyn_cast<ArrayAttr>(stock->getValue()) : nullptr) {
      // The cache controls of all levels share one list.
      SmallVector<Attribute> all;
      if (auto earlier =
              cast_or_null<ArrayAttr>(attributes.get(stock->getName())))
        llvm::append_range(all, earlier);
      all.push_back(list[0]);
      attributes.set(stock->getName(), builder.getArrayAttr(all));
    } else if (stock && counts[static_cast<uint32_t>(decoration.kind)] == 1 &&
               !llvm::is_contained(taken, stock->getName())) {
      attributes.append(*stock);
    } else {
      others.push_back(dialect::spellRawDecoration(source.context, decoration));
    }
  }
  if (!others.empty()) {
    source.needRaw("decoration " + llvm::to_string(others.front()));
    attributes.append(raw::kDecorations, builder.getArrayAttr(others));
  }
  return attributes;
}

OperationState Globals::rawDecoration(Attribute target,
                                      const dialect::Decoration &decoration) {
  auto parts =
      cast<ArrayAttr>(dialect::spellRawDecoration(source.context, decoration));
  source.needRaw("decoration " + llvm::to_string(parts) +
                 " on a type or a phi");
  bool isMember = decoration.member != dialect::Decoration::kWhole;
  bool hasIds = any_of(decoration.operands, std::mem_fn(&RawOperand::isId));
  SmallVector<Attribute> operands{target};
  if (isMember)
    operands.push_back(builder.getI64IntegerAttr(decoration.member));
  operands.push_back(dialect::spellEnumOperand(
      source.context, *binary::findEnumKind("Decoration"), false,
      static_cast<uint32_t>(decoration.kind)));
  llvm::append_range(operands, parts.getValue().drop_front());
  OperationState state(source.location(),
                       raw::kPrefix.str() + (isMember ? "MemberDecorate"
                                             : hasIds ? "DecorateId"
                                                      : "Decorate"));
  state.addAttribute(raw::kOperands, builder.getArrayAttr(operands));
  return state;
}

} // namespace spvflow::deserializer
