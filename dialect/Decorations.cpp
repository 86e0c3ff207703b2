//===- Decorations.cpp - Decorations to and from attributes ---------------===//

#include "dialect/Decorations.h"

#include "dialect/OpTable.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace spvflow::dialect {
namespace {
using Kind = RawOperand::Kind;

/// The attribute names of the dialect's decorations, such as "descriptor_set".
struct AttributeNames {
  AttributeNames() {
    for (uint32_t value = 0; value <= spirv::getMaxEnumValForDecoration();
         ++value)
      if (auto kind = spirv::symbolizeDecoration(value))
        names[value] = kinds
                           .try_emplace(llvm::convertToSnakeFromCamelCase(
                                            spirv::stringifyDecoration(*kind)),
                                        *kind)
                           .first->first();
  }
  llvm::StringMap<spirv::Decoration> kinds;
  DenseMap<uint32_t, StringRef> names;
};

const AttributeNames &attributeNames() {
  static const AttributeNames instance;
  return instance;
}

template <typename Enum>
RawOperand wordOf(Enum value) {
  return RawOperand::ofWord(static_cast<uint32_t>(value));
}

/// Appends the operands that `value` stands for.
bool readValue(spirv::Decoration kind, Attribute value,
               SmallVectorImpl<RawOperand> &operands) {
  auto name = dyn_cast<StringAttr>(value);
  if (!value || isa<UnitAttr, spirv::DecorationAttr>(value))
    return true;
  if (name && kind == spirv::Decoration::BuiltIn) {
    if (auto builtIn = spirv::symbolizeBuiltIn(name.getValue()))
      operands.push_back(wordOf(*builtIn));
    else if (auto word = readEnumerant("BuiltIn", name))
      operands.push_back(wordOf(*word));
    return !operands.empty();
  }
  if (auto builtIn = dyn_cast<spirv::BuiltInAttr>(value)) {
    operands.push_back(wordOf(builtIn.getValue()));
  } else if (auto rounding = dyn_cast<spirv::FPRoundingModeAttr>(value)) {
    operands.push_back(wordOf(rounding.getValue()));
  } else if (auto fastMath = dyn_cast<spirv::FPFastMathModeAttr>(value)) {
    operands.push_back(wordOf(fastMath.getValue()));
  } else if (auto linkage = dyn_cast<spirv::LinkageAttributesAttr>(value)) {
    operands.append({RawOperand::ofString(linkage.getLinkageName()),
                     wordOf(linkage.getLinkageType().getValue())});
  } else if (auto load = dyn_cast<spirv::CacheControlLoadINTELAttr>(value)) {
    operands.append(
        {wordOf(load.getCacheLevel()), wordOf(load.getLoadCacheControl())});
  } else if (auto store = dyn_cast<spirv::CacheControlStoreINTELAttr>(value)) {
    operands.append(
        {wordOf(store.getCacheLevel()), wordOf(store.getStoreCacheControl())});
  } else if (auto list = dyn_cast<ArrayAttr>(value)) {
    return llvm::all_of(list, [&](Attribute element) {
      return readValue(kind, element, operands);
    });
  } else if (std::optional<RawOperand> operand = readRawOperand(value)) {
    operands.push_back(*operand);
  } else {
    return false;
  }
  return true;
}

bool isCacheControl(spirv::Decoration kind) {
  return kind == spirv::Decoration::CacheControlLoadINTEL ||
         kind == spirv::Decoration::CacheControlStoreINTEL;
}

LogicalResult add(Operation *op, spirv::Decoration kind, Attribute value,
                  Decorations &found, uint32_t member = Decoration::kWhole) {
  // A list of cache controls is one decoration per cache level.
  ArrayRef<Attribute> values(value);
  if (auto list = dyn_cast_or_null<ArrayAttr>(value);
      list && isCacheControl(kind))
    values = list.getValue();
  for (Attribute each : values) {
    found.push_back({static_cast<spv::Decoration>(kind), {}, member});
    if (each && !readValue(kind, each, found.back().operands))
      return emitError(op->getLoc()) << each << " is not a value of decoration "
                                     << spirv::stringifyDecoration(kind);
  }
  return success();
}

LogicalResult addList(Operation *op, Attribute list, Decorations &found) {
  auto malformed = [&] {
    return emitError(op->getLoc())
           << "'" << raw::kDecorations << "' must be a list of lists, each "
           << "opening with a decoration's name or number, not " << list;
  };
  if (!isa<ArrayAttr>(list))
    return malformed();
  for (Attribute element : cast<ArrayAttr>(list)) {
    auto parts = dyn_cast<ArrayAttr>(element);
    std::optional<uint32_t> kind = parts && !parts.empty()
                                       ? readEnumerant("Decoration", parts[0])
                                       : std::nullopt;
    if (!kind)
      return malformed();
    found.push_back({static_cast<spv::Decoration>(*kind), {}});
    if (failed(readRawOperands(op, parts, found.back().operands)))
      return failure();
    found.back().operands.erase(found.back().operands.begin());
  }
  return success();
}

/// Whether an attribute without a dialect prefix says something else than a
/// decoration.
bool isStructural(Operation *op, StringRef name) {
  return name == SymbolTable::getVisibilityAttrName() ||
         (isRawOp(op) && llvm::is_contained<StringRef>(
                             {SymbolTable::getSymbolAttrName(), raw::kOperands,
                              raw::kType, raw::kPlaceholder},
                             name));
}

/// The decorations that two ops declare as attributes of their own.
LogicalResult addInherent(Operation *op, Decorations &found) {
  SmallVector<std::pair<spirv::Decoration, Attribute>, 5> own;
  using Stock = spirv::Decoration;
  if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op))
    own = {{Stock::DescriptorSet, variable.getDescriptorSetAttr()},
           {Stock::Binding, variable.getBindingAttr()},
           {Stock::Location, variable.getLocationAttr()},
           {Stock::BuiltIn, variable.getBuiltInAttr()},
           {Stock::LinkageAttributes, variable.getLinkageAttributesAttr()}};
  else if (auto function = dyn_cast<spirv::FuncOp>(op))
    own = {{Stock::LinkageAttributes, function.getLinkageAttributesAttr()}};
  for (auto [kind, value] : own)
    if (value && failed(add(op, kind, value, found)))
      return failure();
  return success();
}

template <typename Attr, typename Enum>
Attribute enumAttribute(MLIRContext *context, std::optional<Enum> value) {
  return value ? Attr::get(context, *value) : Attribute();
}

template <typename Attr, typename Enum>
Attribute cacheControl(MLIRContext *context, uint32_t level,
                       std::optional<Enum> control) {
  return control ? ArrayAttr::get(context, Attr::get(context, level, *control))
                 : Attribute();
}

Attribute stockValue(MLIRContext *context, spirv::Decoration kind,
                     ArrayRef<RawOperand> operands) {
  Builder builder(context);
  if (operands.empty())
    return builder.getUnitAttr();
  uint32_t last = operands.back().word;
  if (operands.size() > 2 || any_of(operands, std::mem_fn(&RawOperand::isId)))
    return {};
  if (operands.size() == 2) {
    auto linkage = spirv::symbolizeLinkageType(last);
    if (kind == spirv::Decoration::LinkageAttributes && linkage)
      return spirv::LinkageAttributesAttr::get(
          context, builder.getStringAttr(operands[0].text),
          spirv::LinkageTypeAttr::get(context, *linkage));
    if (kind == spirv::Decoration::CacheControlLoadINTEL)
      return cacheControl<spirv::CacheControlLoadINTELAttr>(
          context, operands[0].word, spirv::symbolizeLoadCacheControl(last));
    if (kind == spirv::Decoration::CacheControlStoreINTEL)
      return cacheControl<spirv::CacheControlStoreINTELAttr>(
          context, operands[0].word, spirv::symbolizeStoreCacheControl(last));
    return {};
  }
  switch (kind) {
  case spirv::Decoration::BuiltIn:
    if (auto builtIn = spirv::symbolizeBuiltIn(last))
      return builder.getStringAttr(spirv::stringifyBuiltIn(*builtIn));
    return dyn_cast<StringAttr>(spellEnumerant(context, "BuiltIn", last));
  case spirv::Decoration::FPRoundingMode:
    return enumAttribute<spirv::FPRoundingModeAttr>(
        context, spirv::symbolizeFPRoundingMode(last));
  case spirv::Decoration::FPFastMathMode:
    return enumAttribute<spirv::FPFastMathModeAttr>(
        context, spirv::symbolizeFPFastMathMode(last));
  default:
    if (operands[0].kind == Kind::String)
      return builder.getStringAttr(operands[0].text);
    return builder.getI32IntegerAttr(static_cast<int32_t>(last));
  }
}
} // namespace

std::optional<spirv::Decoration> decorationNamed(StringRef name) {
  auto found = attributeNames().kinds.find(name);
  if (found != attributeNames().kinds.end())
    return found->second;
  // MLIR's lowering of gpu.printf writes `Constant`.
  return spirv::symbolizeDecoration(
      llvm::convertToCamelFromSnakeCase(name, /*capitalizeFirst=*/true));
}

LogicalResult readDecorations(Operation *op, Decorations &found) {
  if (failed(addInherent(op, found)))
    return failure();
  for (NamedAttribute attribute : op->getRawDictionaryAttrs()) {
    StringRef name = attribute.getName();
    if (name == raw::kDecorations &&
        failed(addList(op, attribute.getValue(), found)))
      return failure();
    if (name.contains('.') || isStructural(op, name))
      continue;
    std::optional<spirv::Decoration> kind = decorationNamed(name);
    // Lowerings leave attributes of the source function behind.
    if (!kind && isa<FunctionOpInterface>(op))
      continue;
    if (!kind)
      return emitError(op->getLoc())
             << "attribute '" << name << "' of '" << op->getName()
             << "' names no SPIR-V decoration; give it a dialect prefix, as in "
             << "'my." << name << "', if the binary is not to carry it";
    if (failed(add(op, *kind, attribute.getValue(), found)))
      return failure();
  }
  return success();
}

LogicalResult readParameterDecorations(FunctionOpInterface op, unsigned index,
                                       Decorations &found) {
  DictionaryAttr attributes = op.getArgAttrDict(index);
  if (!attributes)
    return success();
  auto own =
      attributes.getAs<spirv::DecorationAttr>(spirv::DecorationAttr::name);
  if (own && !attributes.contains(raw::kNoAliasing))
    found.push_back({static_cast<spv::Decoration>(own.getValue()), {}});
  Attribute list = attributes.get(raw::kDecorations);
  return list ? addList(op, list, found) : success();
}

LogicalResult readStructDecorations(Operation *op, spirv::StructType type,
                                    Decorations &found) {
  if (type.hasOffset())
    for (uint32_t member = 0; member < type.getNumElements(); ++member)
      found.push_back({spv::Decoration::Offset,
                       {wordOf(type.getMemberOffset(member))},
                       member});
  SmallVector<spirv::StructType::MemberDecorationInfo> members;
  type.getMemberDecorations(members);
  for (const auto &info : members)
    if (failed(add(op, info.decoration, info.decorationValue, found,
                   info.memberIndex)))
      return failure();
  SmallVector<spirv::StructType::StructDecorationInfo> whole;
  type.getStructDecorations(whole);
  for (const auto &info : whole)
    if (failed(add(op, info.decoration, info.decorationValue, found)))
      return failure();
  return success();
}

std::optional<NamedAttribute>
spellStockDecoration(MLIRContext *context, const Decoration &decoration) {
  auto kind =
      spirv::symbolizeDecoration(static_cast<uint32_t>(decoration.kind));
  Attribute value =
      kind ? stockValue(context, *kind, decoration.operands) : nullptr;
  if (!value)
    return std::nullopt;
  return NamedAttribute(
      attributeNames().names.lookup(static_cast<uint32_t>(*kind)), value);
}

Attribute spellRawDecoration(MLIRContext *context,
                             const Decoration &decoration) {
  auto kind = static_cast<uint32_t>(decoration.kind);
  const binary::Enumerant *layout =
      binary::findEnumKind("Decoration")->find(kind);
  SmallVector<Attribute> parts{spellEnumerant(context, "Decoration", kind)};
  for (auto [index, operand] : llvm::enumerate(decoration.operands)) {
    auto operandClass = layout && index < layout->parameters.size()
                            ? layout->parameters[index].operandClass
                            : binary::OperandClass::Literal;
    bool isMask = operandClass == binary::OperandClass::BitEnum;
    if (isMask || operandClass == binary::OperandClass::ValueEnum)
      parts.push_back(spellEnumOperand(
          context, layout->parameters[index].enumKind(), isMask, operand.word));
    else
      parts.push_back(spellRawOperand(context, operand));
  }
  return ArrayAttr::get(context, parts);
}

} // namespace spvflow::dialect
