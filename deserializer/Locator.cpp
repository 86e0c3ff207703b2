//===- Locator.cpp - Names, lines and positions ---------------------------===//

#include "deserializer/Locator.h"

#include "dialect/Names.h"

using namespace mlir;
using spvflow::binary::DebugOp;

namespace spvflow::deserializer {

Locator::Locator(Globals &globals, DebugCollector *collector)
    : globals(globals), source(globals.source),
      collector(source.hasDebugSet() ? collector : nullptr),
      nameAttribute(StringAttr::get(source.context, dialect::raw::kName)) {}

/// All of an op's location but its name.
Location Locator::locate(Id result) {
  Location location =
      debugLine && !source.line ? Location(debugLine) : source.location();
  return collector ? dialect::withPosition(location, collector->addOp(result))
                   : location;
}

Location Locator::withName(Location location, Id id) {
  std::optional<StringRef> name = source.findName(id);
  if (!name)
    return location;
  return NameLoc::get(StringAttr::get(source.context, *name), location);
}

void Locator::locateParameter(spirv::FuncOp function, unsigned index, Id id) {
  debugLine = {};
  Location location = withName(locate(id), id);
  if (!function.isExternal())
    function.getArgument(index).setLoc(location);
  if (source.findName(id) && !source.options.stockOnly)
    function.setArgAttr(index, nameAttribute, dialect::nameIn(location));
}

/// Returns whether it is one.
bool Locator::readDebugInstruction(const Instruction &inst) {
  if (!source.hasDebugSet() || binary::debugSetOf(source.module, inst).empty())
    return false;
  if (collector)
    collector->addInstruction(
        inst, source.line ? source.line : UnknownLoc::get(source.context));
  auto op = static_cast<DebugOp>(inst[4]);
  if (op != DebugOp::Line && op != DebugOp::NoLine)
    return true;
  debugLine = {};
  if (auto place = binary::readSourceLine(source.module, inst);
      place && place->line) {
    auto line = FileLineColLoc::get(source.context, place->file, place->line,
                                    place->column);
    debugLine = collector ? dialect::asDebugLine(line) : Location(line);
  }
  return true;
}

void Locator::startBlock(const cfg::FlatBlock &block, size_t offset,
                         bool isNew) {
  label = 0;
  debugLine = {};
  phis.clear();
  // The OpLine of the function itself would hide each DebugLine.
  if (source.hasDebugSet())
    source.line = {};
  if (collector && isNew)
    collector->addLabel();
  if (block.isAdded)
    return;
  // The body starts after the last phi, or else after the label.
  const Instruction *inst =
      &source.module
           .instructions()[source.module.indexAt(offset + block.origin)];
  const Instruction *lastPhi = nullptr;
  for (; inst->opcode() != Op::OpLabel; --inst)
    if (!lastPhi && inst->opcode() == Op::OpPhi)
      lastPhi = inst;
  label = inst->result;
  const Instruction *end = (lastPhi ? lastPhi : inst) + 1;
  // A function's scope may stand before its first block.
  const Instruction *first = inst;
  while (!binary::isTerminator(first[-1].opcode()) &&
         first[-1].opcode() != Op::OpFunction)
    --first;
  for (const Instruction &each : ArrayRef(first, end)) {
    Op opcode = each.opcode();
    if (opcode == Op::OpPhi)
      phis[each.result] = locate(each.result);
    else if (opcode == Op::OpLine || opcode == Op::OpNoLine)
      source.readLine(each.words());
    else
      readDebugInstruction(each);
  }
}

void Locator::locatePhis(const cfg::FlatBlock &block, Block *built) {
  for (auto [phi, argument] :
       llvm::zip(block.parameters, built->getArguments())) {
    LocationAttr location = phis.lookup(phi.id);
    argument.setLoc(
        withName(location ? Location(location) : locate(phi.id), phi.id));
    if (source.findName(phi.id))
      globals.noteNamedLocation();
  }
}

void Locator::locateInstruction(WordsRef words, Block *block) {
  Op opcode = binary::opcodeOf(words[0]);
  if (llvm::is_contained({Op::OpLine, Op::OpNoLine, Op::OpUndef, Op::OpNop},
                         opcode) ||
      (binary::isExtInst(opcode) &&
       readDebugInstruction(*source.module.definition(words[2]))))
    return;
  Operation *op = &block->back();
  if (binary::isTerminator(opcode))
    return locateTerminator(op);
  Id result = op->getNumResults() ? words[2] : 0;
  op->setLoc(withName(locate(result), result));
  if (!source.findName(result))
    return;
  if (opcode != Op::OpVariable)
    globals.noteNamedLocation();
  else if (!source.options.stockOnly)
    op->setDiscardableAttr(nameAttribute, dialect::nameIn(op->getLoc()));
}

void Locator::locateTerminator(Operation *op) {
  Location location = locate(0);
  op->setLoc(withName(location, label));
  // The canonicalizer may replace a selection by ops with its location. They
  // then stand for the header's branch, which may be all that the header has.
  if (collector && op->getBlock()->isEntryBlock())
    if (auto selection =
            dyn_cast_or_null<spirv::SelectionOp>(op->getParentOp()))
      selection->setLoc(location);
  if (source.findName(label))
    globals.noteNamedLocation();
}

} // namespace spvflow::deserializer
