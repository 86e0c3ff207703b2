//===- Raw.cpp - Reads and spells raw operands ----------------------------===//

#include "dialect/Raw.h"

#include "dialect/OpTable.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVTypes.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace spvflow::dialect {
namespace {
using Kind = RawOperand::Kind;
constexpr StringLiteral kConstantKey = "constant";
constexpr StringLiteral kImportKey = "import";
constexpr StringLiteral kOpcodeKey = "opcode";
constexpr StringLiteral kStringKey = "string";

std::optional<uint32_t> readWord(IntegerAttr number) {
  const APInt &value = number.getValue();
  if (!value.isIntN(32) && !value.isSignedIntN(32))
    return std::nullopt;
  return value.zextOrTrunc(32).getZExtValue();
}

std::optional<RawOperand> readConstant(DictionaryAttr dictionary) {
  RawOperand operand{Kind::Constant};
  operand.value = dictionary.get(kConstantKey);
  if (auto type = dictionary.getAs<TypeAttr>(raw::kType))
    operand.type = type.getValue();
  else if (auto typed = dyn_cast<TypedAttr>(operand.value))
    operand.type = typed.getType();
  return operand.type ? std::optional(operand) : std::nullopt;
}

std::optional<RawOperand> readDictionary(DictionaryAttr dictionary) {
  if (dictionary.contains(kConstantKey))
    return readConstant(dictionary);
  if (dictionary.size() != 1)
    return std::nullopt;
  StringRef key = dictionary.begin()->getName();
  auto text = dyn_cast<StringAttr>(dictionary.begin()->getValue());
  if (!text)
    return std::nullopt;
  if (key == kImportKey || key == kStringKey)
    return RawOperand{key == kImportKey ? Kind::Import : Kind::DebugString, 0,
                      text};
  if (key == kOpcodeKey) {
    const binary::InstructionInfo *info =
        binary::findInstruction(text.getValue());
    return info ? std::optional(RawOperand::ofWord(info->opcode))
                : std::nullopt;
  }
  const binary::EnumKind *kind = binary::findEnumKind(key);
  uint32_t word = 0;
  for (StringRef name : llvm::split(text.getValue(), '|')) {
    const binary::Enumerant *enumerant = kind ? kind->find(name) : nullptr;
    if (!enumerant)
      return std::nullopt;
    word |= enumerant->value;
  }
  return RawOperand::ofWord(word);
}

Attribute keyed(MLIRContext *context, StringRef key, StringRef text) {
  return DictionaryAttr::get(
      context, NamedAttribute(key, StringAttr::get(context, text)));
}
} // namespace

std::optional<RawOperand> readRawOperand(Attribute spelling) {
  if (isa<UnitAttr>(spelling))
    return RawOperand{Kind::Value};
  if (auto number = dyn_cast<IntegerAttr>(spelling)) {
    std::optional<uint32_t> word = readWord(number);
    return word ? std::optional(RawOperand::ofWord(*word)) : std::nullopt;
  }
  if (auto text = dyn_cast<StringAttr>(spelling))
    return RawOperand::ofString(text);
  if (auto symbol = dyn_cast<FlatSymbolRefAttr>(spelling))
    return RawOperand{Kind::Symbol, 0, symbol.getValue()};
  if (auto type = dyn_cast<TypeAttr>(spelling))
    return RawOperand{Kind::Type, 0, {}, {}, type.getValue()};
  if (auto dictionary = dyn_cast<DictionaryAttr>(spelling))
    return readDictionary(dictionary);
  return std::nullopt;
}

LogicalResult readRawOperands(Operation *op, Attribute list,
                              SmallVectorImpl<RawOperand> &operands) {
  auto elements = dyn_cast<ArrayAttr>(list);
  if (!elements)
    return emitError(op->getLoc())
           << "expected a list of operands, not " << list;
  for (Attribute element : elements) {
    std::optional<RawOperand> operand = readRawOperand(element);
    if (!operand)
      return emitError(op->getLoc()) << element << " is not a raw operand";
    operands.push_back(*operand);
  }
  return success();
}

Attribute spellRawOperand(MLIRContext *context, const RawOperand &operand) {
  Builder builder(context);
  switch (operand.kind) {
  case Kind::Value:
    return builder.getUnitAttr();
  case Kind::Word:
    return builder.getI64IntegerAttr(operand.word);
  case Kind::String:
    return builder.getStringAttr(operand.text);
  case Kind::Symbol:
    return FlatSymbolRefAttr::get(context, operand.text);
  case Kind::Type:
    return TypeAttr::get(operand.type);
  case Kind::Import:
    return keyed(context, kImportKey, operand.text);
  case Kind::DebugString:
    return keyed(context, kStringKey, operand.text);
  case Kind::Constant:
    break;
  }
  NamedAttrList entries;
  entries.append(kConstantKey, operand.value);
  auto typed = dyn_cast<TypedAttr>(operand.value);
  if (!typed || typed.getType() != operand.type)
    entries.append(raw::kType, TypeAttr::get(operand.type));
  return entries.getDictionary(context);
}

Attribute spellEnumOperand(MLIRContext *context, const binary::EnumKind &kind,
                           bool isMask, uint32_t word) {
  SmallVector<StringRef> names;
  uint32_t rest = word;
  do {
    uint32_t part = isMask ? rest & -rest : rest;
    const binary::Enumerant *enumerant = kind.find(part);
    if (!enumerant)
      return spellRawOperand(context, RawOperand::ofWord(word));
    names.push_back(enumerant->name);
    rest -= part;
  } while (rest);
  return keyed(context, kind.name, llvm::join(names, "|"));
}

Attribute spellOpcodeOperand(MLIRContext *context,
                             const binary::InstructionInfo &info) {
  return keyed(context, kOpcodeKey, info.name);
}

std::optional<uint32_t> readEnumerant(StringRef kind, Attribute spelling) {
  if (auto number = dyn_cast<IntegerAttr>(spelling))
    return readWord(number);
  if (auto name = dyn_cast<StringAttr>(spelling))
    if (const auto *enumerant =
            binary::findEnumKind(kind)->find(name.getValue()))
      return enumerant->value;
  return std::nullopt;
}

Attribute spellEnumerant(MLIRContext *context, StringRef kind, uint32_t value) {
  const binary::Enumerant *enumerant = binary::findEnumKind(kind)->find(value);
  return spellRawOperand(context, enumerant
                                      ? RawOperand::ofString(enumerant->name)
                                      : RawOperand::ofWord(value));
}

FailureOr<RawInstruction> readRawInstruction(Operation *op) {
  StringRef name = op->getName().getStringRef().drop_front(raw::kPrefix.size());
  RawInstruction result{binary::findInstruction(name), {}};
  if (name.starts_with("GL.") || name.starts_with("CL.")) {
    auto set = name[0] == 'G' ? binary::ExtSet::GLSL : binary::ExtSet::OpenCL;
    if (const auto *info =
            binary::findExtInstruction(set, name.drop_front(3))) {
      result.info = binary::findInstruction(spv::Op::OpExtInst);
      result.operands = {{Kind::Import, 0, importName(set)},
                         RawOperand::ofWord(info->opcode)};
    }
  }
  if (!result.info)
    return emitError(op->getLoc()) << "'" << op->getName()
                                   << "' names no instruction of the SPIR-V "
                                      "grammar that this build uses";

  if (Attribute list = op->getDiscardableAttr(raw::kOperands)) {
    if (failed(readRawOperands(op, list, result.operands)))
      return failure();
  } else {
    result.operands.append(op->getNumOperands(), RawOperand{Kind::Value});
  }
  size_t values = count_if(result.operands, [](const RawOperand &operand) {
    return operand.kind == Kind::Value;
  });
  if (values != op->getNumOperands())
    return emitError(op->getLoc())
           << "'" << op->getName() << "' has " << op->getNumOperands()
           << " operands, but its 'operands' list has " << values << " 'unit'";
  if (op->getNumRegions() || op->getNumSuccessors())
    return emitError(op->getLoc()) << "a raw op has no regions or successors";
  return result;
}

bool isNeverRaw(spv::Op opcode) {
  using spv::Op;
  switch (opcode) {
  case Op::OpCapability:
  case Op::OpExtension:
  case Op::OpExtInstImport:
  case Op::OpMemoryModel:
  case Op::OpString:
  case Op::OpLine:
  case Op::OpNoLine:
  case Op::OpFunction:
  case Op::OpFunctionParameter:
  case Op::OpFunctionEnd:
  case Op::OpLabel:
  case Op::OpPhi:
  case Op::OpSelectionMerge:
  case Op::OpLoopMerge:
  case Op::OpBranch:
  case Op::OpBranchConditional:
  case Op::OpSwitch:
    return true;
  default:
    return false;
  }
}

bool endsBlock(Operation *op) {
  if (const OpRow *row = findRow(op))
    return binary::isTerminator(row->opcode);
  StringRef name = op->getName().getStringRef();
  const binary::InstructionInfo *info = name.consume_front(raw::kPrefix)
                                            ? binary::findInstruction(name)
                                            : nullptr;
  return info && binary::isTerminator(static_cast<spv::Op>(info->opcode));
}

bool isPlaceholder(Type type) {
  auto structType = dyn_cast<spirv::StructType>(type);
  return structType &&
         structType.getIdentifier().starts_with(raw::kPlaceholderPrefix);
}

} // namespace spvflow::dialect
