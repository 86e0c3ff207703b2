//===- DebugInfo.cpp - Reads and spells debug information -----------------===//

#include "dialect/DebugInfo.h"

#include "dialect/Raw.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace spvflow::dialect {
namespace {
using spv::Op;
constexpr StringLiteral kAtKey = "at";
constexpr StringLiteral kNameKey = "name";
constexpr StringLiteral kSetKey = "set";
constexpr StringLiteral kForwardKey = "forward_refs";
constexpr StringLiteral kReferenceKey = "ref";
constexpr StringLiteral kDebugLine = "DebugLine";
constexpr auto kExtInstWithForwardRefs = static_cast<Op>(4433);

Location fuse(Attribute metadata, Location inner) {
  return FusedLoc::get(inner.getContext(), {inner}, metadata);
}

/// Zero unless the attribute is a number that fits in a word.
uint32_t readNumber(Attribute attribute) {
  auto number = dyn_cast_or_null<IntegerAttr>(attribute);
  return number && number.getValue().isIntN(32)
             ? number.getValue().getZExtValue()
             : 0;
}

LocationAttr spellEntry(const DebugEntry &entry) {
  Builder builder(entry.line.getContext());
  StringRef name = entry.set
                       ? binary::debugOpName(entry.op)
                       : StringRef(binary::findInstruction(entry.opcode)->name);
  NamedAttrList fields;
  fields.append(kAtKey, builder.getI64IntegerAttr(entry.position));
  if (entry.opcode == kExtInstWithForwardRefs)
    fields.append(kForwardKey, builder.getUnitAttr());
  if (name.empty())
    fields.append(kNameKey,
                  builder.getI64IntegerAttr(llvm::to_underlying(entry.op)));
  else
    fields.append(kNameKey, builder.getStringAttr(name));
  if (!entry.operands.empty())
    fields.append(raw::kOperands, builder.getArrayAttr(entry.operands));
  if (entry.set)
    fields.append(kSetKey, entry.set);
  return fuse(fields.getDictionary(builder.getContext()), entry.line);
}

/// Sets what the entry's name and set say. Returns false if they are unknown.
bool readInstruction(DictionaryAttr fields, DebugEntry &entry) {
  auto name = fields.getAs<StringAttr>(kNameKey);
  entry.set = fields.getAs<StringAttr>(kSetKey);
  if (!entry.set) {
    const binary::InstructionInfo *info =
        name ? binary::findInstruction(name.getValue()) : nullptr;
    entry.opcode = info ? static_cast<Op>(info->opcode) : Op::OpNop;
    return entry.opcode == Op::OpLabel || binary::describesSource(entry.opcode);
  }
  if (fields.contains(kForwardKey))
    entry.opcode = kExtInstWithForwardRefs;
  std::optional<binary::DebugOp> op;
  if (name)
    op = binary::findDebugOp(name);
  else if (uint32_t number = readNumber(fields.get(kNameKey)))
    op = static_cast<binary::DebugOp>(number);
  entry.op = op.value_or(binary::DebugOp::InfoNone);
  return op && binary::classifyExtSet(entry.set) == binary::ExtSet::DebugInfo;
}

/// Says what is wrong with the entry, if anything is.
const char *readEntry(Attribute spelling, std::vector<DebugEntry> &entries) {
  auto fused = dyn_cast<FusedLocWith<DictionaryAttr>>(spelling);
  if (!fused)
    return "is not a fused location with a dictionary";
  DictionaryAttr fields = fused.getMetadata();
  DebugEntry entry{readNumber(fields.get(kAtKey)), Op::OpExtInst, fused};
  if (entry.position <= (entries.empty() ? 0 : entries.back().position))
    return "needs a position, 'at', after that of the entry before it";
  if (!readInstruction(fields, entry))
    return "names no debug instruction";
  if (Attribute list = fields.get(raw::kOperands)) {
    if (!isa<ArrayAttr>(list))
      return "has 'operands' that are not a list";
    entry.operands = cast<ArrayAttr>(list).getValue();
  }
  std::optional<binary::DebugLayout> layout;
  std::optional<RawOperand> second;
  if (entry.operands.size() > 1)
    second = readRawOperand(entry.operands[1]);
  if (entry.set)
    layout = binary::DebugLayout::of(
        entry.set, entry.op, entry.operands.size(),
        second && second->kind == RawOperand::Kind::DebugString);
  if (entry.set && !layout)
    return "names no instruction of its set";
  for (auto [index, each] : llvm::enumerate(entry.operands)) {
    std::optional<RawOperand> operand = readRawOperand(each);
    if (operand ? operand->kind == RawOperand::Kind::Value
                : !entry.set || !readReference(each))
      return "has a malformed operand";
    if (layout && (layout->isId(index)
                       ? operand && !operand->isId()
                       : !operand || operand->kind != RawOperand::Kind::Word))
      return "has a literal where an id is expected, or the reverse";
  }
  entries.push_back(entry);
  return nullptr;
}

Attribute findList(Operation *module) {
  Attribute list;
  module->getLoc()->walk([&](Location location) {
    if (auto fused = dyn_cast<FusedLocWith<DictionaryAttr>>(location))
      list = fused.getMetadata().get(raw::kDebugInfo);
    return list ? WalkResult::interrupt() : WalkResult::advance();
  });
  return list;
}
} // namespace

void attachDebugInfo(Operation *module, ArrayRef<DebugEntry> entries) {
  Builder builder(module);
  SmallVector<Attribute> list;
  for (const DebugEntry &entry : entries)
    list.push_back(spellEntry(entry));
  module->setLoc(fuse(builder.getDictionaryAttr(NamedAttribute(
                          raw::kDebugInfo, builder.getArrayAttr(list))),
                      module->getLoc()));
  module->setAttr(raw::kDebugInfo, builder.getUnitAttr());
}

bool hasDebugInfo(Operation *module) {
  return module->hasAttr(raw::kDebugInfo) && findList(module);
}

FailureOr<std::vector<DebugEntry>> readDebugInfo(Operation *module) {
  auto list = dyn_cast_or_null<ArrayAttr>(findList(module));
  if (!list)
    return emitError(module->getLoc())
           << "'" << raw::kDebugInfo << "' must be a list";
  std::vector<DebugEntry> entries;
  for (Attribute spelling : list)
    if (const char *problem = readEntry(spelling, entries))
      return emitError(module->getLoc())
             << "entry " << entries.size() + 1 << " of '" << raw::kDebugInfo
             << "' " << problem << ": " << spelling;
  return entries;
}

Attribute spellReference(MLIRContext *context, DebugPosition position) {
  Builder builder(context);
  return builder.getDictionaryAttr(
      NamedAttribute(kReferenceKey, builder.getI64IntegerAttr(position)));
}

DebugPosition readReference(Attribute operand) {
  auto dictionary = dyn_cast<DictionaryAttr>(operand);
  return dictionary ? readNumber(dictionary.get(kReferenceKey)) : 0;
}

Location withPosition(Location location, DebugPosition position) {
  return fuse(Builder(location.getContext()).getI64IntegerAttr(position),
              location);
}

DebugPosition positionIn(Location location, bool followCalls) {
  if (auto named = dyn_cast<NameLoc>(location))
    return positionIn(named.getChildLoc(), followCalls);
  if (auto call = dyn_cast<CallSiteLoc>(location))
    return followCalls ? positionIn(call.getCaller(), followCalls) : 0;
  auto fused = dyn_cast<FusedLoc>(location);
  if (!fused)
    return 0;
  DebugPosition position = readNumber(fused.getMetadata());
  for (Location part : fused.getLocations())
    if (!position)
      position = positionIn(part, followCalls);
  return position;
}

Location asDebugLine(FileLineColLoc line) {
  return fuse(StringAttr::get(line.getContext(), kDebugLine), line);
}

FileLineColLoc opLineIn(Location location) {
  auto line = dyn_cast<FileLineColLoc>(location);
  if (line)
    return line;
  location->walk([&](Location part) {
    if (auto fused = dyn_cast<FusedLocWith<StringAttr>>(part);
        fused && fused.getMetadata() == kDebugLine)
      return WalkResult::interrupt();
    line = dyn_cast<FileLineColLoc>(part);
    return line ? WalkResult::interrupt() : WalkResult::advance();
  });
  return line;
}

} // namespace spvflow::dialect
