//===- ReadMlirBody.cpp - What the ops in a function mean -----------------===//
//
// A region op runs its region in place: the entry block goes on from the ops
// before it, and the ops after it go on from spirv.mlir.merge.
//
//===----------------------------------------------------------------------===//

#include "dialect/NarrowSwitch.h"
#include "dialect/OpTable.h"
#include "validate/prover/ReadMlir.h"

using namespace mlir;
using spvflow::dialect::OpKind;
using spvflow::dialect::SlotKind;
namespace raw = spvflow::dialect::raw;

namespace spvflow::validate::prover {
namespace {
class BodyReader {
public:
  explicit BodyReader(MlirGlobals &globals)
      : globals(globals), program(globals.program) {}

  void run(spirv::FuncOp function);

private:
  NodeId nodeOf(Value value) {
    NodeId node = values.lookup(value);
    return node ? node : globals.refuse("a use comes before its definition");
  }
  NodeId resultType(Operation *op) {
    return globals.type(op->getNumResults() ? op->getResult(0).getType()
                                            : NoneType::get(op->getContext()));
  }
  NodeId defineArgument(BlockArgument argument, Op opcode);

  std::optional<BlockIndex> readRegion(Region &region, BlockIndex entry);
  std::optional<BlockIndex> readBlock(mlir::Block &block, BlockIndex here);
  std::optional<BlockIndex> readRegionOp(Operation *op, BlockIndex here);
  void addLoopControl(BlockIndex header, Operands control);
  BlockIndex indexOf(mlir::Block *block) const {
    return blocks.lookup_or(block, cfg::kNoBlock);
  }
  BlockIndex leaveLoopHeader(BlockIndex here);
  void declareMarkedMerges();
  void addEdge(BlockIndex from, mlir::Block *to, ValueRange arguments,
               std::optional<uint64_t> literal = {});
  void readBranch(Operation *op, BlockIndex here);

  void readOp(Operation *op, const dialect::OpRow *row, BlockIndex here);
  void readForeignOp(Operation *op, BlockIndex here);
  NodeId readGlobalValue(Operation *op, OpKind kind);
  void readSlots(Operation *op, const dialect::OpRow &row, Operands &operands);
  void addInstruction(Operation *op, Node node, BlockIndex here);

  MlirGlobals &globals;
  ProgramModel &program;
  Body body;
  DenseMap<Value, NodeId> values;
  DenseMap<mlir::Block *, BlockIndex> blocks;
  /// Blocks that an edge leads to and that are still to be read.
  SmallVector<mlir::Block *> pending;
  /// The block that ends the entry block of each selection op.
  DenseMap<Operation *, BlockIndex> selectionHeaders;
  /// The blocks of spirv.raw.label and spirv.raw.merge ops.
  DenseMap<Attribute, BlockIndex> markedLabels;
  SmallVector<std::pair<BlockIndex, Operation *>, 0> markedMerges;
};

NodeId BodyReader::defineArgument(BlockArgument argument, Op opcode) {
  NodeId node = globals.add({opcode, globals.type(argument.getType()), true});
  globals.locations[node] = argument.getLoc();
  return values[argument] = node;
}

void BodyReader::readSlots(Operation *op, const dialect::OpRow &row,
                           Operands &operands) {
  OperandRange rest = op->getOperands();
  // A mask that is left out reads as None if anything follows it.
  size_t said = operands.size();
  for (const dialect::Slot &slot : row.slots) {
    if (slot.kind == SlotKind::Value || slot.kind == SlotKind::Values) {
      size_t count = slot.kind == SlotKind::Value ? 1 : rest.size();
      for (Value value : rest.take_front(count))
        operands.push_back(Operand::node(nodeOf(value)));
      rest = rest.drop_front(count);
      said = count ? operands.size() : said;
      continue;
    }
    Attribute value = slot.attributeOf(op);
    if (slot.kind == SlotKind::Enum)
      operands.push_back(Operand::word(value ? slot.toWord(value) : 0));
    if (!value)
      continue;
    if (slot.kind == SlotKind::EnumId)
      operands.push_back(Operand::node(globals.integer(slot.toWord(value))));
    else if (slot.kind == SlotKind::TypeId)
      operands.push_back(
          Operand::node(globals.type(cast<TypeAttr>(value).getValue())));
    else if (slot.kind == SlotKind::Word)
      operands.push_back(
          Operand::word(cast<IntegerAttr>(value).getValue().getZExtValue()));
    else if (slot.kind == SlotKind::Words)
      for (auto word : cast<ArrayAttr>(value).getAsRange<IntegerAttr>())
        operands.push_back(Operand::word(word.getValue().getZExtValue()));
    said = operands.size();
  }
  operands.truncate(said);
}

void BodyReader::addInstruction(Operation *op, Node node, BlockIndex here) {
  node.isLocal = true;
  NodeId id = globals.add(std::move(node));
  body.blocks[here].instructions.push_back(id);
  if (op->getNumResults())
    values[op->getResult(0)] = id;
  // What has no result cannot be decorated.
  if (program[id].type && !op->getRawDictionaryAttrs().empty())
    globals.decorate(id, op);
}

/// The module-level value that the op brings into the function.
NodeId BodyReader::readGlobalValue(Operation *op, OpKind kind) {
  switch (kind) {
  case OpKind::Constant:
    return globals.constant(cast<spirv::ConstantOp>(op).getValue(),
                            resultType(op));
  case OpKind::EXTConstantCompositeReplicate:
    return globals.replicated(
        cast<spirv::EXTConstantCompositeReplicateOp>(op).getValue(),
        resultType(op));
  case OpKind::Undef:
    return globals.add({Op::OpUndef, resultType(op)});
  case OpKind::AddressOf:
    return globals.symbol(cast<spirv::AddressOfOp>(op).getVariable());
  case OpKind::ReferenceOf:
    return globals.symbol(cast<spirv::ReferenceOfOp>(op).getSpecConst());
  case OpKind::SpecConstantOperation: {
    Operation *inner = &op->getRegion(0).front().front();
    const dialect::OpRow &row = *dialect::findRow(inner);
    Operands operands{Operand::word(row.opcode)};
    readSlots(inner, row, operands);
    NodeId node =
        globals.add({Op::OpSpecConstantOp, resultType(op), false, operands});
    globals.decorate(node, op);
    globals.decorate(node, inner);
    return node;
  }
  default:
    return globals.refuse("it does not support '" +
                          op->getName().getStringRef() + "'");
  }
}

void BodyReader::readForeignOp(Operation *op, BlockIndex here) {
  StringRef name = op->getName().getStringRef();
  Attribute value = op->getDiscardableAttr(raw::kValue);
  if (name == raw::kLabelOp) {
    markedLabels[op->getAttr(raw::kLabel)] = here;
    return;
  }
  if (name == raw::kMergeOp) {
    markedMerges.emplace_back(here, op);
    if (op->hasAttr(raw::kContinue))
      addLoopControl(here, globals.control(op->getAttr(raw::kOperands), 0));
    return;
  }
  if (op->getNumResults() == 1 && name == raw::kValueOp && value) {
    values[op->getResult(0)] = globals.constant(value, resultType(op));
    return;
  }
  if (dialect::widensSelector(op)) {
    NodeId selector = nodeOf(op->getOperand(0));
    values[op->getResult(0)] = selector;
    return;
  }
  if (op->getNumResults() == 1 && name == "ub.poison") {
    values[op->getResult(0)] = readGlobalValue(op, OpKind::Undef);
    return;
  }
  if (!globals.accept(success(dialect::isRawOp(op))))
    return;
  FailureOr<dialect::RawInstruction> given = dialect::readRawInstruction(op);
  if (!globals.accept(given) ||
      !globals.accept(failure(dialect::isNeverRaw(given->opcode()))))
    return;
  Node node{given->opcode(), given->info->hasType ? resultType(op) : 0};
  SmallVector<NodeId> operands;
  for (Value operand : op->getOperands())
    operands.push_back(nodeOf(operand));
  globals.append(node.operands, given->operands, operands);
  if (!program.tryDecoration(node.opcode, node.operands))
    addInstruction(op, std::move(node), here);
}

void BodyReader::readOp(Operation *op, const dialect::OpRow *row,
                        BlockIndex here) {
  if (!row)
    return readForeignOp(op, here);
  if (auto call = dyn_cast<spirv::FunctionCallOp>(op)) {
    Node node{Op::OpFunctionCall, resultType(op)};
    node.operands.push_back(Operand::node(globals.symbol(call.getCallee())));
    for (Value argument : call.getArguments())
      node.operands.push_back(Operand::node(nodeOf(argument)));
    return addInstruction(op, std::move(node), here);
  }
  if (row->kind != OpKind::Regular &&
      row->kind != OpKind::GenericCastToPtrExplicit) {
    if (NodeId node = readGlobalValue(op, row->kind))
      values[op->getResult(0)] = node;
    return;
  }
  Node node{row->opcode, op->getNumResults() ? resultType(op) : 0};
  if (row->opcode == Op::OpExtInst)
    node.operands = {
        Operand::node(globals.text(Op::OpExtInstImport, row->importName)),
        Operand::word(row->extNumber)};
  readSlots(op, *row, node.operands);
  if (row->kind == OpKind::GenericCastToPtrExplicit)
    node.operands.push_back(Operand::word(program[node.type][0]));
  addInstruction(op, std::move(node), here);
}

void BodyReader::addEdge(BlockIndex from, mlir::Block *to, ValueRange arguments,
                         std::optional<uint64_t> literal) {
  auto [entry, isNew] = blocks.try_emplace(to, body.blocks.size());
  if (isNew) {
    body.blocks.emplace_back();
    for (BlockArgument argument : to->getArguments())
      body.blocks.back().parameters.push_back(
          defineArgument(argument, Op::OpPhi));
    pending.push_back(to);
  }
  Edge edge{entry->second, literal};
  for (Value argument : arguments)
    edge.arguments.push_back(nodeOf(argument));
  body.blocks[from].edges.push_back(std::move(edge));
}

/// A block has one merge, so a selection in a loop's header needs a new block.
BlockIndex BodyReader::leaveLoopHeader(BlockIndex here) {
  if (body.blocks[here].role.kind != cfg::BlockRole::LoopHeader)
    return here;
  BlockIndex next = body.blocks.size();
  body.blocks.emplace_back();
  body.blocks[here].edges.push_back({next});
  body.blocks[here].branch = globals.add({Op::OpBranch, 0, true});
  return next;
}

void BodyReader::declareMarkedMerges() {
  for (auto [header, op] : markedMerges) {
    auto labelled = [&](StringRef name) {
      return markedLabels.lookup_or(op->getAttr(name), cfg::kNoBlock);
    };
    if (op->hasAttr(raw::kContinue))
      body.blocks[header].role = {cfg::BlockRole::LoopHeader, false,
                                  labelled(raw::kLabel),
                                  labelled(raw::kContinue)};
    else if (body.blocks[header].edges.size() > 1)
      body.blocks[header].role = {cfg::BlockRole::SelectionHeader, false,
                                  labelled(raw::kLabel)};
  }
}

void BodyReader::readBranch(Operation *op, BlockIndex here) {
  if (op->getBlock()->isEntryBlock() &&
      isa<spirv::SelectionOp>(op->getParentOp()))
    selectionHeaders[op->getParentOp()] = here = leaveLoopHeader(here);
  Node node{Op::OpBranch, 0, true};
  if (auto plain = dyn_cast<spirv::BranchOp>(op)) {
    addEdge(here, plain.getTarget(), plain.getTargetOperands());
  } else if (auto choice = dyn_cast<spirv::BranchConditionalOp>(op)) {
    node.opcode = Op::OpBranchConditional;
    addEdge(here, choice.getFalseBlock(), choice.getFalseTargetOperands());
    addEdge(here, choice.getTrueBlock(), choice.getTrueTargetOperands(), 1);
  } else {
    auto table = cast<spirv::SwitchOp>(op);
    node.opcode = Op::OpSwitch;
    addEdge(here, table.getDefaultTarget(), table.getDefaultOperands());
    if (DenseIntElementsAttr literals = table.getLiteralsAttr()) {
      unsigned bits = table.getSelector().getType().getWidth();
      OperandRange rest =
          op->getOperands().drop_front(1 + table.getDefaultOperands().size());
      for (auto [literal, target, count] : llvm::zip(
               literals, table.getTargets(), table.getCaseOperandSegments())) {
        addEdge(here, target, rest.take_front(count),
                literal.sextOrTrunc(bits).getLimitedValue());
        rest = rest.drop_front(count);
      }
    }
  }
  if (node.opcode != Op::OpBranch)
    node.operands = {Operand::node(nodeOf(op->getOperand(0)))};
  body.blocks[here].branch = globals.add(std::move(node));
}

void BodyReader::addLoopControl(BlockIndex header, Operands control) {
  if (control.empty() || control[0].value == 0)
    return;
  NodeId node = globals.add({Op::OpLoopMerge, 0, true, std::move(control)});
  auto &instructions = body.blocks[header].instructions;
  instructions.insert(instructions.begin(), node);
}

std::optional<BlockIndex> BodyReader::readRegionOp(Operation *op,
                                                   BlockIndex here) {
  Region &region = op->getRegion(0);
  if (region.empty()) {
    for (Value result : op->getResults())
      values[result] =
          globals.add({Op::OpUndef, globals.type(result.getType())});
    return here;
  }
  std::optional<BlockIndex> after = readRegion(region, here);
  if (auto found = selectionHeaders.find(op); found != selectionHeaders.end())
    body.blocks[found->second].role = {cfg::BlockRole::SelectionHeader, false,
                                       indexOf(&region.back())};
  auto header = blocks.find(region.front().getNextNode());
  if (auto loop = dyn_cast<spirv::LoopOp>(op); loop && header != blocks.end()) {
    globals.current = op;
    body.blocks[header->second].role = {cfg::BlockRole::LoopHeader, false,
                                        indexOf(&region.back()),
                                        indexOf(region.back().getPrevNode())};
    addLoopControl(
        header->second,
        globals.control(region.back().back().getDiscardableAttr(raw::kControl),
                        static_cast<uint32_t>(loop.getLoopControl())));
  }
  return after;
}

/// Returns the block in which it reaches spirv.mlir.merge, if it does.
std::optional<BlockIndex> BodyReader::readBlock(mlir::Block &block,
                                                BlockIndex here) {
  for (Operation &op : block) {
    globals.current = &op;
    const dialect::OpRow *row = dialect::findRow(&op);
    OpKind kind = row ? row->kind : OpKind::Regular;
    if (kind == OpKind::Merge) {
      for (auto [result, yielded] :
           llvm::zip(op.getParentOp()->getResults(), op.getOperands()))
        values[result] = nodeOf(yielded);
      return here;
    }
    if (kind == OpKind::Selection || kind == OpKind::Loop) {
      std::optional<BlockIndex> after = readRegionOp(&op, here);
      if (!after)
        break;
      here = *after;
    } else if (kind == OpKind::Branch || kind == OpKind::BranchConditional ||
               kind == OpKind::Switch) {
      readBranch(&op, here);
    } else {
      readOp(&op, row, here);
    }
  }
  return std::nullopt;
}

/// Reads the blocks that the entry reaches, each after one that leads to it, so
/// that definitions come before their uses.
std::optional<BlockIndex> BodyReader::readRegion(Region &region,
                                                 BlockIndex entry) {
  size_t outer = pending.size();
  std::optional<BlockIndex> after = readBlock(region.front(), entry);
  while (pending.size() > outer) {
    mlir::Block *block = pending.pop_back_val();
    if (block == region.front().getNextNode() &&
        isa<spirv::LoopOp>(region.getParentOp()))
      body.blocks[indexOf(block)].role.kind = cfg::BlockRole::LoopHeader;
    if (std::optional<BlockIndex> merge =
            readBlock(*block, blocks.lookup(block)))
      after = merge;
  }
  return after;
}

void BodyReader::run(spirv::FuncOp function) {
  body.function = globals.symbol(function.getSymName());
  body.begin = program.nodes.size();
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    body.parameters.push_back(
        function.isExternal()
            ? globals.add({Op::OpFunctionParameter, globals.type(type), true})
            : defineArgument(function.getArgument(index),
                             Op::OpFunctionParameter));
    dialect::Decorations decorations;
    globals.accept(
        dialect::readParameterDecorations(function, index, decorations));
    globals.decorate(body.parameters.back(), decorations);
  }
  if (!function.isExternal()) {
    body.blocks.emplace_back();
    readRegion(function.getBody(), 0);
    declareMarkedMerges();
  }
  body.end = program.nodes.size();
  program.bodies[body.function] = std::move(body);
}
} // namespace

void readMlirFunction(spirv::FuncOp function, MlirGlobals &globals) {
  BodyReader(globals).run(function);
}

} // namespace spvflow::validate::prover
