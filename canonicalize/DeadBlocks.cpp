//===- DeadBlocks.cpp - Unreachable blocks that must stay -----------------===//

#include "canonicalize/DeadBlocks.h"

#include "dialect/Raw.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;

namespace spvflow::canonicalizer {

/// Marks an anchor. Patterns of other dialects may move or clone its region.
constexpr StringLiteral kAnchor = "spvflow.anchor";

static SmallVector<Block *> findDeadBlocks(Region &region) {
  if (region.empty() || region.hasOneBlock())
    return {};
  llvm::df_iterator_default_set<Block *> reached;
  for (Block *block : llvm::depth_first_ext(&region.front(), reached))
    (void)block;
  SmallVector<Block *> dead;
  for (Block &block : region)
    if (!reached.contains(&block))
      dead.push_back(&block);
  return dead;
}

static bool isConstruct(Operation *op) {
  return isa<spirv::SelectionOp, spirv::LoopOp>(op);
}

static void pruneConstruct(Operation *construct) {
  Region &region = construct->getRegion(0);
  SmallVector<Block *> dead = findDeadBlocks(region);
  if (dead.empty())
    return;
  OpBuilder builder(construct);
  if (Block &merge = region.back(); dead.back() == &merge) {
    dead.pop_back();
    for (OpOperand &result : merge.back().getOpOperands())
      if (Value value = result.get(); value.getParentRegion() == &region)
        result.set(
            spirv::UndefOp::create(builder, value.getLoc(), value.getType()));
    merge.eraseArguments(0, merge.getNumArguments());
  }
  // The new back edge passes the values that the loop starts with.
  if (auto loop = dyn_cast<spirv::LoopOp>(construct);
      loop && llvm::is_contained(dead, loop.getContinueBlock())) {
    builder.createBlock(loop.getMergeBlock());
    builder.clone(loop.getEntryBlock()->back());
  }
  for (Block *block : dead)
    block->dropAllDefinedValueUses();
  for (Block *block : dead)
    block->erase();
}

void pruneDeadBlocks(Operation *root) {
  root->walk<WalkOrder::PreOrder>([](Operation *op) {
    if (isConstruct(op))
      pruneConstruct(op);
  });
}

static bool hasLabelMarks(Region &region) {
  return llvm::any_of(region.getOps(), [](Operation &op) {
    return op.getName().getStringRef() == dialect::raw::kLabelOp;
  });
}

static void addAnchor(Region &region, ArrayRef<Block *> dead) {
  Block &entry = region.front();
  Block *start = entry.splitBlock(entry.begin());
  OpBuilder builder = OpBuilder::atBlockEnd(&entry);
  Location location = region.getLoc();
  auto undefined = [&](Type type) -> Value {
    return spirv::UndefOp::create(builder, location, type);
  };
  SmallVector<int32_t> literals;
  SmallVector<SmallVector<Value>> operands;
  for (Block *block : dead) {
    literals.push_back(static_cast<int32_t>(literals.size()));
    operands.push_back(
        llvm::map_to_vector(block->getArgumentTypes(), undefined));
  }
  spirv::SwitchOp::create(builder, location, undefined(builder.getI32Type()),
                          start, ValueRange(), literals, dead,
                          llvm::to_vector_of<ValueRange>(operands))
      ->setDiscardableAttr(kAnchor, builder.getUnitAttr());
}

static void removeAnchor(spirv::SwitchOp anchor) {
  Block *entry = anchor->getBlock(), *start = anchor.getDefaultTarget();
  SmallVector<Value> undefined = anchor->getOperands();
  anchor.erase();
  for (Value value : undefined)
    value.getDefiningOp()->erase();
  entry->getOperations().splice(entry->end(), start->getOperations());
  start->erase();
}

DeadBlockAnchors::DeadBlockAnchors(Operation *root) : root(root) {
  root->walk([&](Region *region) {
    SmallVector<Block *> dead = findDeadBlocks(*region);
    if (dead.empty() ||
        !(isConstruct(region->getParentOp()) || hasLabelMarks(*region)))
      return;
    addAnchor(*region, dead);
    hasAnchors = true;
  });
}

DeadBlockAnchors::~DeadBlockAnchors() {
  if (!hasAnchors)
    return;
  SmallVector<spirv::SwitchOp> anchors;
  root->walk([&](spirv::SwitchOp op) {
    if (op->getDiscardableAttr(kAnchor))
      anchors.push_back(op);
  });
  llvm::for_each(anchors, removeAnchor);
}

} // namespace spvflow::canonicalizer
