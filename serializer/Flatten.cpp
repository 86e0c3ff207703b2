//===- Flatten.cpp - Regions to one graph ---------------------------------===//
//
// Blocks are visited depth first along their branches. That meets each
// definition before its uses, whatever the layout, and never meets dead code.
//
//===----------------------------------------------------------------------===//

#include "serializer/Flatten.h"

#include "cfg/transforms/LegalizeEdges.h"
#include "cfg/transforms/RemoveIllegalPhis.h"
#include "dialect/Consistency.h"
#include "dialect/NarrowSwitch.h"
#include "serializer/Attributes.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::cfg::BlockIndex;
using spvflow::cfg::BranchKind;
using spvflow::cfg::kNoBlock;
using spvflow::dialect::OpKind;

namespace spvflow::serializer {
namespace {
namespace raw = dialect::raw;

/// A walk over a function of more ops than this mostly waits for memory.
constexpr size_t kOpsInCache = 4096;

/// Starts to load the ops that a walk will soon reach, and returns where they
/// are. Ops mostly lie in the order in which they were made, but too unevenly
/// for the processor to foresee.
uintptr_t prefetchBeyond(Operation *op) {
  constexpr uintptr_t kDistance = 3072, kBytesPerOp = 320, kLine = 64;
  uintptr_t ahead = reinterpret_cast<uintptr_t>(op) + kDistance;
  for (uintptr_t offset = 0; offset < kBytesPerOp; offset += kLine)
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void *>(ahead + offset));
  return ahead;
}

class Flattener {
public:
  Flattener(Declarations &declarations, InstructionWriter &instructions,
            SourceFunction &result)
      : declarations(declarations), writer(declarations.writer),
        instructions(instructions), result(result), flat(result.flat) {}

  void run(spirv::FuncOp function);

private:
  /// What a spirv.raw.merge says.
  struct MarkedMerge {
    BlockIndex block;
    Operation *op;
  };

  BlockIndex newBlock(Operation *origin);
  void setOrigin(BlockIndex block, Operation *op) {
    result.origins[block] = op;
  }
  void enter(BlockIndex block) {
    current = block;
    flat[block].body.begin = flat.code.size();
  }
  void leave() { flat[current].body.end = flat.code.size(); }
  void prefetch(Operation *op) const {
    uintptr_t ahead = prefetchBeyond(op);
    starts.prefetch(ahead);
    instructions.prefetchIds(ahead);
  }
  void addParameters(BlockIndex block, Block *source);
  BlockIndex blockFor(Block *source);
  BlockIndex deadBlock(Operation *origin, BlockIndex header = kNoBlock);

  bool visitRegion(Region &region, BlockIndex *header);
  bool visitBlock(Block &block);
  void visitBranch(Operation *op, OpKind kind);
  void addEdge(Block *target, OperandRange arguments, uint64_t literal = 0);
  void addCases(spirv::SwitchOp op);
  void leaveLoopHeader();
  bool visitRegionOp(Operation *op, bool isLoop);
  cfg::CodeRange encodeControl(Operation *op, Op opcode, uint32_t mask,
                               Attribute list);
  bool visitMark(Operation *op);
  void declareMarkedMerges();
  void insertVariables();

  Declarations &declarations;
  ModuleWriter &writer;
  InstructionWriter &instructions;
  SourceFunction &result;
  cfg::FlatFunction &flat;

  BlockIndex current = 0;
  /// The flat block at which the innermost loop's header starts.
  BlockIndex loopHeader = kNoBlock;
  Id lastPhiType = 0;
  bool isLarge = false;
  /// The flat block at which each block starts, and whether that has been
  /// visited.
  dialect::PointerMap &starts = result.starts;
  SmallVector<bool, 64> isVisited;
  struct Pending {
    Block *source;
    BlockIndex block;
  };
  SmallVector<Pending, 64> work;
  SmallVector<MarkedMerge, 0> markedMerges;
  DenseMap<Attribute, BlockIndex> markedLabels;
};

BlockIndex Flattener::newBlock(Operation *origin) {
  flat.blocks.emplace_back().origin = result.origins.size();
  result.origins.push_back(origin);
  return flat.size() - 1;
}

void Flattener::addParameters(BlockIndex block, Block *source) {
  for (BlockArgument argument : source->getArguments()) {
    Id type = declarations.type(argument.getType()), id = writer.newId();
    flat[block].parameters.push_back({id, type});
    if (block != 0 && std::exchange(lastPhiType, type) != type)
      result.mayHaveIllegalPhis |= !cfg::mayPassThroughPhi(type, declarations);
    instructions.define(argument, id);
    if (writer.tracksLocations)
      result.locations.try_emplace(id, argument.getLoc());
  }
}

BlockIndex Flattener::blockFor(Block *source) {
  BlockIndex &block = starts[source];
  if (block == kNoBlock)
    block = newBlock(writer.current);
  return block;
}

/// A continue block if `header` is given, and otherwise a merge block.
BlockIndex Flattener::deadBlock(Operation *origin, BlockIndex header) {
  BlockIndex block = newBlock(origin);
  flat[block].isDead = true;
  if (header == kNoBlock)
    flat.setUnreachable(block);
  else
    flat.setPlainBranch(block, flat.undefEdge(header, declarations));
  return block;
}

void Flattener::addEdge(Block *target, OperandRange arguments,
                        uint64_t literal) {
  BlockIndex block = blockFor(target);
  cfg::FlatEdge &edge = flat[current].branch.edges.emplace_back();
  if (!isVisited[block])
    work.push_back({target, block});
  edge.target = block;
  edge.literal = literal;
  for (Value argument : arguments)
    edge.arguments.push_back(instructions.idOf(argument));
}

/// The bits of a case literal. The attribute's own iterator is slow, as it
/// makes an APInt of each.
uint64_t literalAt(ArrayRef<char> data, size_t offset, unsigned width) {
  using namespace llvm::support::endian;
  const char *bytes = &data[offset];
  return width == 64   ? read64le(bytes)
         : width == 32 ? read32le(bytes)
         : width == 16 ? read16le(bytes)
                       : static_cast<uint8_t>(*bytes);
}

void Flattener::addCases(spirv::SwitchOp op) {
  Type type = op.getSelector().getType();
  unsigned width = type.getIntOrFloatBitWidth();
  bool isSigned = declarations.isSigned(type);
  flat[current].branch.caseWords = width > 32 ? 2 : 1;
  flat[current].branch.edges.reserve(op->getNumSuccessors());
  addEdge(op.getDefaultTarget(), op.getDefaultOperands());
  DenseIntElementsAttr literals = op.getLiteralsAttr();
  if (!literals ||
      !writer.checkLimit(op.getTargets().size(), binary::kMaxSwitchCases,
                         "cases in one switch"))
    return;
  // The op's own accessor adds up the sizes of all earlier cases on each call.
  OperandRange arguments =
      op->getOperands().drop_front(1 + op.getDefaultOperands().size());
  ArrayRef<char> data = literals.getRawData();
  size_t stride = literals.isSplat() ? 0 : width / 8;
  SmallVector<uint64_t> seen;
  seen.reserve(op->getNumSuccessors());
  for (auto [target, count] :
       llvm::zip(op.getTargets(), op.getCaseOperandSegments())) {
    uint64_t literal = literalWords(
        literalAt(data, seen.size() * stride, width), width, isSigned);
    seen.push_back(literal);
    addEdge(target, arguments.take_front(count), literal);
    arguments = arguments.drop_front(count);
  }
  if (!llvm::is_sorted(seen))
    std::sort(seen.begin(), seen.end());
  if (auto *repeat = std::adjacent_find(seen.begin(), seen.end());
      repeat != seen.end())
    writer.error() << "this switch has two cases for " << *repeat;
}

/// Only a plain or conditional branch may follow OpLoopMerge.
void Flattener::leaveLoopHeader() {
  if (current != loopHeader)
    return;
  leave();
  BlockIndex rest = newBlock(result.origins[current]);
  flat[rest].isAdded = true;
  flat.setPlainBranch(current, {rest});
  enter(rest);
}

void Flattener::visitBranch(Operation *op, OpKind kind) {
  auto headsSelection = [&] {
    return op->getBlock()->isEntryBlock() &&
           isa<spirv::SelectionOp>(op->getParentOp());
  };
  if (current == loopHeader && kind != OpKind::Branch &&
      (kind == OpKind::Switch || headsSelection()))
    leaveLoopHeader();
  leave();
  setOrigin(current, op);
  cfg::FlatBranch &branch = flat[current].branch;
  if (kind == OpKind::Branch) {
    branch.kind = BranchKind::Plain;
    return addEdge(op->getSuccessor(0), op->getOperands());
  }
  branch.condition = instructions.idOf(op->getOperand(0));
  if (kind == OpKind::Switch) {
    branch.kind = BranchKind::Switch;
    result.hasParallelEdges = true;
    return addCases(cast<spirv::SwitchOp>(op));
  }
  auto conditional = cast<spirv::BranchConditionalOp>(op);
  ArrayAttr weights = conditional.getBranchWeightsAttr();
  auto weight = [&](unsigned index) {
    return weights ? cast<IntegerAttr>(weights[index]).getValue().getZExtValue()
                   : 0;
  };
  if (weights && weight(0) + weight(1) > UINT32_MAX)
    writer.error() << "the sum of these branch weights does not fit in 32 bits";
  branch.kind = BranchKind::Conditional;
  branch.hasWeights = bool(weights);
  result.hasParallelEdges |= op->getSuccessor(0) == op->getSuccessor(1);
  unsigned trueCount = op->getSuccessor(0)->getNumArguments();
  addEdge(op->getSuccessor(0), op->getOperands().slice(1, trueCount),
          weight(0));
  addEdge(op->getSuccessor(1), op->getOperands().drop_front(1 + trueCount),
          weight(1));
}

/// Returns whether the block's last op is reached.
bool Flattener::visitBlock(Block &block) {
  bool startsRun = true;
  for (auto next = block.begin(), end = block.end(); next != end;) {
    Operation &op = *next++;
    bool isLast = next == end;
    if (isLarge)
      prefetch(&op);
    if (std::exchange(startsRun, false) && !isLast)
      result.runs.emplace_back(&op, current);
    writer.current = &op;
    const dialect::OpRow *row = dialect::findRow(&op);
    OpKind kind = row ? row->kind : OpKind::Regular;
    if (kind == OpKind::Selection || kind == OpKind::Loop) {
      instructions.warnOfAttributes(&op);
      if (!visitRegionOp(&op, kind == OpKind::Loop))
        return false;
      startsRun = true;
    } else if (kind == OpKind::Branch || kind == OpKind::BranchConditional ||
               kind == OpKind::Switch) {
      instructions.warnOfAttributes(&op);
      visitBranch(&op, kind);
      return true;
    } else if (kind == OpKind::Merge) {
      instructions.warnOfAttributes(&op);
      if (failed(dialect::checkTypes(&op)))
        writer.fail();
      for (auto [value, yielded] :
           llvm::zip(op.getParentOp()->getResults(), op.getOperands()))
        instructions.define(value, instructions.idOf(yielded));
      return true;
    } else if (isLast) {
      leaveLoopHeader();
      instructions.write(&op, row, flat.code, current == 0);
      leave();
      setOrigin(current, &op);
      if (!dialect::endsBlock(&op))
        writer.error() << "'" << op.getName() << "' cannot end a block";
      return true;
    } else if (!row && dialect::widensSelector(&op)) {
      instructions.define(op.getResult(0), instructions.idOf(op.getOperand(0)));
    } else if (row || !visitMark(&op)) {
      instructions.write(&op, row, flat.code, current == 0);
    }
  }
  writer.error() << "a block here is empty";
  return false;
}

/// The entry block runs on in the current flat block. `header` is null for a
/// function's body, and receives the flat block in which the entry's branch
/// lands. Returns whether the region's merge is reached.
bool Flattener::visitRegion(Region &region, BlockIndex *header) {
  Block *entry = &region.front(), *merge = header ? &region.back() : nullptr;
  bool reachesMerge = false;
  size_t base = work.size();
  Block *loopEntry = header && isa<spirv::LoopOp>(region.getParentOp())
                         ? entry->getNextNode()
                         : nullptr;
  for (Block *block = entry; !writer.failed();) {
    size_t before = work.size();
    bool reachesEnd = visitBlock(*block);
    if (work.size() > before + 1)
      std::reverse(work.begin() + before, work.end());
    if (header && block == entry)
      *header = reachesEnd ? current : kNoBlock;
    reachesMerge |= block == merge;

    while (work.size() > base && isVisited[work.back().block])
      work.pop_back();
    if (work.size() == base)
      break;
    block = work.back().source;
    enter(work.pop_back_val().block);
    isVisited[current] = true;
    if (!block->args_empty())
      addParameters(current, block);
    if (block == loopEntry)
      loopHeader = current;
  }
  work.truncate(base);
  return reachesMerge;
}

cfg::CodeRange Flattener::encodeControl(Operation *op, Op opcode, uint32_t mask,
                                        Attribute list) {
  if (mask == 0 && !list)
    return {};
  llvm::SaveAndRestore at(writer.current, op);
  size_t labels = opcode == Op::OpLoopMerge ? 2 : 1;
  SmallVector<uint32_t> words(1 + labels);
  SmallVector<dialect::RawOperand> operands;
  if (!list)
    words.push_back(mask);
  else if (failed(dialect::readRawOperands(op, list, operands)))
    writer.fail();
  for (const dialect::RawOperand &operand : operands)
    declarations.appendOperand(words, operand);
  writer.close(words, 0, opcode);
  declarations.checkLayout(words, labels);
  return flat.append(ArrayRef(words).drop_front(1 + labels));
}

bool hasSingleTarget(const cfg::FlatBranch &branch) {
  return branch.kind == BranchKind::Plain ||
         (branch.kind == BranchKind::Conditional &&
          branch.edges[0].target == branch.edges[1].target);
}

/// Returns whether the code after the op is reached.
bool Flattener::visitRegionOp(Operation *op, bool isLoop) {
  Region &region = op->getRegion(0);
  if (region.empty()) {
    for (Value value : op->getResults())
      instructions.define(
          value, declarations.undef(declarations.type(value.getType())));
    return true;
  }
  BlockIndex header = kNoBlock;
  bool reachesMerge = visitRegion(region, &header);
  if (writer.failed())
    return false;
  if (isLoop)
    header = blockFor(region.front().getNextNode());

  // A selection whose header has only one way on is just its blocks.
  bool hasMerge =
      isLoop ||
      (header != kNoBlock &&
       llvm::is_contained({BranchKind::Conditional, BranchKind::Switch},
                          flat[header].branch.kind));
  BlockIndex mergeBlock = starts.lookup(&region.back());
  if (hasMerge && !isLoop && mayStructurize(writer.options))
    hasMerge = !cfg::shouldDropSelectionMerge(
        flat[header].branch, mergeBlock,
        {!declarations.isShader(), declarations.labelsMustDiffer()});
  if (hasMerge) {
    cfg::FlatMerge merge;
    merge.block = reachesMerge ? mergeBlock : deadBlock(op);
    if (isLoop) {
      merge.continueTarget = starts.lookup(region.back().getPrevNode());
      if (merge.continueTarget == kNoBlock)
        merge.continueTarget = deadBlock(op, header);
    }
    Operation *mergeOp = &region.back().back();
    merge.control = encodeControl(
        op, isLoop ? Op::OpLoopMerge : Op::OpSelectionMerge,
        isLoop ? static_cast<uint32_t>(cast<spirv::LoopOp>(op).getLoopControl())
               : static_cast<uint32_t>(
                     cast<spirv::SelectionOp>(op).getSelectionControl()),
        instructions.hasAttributes(mergeOp)
            ? mergeOp->getDiscardableAttr(raw::kControl)
            : Attribute());
    flat[header].merge = merge;
    result.declaresMerges = true;
  }
  if (!isLoop && header != kNoBlock && hasSingleTarget(flat[header].branch) &&
      (!hasMerge || declarations.labelsMustDiffer()))
    result.singleTargetSelections.push_back(
        {header, reachesMerge ? mergeBlock : kNoBlock});
  if (reachesMerge)
    enter(mergeBlock);
  return reachesMerge;
}

/// Takes note of a spirv.raw.label or spirv.raw.merge, if that is the op.
bool Flattener::visitMark(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (name != raw::kLabelOp && name != raw::kMergeOp)
    return false;
  warnOfDroppedAttributes(op, /*isDecorated=*/false);
  if (!op->hasAttrOfType<IntegerAttr>(raw::kLabel))
    writer.error() << "'" << name << "' needs a number as its 'label'";
  else if (declarations.isShader())
    writer.error() << "'" << name
                   << "' is for Kernel code; a Shader has region ops";
  else if (name == raw::kMergeOp)
    markedMerges.push_back({current, op});
  else
    markedLabels[op->getAttr(raw::kLabel)] = current;
  return true;
}

void Flattener::declareMarkedMerges() {
  for (auto [block, op] : markedMerges) {
    Attribute continueLabel = op->getAttr(raw::kContinue);
    BranchKind kind = flat[block].branch.kind;
    // Folding may have left a branch that no merge can precede.
    if (kind != BranchKind::Conditional &&
        kind != (continueLabel ? BranchKind::Plain : BranchKind::Switch))
      continue;
    auto labelled = [&](Attribute label, BlockIndex header) {
      auto found = markedLabels.find(label);
      return found != markedLabels.end() ? found->second
                                         : deadBlock(op, header);
    };
    cfg::FlatMerge merge;
    merge.block = labelled(op->getAttr(raw::kLabel), kNoBlock);
    if (continueLabel)
      merge.continueTarget = labelled(continueLabel, block);
    merge.control = encodeControl(
        op, continueLabel ? Op::OpLoopMerge : Op::OpSelectionMerge, 0,
        op->getAttr(raw::kOperands));
    flat[block].merge = merge;
    result.declaresMerges = true;
  }
}

/// What a function holds, its unreachable code included.
struct Size {
  size_t blocks = 0, ops = 0, values = 0;

  void add(Region &region) {
    for (Block &block : region) {
      ++blocks;
      values += block.getNumArguments();
      for (Operation &op : block) {
        if (++ops > kOpsInCache)
          prefetchBeyond(&op);
        values += op.getNumResults();
        for (Region &inner : op.getRegions())
          add(inner);
      }
    }
  }
};

/// Puts the function's variables in front of the entry block's body.
void Flattener::insertVariables() {
  ArrayRef<uint32_t> variables = instructions.variables();
  if (variables.empty())
    return;
  // The body is the first in the code. If others follow, it moves behind them.
  cfg::CodeRange &body = flat[0].body;
  uint32_t size = body.end, start = flat.size() == 1 ? 0 : flat.code.size();
  flat.code.resize_for_overwrite(start + variables.size() + size);
  std::copy_backward(flat.code.begin(), flat.code.begin() + size,
                     flat.code.end());
  llvm::copy(variables, flat.code.begin() + start);
  body = {start, static_cast<uint32_t>(flat.code.size())};
}

void Flattener::run(spirv::FuncOp function) {
  Size size;
  size.add(function.getBody());
  instructions.startFunction(size.values);
  starts.reset(size.blocks);
  isLarge = size.ops > kOpsInCache;
  // There are no more flat blocks than these: a region's entry block makes
  // none, which leaves room for a loop header that is split.
  isVisited.resize(size.blocks);
  flat.blocks.reserve(size.blocks);
  result.origins.reserve(size.blocks);
  // Each block ends in an op that has few words in the code, or none.
  flat.code.reserve(5 * (size.ops - std::min(size.ops, size.blocks) + 1));
  enter(newBlock(function));
  addParameters(0, &function.front());
  visitRegion(function.getBody(), nullptr);
  if (writer.failed())
    return;
  instructions.finishFunction();
  declareMarkedMerges();
  insertVariables();
}
} // namespace

void flatten(spirv::FuncOp function, Declarations &declarations,
             InstructionWriter &instructions, SourceFunction &result) {
  result.flat.blocks.clear();
  result.flat.code.clear();
  result.origins.clear();
  result.runs.clear();
  result.singleTargetSelections.clear();
  result.locations.clear();
  result.declaresMerges = result.hasParallelEdges = result.mayHaveIllegalPhis =
      false;
  Flattener(declarations, instructions, result).run(function);
}

} // namespace spvflow::serializer
