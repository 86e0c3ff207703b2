//===- DebugInfo.cpp - Collects debug instructions ------------------------===//

#include "deserializer/DebugInfo.h"

using namespace mlir;
using spvflow::binary::DebugLayout;
using spvflow::binary::DebugOp;
using spvflow::dialect::DebugPosition;
using spvflow::dialect::RawOperand;

namespace spvflow::deserializer {

static bool standsInFunction(const Instruction &inst) {
  return binary::standsInFunction(static_cast<DebugOp>(inst[4]));
}

DebugCollector::DebugCollector(Globals &globals)
    : globals(globals), source(globals.source), builder(source.context),
      positions(source.module.idLimit()) {
  for (const Instruction &inst : source.module.instructions())
    if (binary::describesSource(inst.opcode()) ||
        (DebugLayout::of(source.module, inst) && !standsInFunction(inst)))
      add(inst, builder.getUnknownLoc());
}

void DebugCollector::add(const Instruction &inst, Location line) {
  items.push_back({&inst, addOp(inst.result), line});
}

void DebugCollector::addLabel() {
  items.push_back({nullptr, ++last, builder.getUnknownLoc()});
}

void DebugCollector::addInstruction(const Instruction &inst, Location line) {
  if (standsInFunction(inst) && DebugLayout::of(source.module, inst))
    add(inst, line);
}

DebugPosition DebugCollector::addOp(Id result) {
  ++last;
  if (result && result < positions.size())
    positions[result] = last;
  return last;
}

void DebugCollector::addAlias(Id phi, Id value) {
  Id original = aliases.lookup_or(value, value);
  aliases[phi] = original;
}

/// What the module lacks is a reference to a position at which nothing stands.
Attribute DebugCollector::spellId(Id id) {
  const Instruction *inst = source.module.definition(id);
  if (inst && aliases.contains(id))
    id = aliases.lookup(id);
  if (id < positions.size() && positions[id])
    return dialect::spellReference(source.context, positions[id]);
  inst = source.global(id);
  bool isSpelled =
      inst && inst->opcode() != Op::OpDecorationGroup &&
      (isType(*inst) || globals.findSymbol(id) ||
       llvm::is_contained({Op::OpString, Op::OpConstant, Op::OpConstantTrue,
                           Op::OpConstantFalse, Op::OpConstantNull,
                           Op::OpConstantComposite, Op::OpUndef},
                          inst->opcode()));
  return isSpelled
             ? dialect::spellRawOperand(source.context, globals.idOperand(id))
             : dialect::spellReference(source.context, last + 1);
}

ArrayAttr DebugCollector::spellExtended(const Instruction &inst) {
  DebugLayout layout = *DebugLayout::of(source.module, inst);
  SmallVector<Attribute> operands;
  for (uint32_t word : inst.from(binary::kFirstExtOperand))
    operands.push_back(layout.isId(operands.size())
                           ? spellId(word)
                           : builder.getI64IntegerAttr(word));
  return builder.getArrayAttr(operands);
}

/// The text of a source file is kept whatever its encoding.
ArrayAttr DebugCollector::spellSource(const Instruction &inst) {
  constexpr size_t kFileWord = 3, kTextWord = 4;
  if (inst.opcode() != Op::OpSource)
    return builder.getStrArrayAttr(inst.stringAt(1));
  SmallVector<Attribute> operands{
      dialect::spellEnumOperand(source.context,
                                *binary::findEnumKind("SourceLanguage"),
                                /*isMask=*/false, inst[1]),
      builder.getI64IntegerAttr(inst[2])};
  if (const Instruction *file = source.module.definition(inst[kFileWord]);
      file && file->opcode() == Op::OpString) {
    operands.push_back(dialect::spellRawOperand(
        source.context, {RawOperand::Kind::DebugString, 0, file->stringAt(2)}));
    if (inst.size() > kTextWord)
      operands.push_back(builder.getStringAttr(inst.stringAt(kTextWord)));
  }
  return builder.getArrayAttr(operands);
}

void DebugCollector::finish(spirv::ModuleOp module) {
  std::vector<dialect::DebugEntry> entries;
  for (auto [inst, position, line] : items) {
    dialect::DebugEntry &entry = entries.emplace_back(dialect::DebugEntry{
        position, inst ? inst->opcode() : Op::OpLabel, line});
    if (!inst)
      continue;
    source.current = source.module.offsetOf(*inst);
    if (binary::describesSource(entry.opcode)) {
      entry.operands = spellSource(*inst).getValue();
      continue;
    }
    entry.operands = spellExtended(*inst).getValue();
    entry.set = builder.getStringAttr(binary::debugSetOf(source.module, *inst));
    entry.op = static_cast<DebugOp>((*inst)[4]);
  }
  if (!entries.empty())
    dialect::attachDebugInfo(module, entries);
}

} // namespace spvflow::deserializer
