//===- Decoder.cpp - Decodes blocks and control flow ----------------------===//
//
// An op with a region ends its block with a branch into the region. The
// region's merge or yield branches to a fresh block, passing the op's results,
// and the ops that followed go there.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Decoder.h"

using llvm::dyn_cast;
using llvm::isa;
using mlir::Operation;
namespace spirv = mlir::spirv;

namespace spvflow::interpreter {

/// Whether the op only describes the code around it.
static bool isAnnotation(Operation *op) {
  if (!dialect::isRawOp(op) || isDebugPrintf(op))
    return false;
  if (!isRaw(op, "ExtInst"))
    return llvm::is_contained<llvm::StringRef>(
        {"label", "merge", "Decorate", "DecorateId", "DecorateString", "Name",
         "Line", "NoLine", "LoopControlINTEL"},
        instructionName(op->getName()));
  Operands operands = operandsOf(op).value_or(Operands());
  return !operands.empty() &&
         llvm::is_contained(
             {binary::ExtSet::NonSemantic, binary::ExtSet::DebugInfo},
             binary::classifyExtSet(operands[0].text));
}

static bool isRegionOp(Operation &op) {
  return isa<spirv::SelectionOp, spirv::LoopOp, spirv::SpecConstantOperationOp>(
      op);
}

/// The instructions that the ops from `op` to the end of a block of the code
/// may need. Constants need none.
static size_t countOps(Operation *op) {
  size_t count = 1;
  for (; op->getNextNode() && !op->getNumRegions(); op = op->getNextNode())
    count += !isa<spirv::ConstantOp>(op);
  return count;
}

bool Decoder::run() {
  auto source = llvm::cast<spirv::FuncOp>(function.op);
  for (mlir::BlockArgument argument : source.getArguments()) {
    function.parameters.push_back(slotOf(argument));
    if (isByValue(source, argument.getArgNumber()))
      function.byValue.push_back(slotOf(argument));
  }
  reserve();
  reach(&source.front());
  while (!pendingBlocks.empty() && withinLimit())
    decodeBlock(pendingBlocks.pop_back_val());
  return withinLimit();
}

/// Makes space for all the blocks, so that none ever moves.
void Decoder::reserve() {
  size_t blockCount = 0, opCount = 0;
  llvm::SmallVector<mlir::Region *> pending = {&function.op->getRegion(0)};
  while (!pending.empty())
    for (mlir::Block &block : *pending.pop_back_val()) {
      ++blockCount;
      for (Operation &op : block) {
        ++opCount;
        if (op.getNumRegions() && isRegionOp(op)) {
          ++blockCount;
          pending.push_back(&op.getRegion(0));
        }
      }
    }
  function.blocks.reserve(blockCount);
  slots.reserve(opCount);
  if (executable.origins.size() < opCount)
    executable.origins.reserve(executable.origins.size() + opCount);
}

uint32_t Decoder::newBlock() {
  assert(function.blocks.size() < function.blocks.capacity());
  function.blocks.emplace_back();
  return function.blocks.size() - 1;
}

uint32_t Decoder::indexOf(mlir::Block *block) {
  auto [entry, isNew] = blocks.try_emplace(block);
  if (isNew)
    entry->second.index = newBlock();
  return entry->second.index;
}

uint32_t Decoder::reach(mlir::Block *block) {
  uint32_t index = indexOf(block);
  if (!std::exchange(blocks[block].isReached, true))
    pendingBlocks.push_back({index, &block->front()});
  return index;
}

/// The header of the innermost `spirv.mlir.loop` that repeats `block`.
mlir::Block *Decoder::loopAround(mlir::Block *block) {
  auto loop = dyn_cast<spirv::LoopOp>(block->getParentOp());
  if (loop && block != loop.getEntryBlock() && block != loop.getMergeBlock())
    return loop.getHeaderBlock();
  return regions.lookup(block->getParent()).outerLoop;
}

void Decoder::decodeBlock(PendingBlock pending) {
  mlir::Block *block = pending.first->getBlock();
  current = &function.blocks[pending.index];
  std::vector<Instruction> &code = current->instructions;
  code.reserve(countOps(pending.first));
  // The two kinds of declared edge put all of a loop's blocks on a cycle.
  if (mlir::Block *header = loopAround(block)) {
    bool startsIteration = pending.first == &header->front();
    current->declaredSuccessor = startsIteration
                                     ? regions.lookup(block->getParent()).exit
                                     : indexOf(header);
    if (startsIteration)
      current->declaredJoin = indexOf(
          llvm::cast<spirv::LoopOp>(block->getParentOp()).getContinueBlock());
  }

  for (Operation *op = pending.first; op && withinLimit();
       op = op->getNextNode()) {
    if (op->getNumRegions() && isRegionOp(*op)
            ? op->getRegion(0).empty() && !op->getNumResults()
            : isAnnotation(op))
      continue;
    if (!isControlFlow(*op)) {
      decodeInstruction(*op);
      continue;
    }
    Instruction &inst = append(*op);
    decodeControlFlow(*op, inst);
    checkTypes(inst);
    break;
  }
  // Blocks need no terminator after an op that MLIR does not know.
  if (code.empty() || code.back().fallsThrough())
    refuse(append(block->back()), "a block without a terminator");
  constexpr uint64_t kBlockSteps = 2;
  current->steps = kBlockSteps;
  for (const Instruction &inst : code)
    current->steps += inst.work;
}

/// Whether the op ends a block of the code.
bool Decoder::isControlFlow(Operation &op) const {
  if (op.getNumRegions())
    return isRegionOp(op) && !op.getRegion(0).empty();
  if (op.getNextNode())
    return false;
  if (isa<spirv::MergeOp, spirv::YieldOp>(op))
    return regions.contains(op.getParentRegion());
  return isa<spirv::BranchOp, spirv::BranchConditionalOp, spirv::SwitchOp,
             spirv::ReturnOp, spirv::ReturnValueOp, spirv::UnreachableOp>(op);
}

void Decoder::decodeControlFlow(Operation &op, Instruction &inst) {
  if (op.getNumRegions()) {
    enterRegion(op, inst);
  } else if (isa<spirv::MergeOp, spirv::YieldOp>(op)) {
    leaveRegion(op, inst);
  } else if (isa<spirv::BranchOp>(op)) {
    decodeBranch(op, Instruction::Branch, inst);
  } else if (isa<spirv::BranchConditionalOp>(op)) {
    decodeBranch(op, Instruction::Conditional, inst);
  } else if (auto branch = dyn_cast<spirv::SwitchOp>(op)) {
    decodeBranch(op, Instruction::Switch, inst);
    auto cases = llvm::drop_begin(current->edges);
    if (auto literals = branch.getLiterals())
      for (auto [edge, literal] :
           llvm::zip(cases, literals->getValues<llvm::APInt>()))
        edge.literal = literal.getLimitedValue();
    llvm::stable_sort(cases, [](const Edge &a, const Edge &b) {
      return a.literal < b.literal;
    });
  } else if (isa<spirv::ReturnOp, spirv::ReturnValueOp>(op)) {
    inst.kind = Instruction::Return;
    for (mlir::Value value : op.getOperands())
      inst.work += inst.operands.emplace_back(slotOf(value)).type->cells;
  } else {
    inst.kind = Instruction::Unreachable;
  }
}

void Decoder::enterRegion(Operation &op, Instruction &inst) {
  mlir::Region &region = op.getRegion(0);
  inst.kind = Instruction::Branch;
  current->afterRegion = newBlock();
  regions[&region] = {current->afterRegion, loopAround(op.getBlock())};
  current->edges.push_back({reach(&region.front())});
}

void Decoder::leaveRegion(Operation &op, Instruction &inst) {
  Operation *parent = op.getParentOp();
  uint32_t exit = regions.lookup(op.getParentRegion()).exit;
  inst.kind = Instruction::Branch;
  current->endsRegion = true;
  if (op.getNumOperands() != parent->getNumResults())
    return refuse(inst, "a merge that does not yield its region's results");
  if (!parent->getNextNode())
    return refuse(inst, "a block without a terminator");
  addEdge(inst, exit, op.getOperands(), parent->getResults());
  pendingBlocks.push_back({exit, parent->getNextNode()});
}

/// The op's own accessor for an edge's values takes linear time in a switch.
void Decoder::decodeBranch(Operation &op, Instruction::Kind kind,
                           Instruction &inst) {
  inst.kind = kind;
  mlir::OperandRange rest = op.getOperands();
  if (kind != Instruction::Branch) {
    inst.operands.push_back(slotOf(rest.front()));
    rest = rest.drop_front();
  }
  current->edges.reserve(op.getNumSuccessors());
  for (mlir::Block *target : op.getSuccessors()) {
    addEdge(inst, reach(target), rest.take_front(target->getNumArguments()),
            target->getArguments());
    rest = rest.drop_front(target->getNumArguments());
  }

  Operation *parent = op.getParentOp();
  if (!isa<spirv::SelectionOp, spirv::LoopOp>(parent))
    return;
  if (op.getBlock()->isEntryBlock()) {
    current->declaredJoin = indexOf(&op.getParentRegion()->back());
    current->headsSelection = isa<spirv::SelectionOp>(parent);
  }
  if (auto loop = dyn_cast<spirv::LoopOp>(parent))
    current->endsRegion = op.getBlock() == loop.getContinueBlock();
}

void Decoder::addEdge(Instruction &inst, uint32_t target, mlir::ValueRange from,
                      mlir::ValueRange to) {
  Edge &edge = current->edges.emplace_back(Edge{target});
  // The targets get their registers together, from `first` up to `end`.
  uint32_t first = kNone, end = 0;
  for (mlir::Value value : to) {
    Slot slot = slotOf(value);
    first = std::min(first, slot.first);
    end = slot.first + slot.type->cells;
  }
  // Arguments are passed all at once, as by phis, so a source that is also a
  // target is saved first.
  llvm::SmallVector<Edge::Copy> saves;
  for (auto [source, destination] : llvm::zip(from, to)) {
    Slot value = slotOf(source), &argument = slots[destination];
    if (value.type->cells != argument.type->cells)
      return refuse(inst, "an edge whose arguments have the wrong types");
    if (value.matrixLayout.stride)
      argument.matrixLayout = value.matrixLayout;
    if (value.first == argument.first || !withinLimit())
      continue;
    if (value.first >= first && value.first < end) {
      Slot saved = newSlot(*value.type);
      for (uint32_t cell = 0; cell < value.type->cells; ++cell)
        saves.push_back({value.first + cell, saved.first + cell});
      value = saved;
    }
    for (uint32_t cell = 0; cell < value.type->cells; ++cell)
      edge.copies.push_back({value.first + cell, argument.first + cell});
    // A large value on many edges takes memory for each.
    executable.scalars += value.type->cells / 4;
  }
  edge.copies.insert(edge.copies.begin(), saves.begin(), saves.end());
  inst.work = std::max<uint32_t>(inst.work, 1 + edge.copies.size());
}

Function &Executable::functionOf(spirv::FuncOp op) {
  Function *&function = functionsByOp[op];
  if (!function) {
    function = functions.emplace_back(std::make_unique<Function>()).get();
    function->op = op;
    function->index = functions.size() - 1;
  }
  return *function;
}

void Executable::decode(Function &function) {
  if (function.state == Function::State::Pending)
    function.state = Decoder(*this, function).run() ? Function::State::Decoded
                                                    : Function::State::TooLarge;
}

/// Marks the functions and blocks from which a call may lead to a block that
/// needs all lanes.
static void
markCallersOfBarriers(llvm::ArrayRef<std::unique_ptr<Function>> functions) {
  using Site = std::pair<Function *, Block *>;
  std::vector<llvm::SmallVector<Site, 1>> callSites(functions.size());
  llvm::SmallVector<Site> pending;
  for (const std::unique_ptr<Function> &function : functions)
    for (Block &block : function->blocks) {
      if (block.needsAllLanes)
        pending.emplace_back(function.get(), &block);
      for (const Instruction &inst : block.instructions)
        if (inst.kind == Instruction::Call && inst.callee)
          callSites[inst.callee->index].emplace_back(function.get(), &block);
    }
  while (!pending.empty()) {
    auto [function, block] = pending.pop_back_val();
    block->needsAllLanes = true;
    if (!std::exchange(function->needsAllLanes, true))
      pending.append(callSites[function->index]);
  }
}

void Executable::decodeAll(bool hasSeveralInvocations) {
  // Decoding a function adds its callees.
  for (size_t index = 0; index < functions.size(); ++index)
    decode(*functions[index]);
  markCallersOfBarriers(functions);
  for (const std::unique_ptr<Function> &function : functions) {
    if (function->state != Function::State::Decoded)
      continue;
    if (!options.tracedInvocation)
      reuseRegisters(*function);
    findJoins(*function);
    if (hasSeveralInvocations && function->needsAllLanes &&
        !countIterations(*function))
      function->state = Function::State::TooLarge;
  }
}

} // namespace spvflow::interpreter
