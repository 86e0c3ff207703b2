//===- MergeBlocks.cpp - Merges identical blocks, where safe --------------===//
//
// MLIR merges blocks that differ only in their operands, and passes those as
// new block arguments. It compares attributes too, so a temporary key on each
// terminator decides which blocks it may merge. A block has a key of its own if
//
//   - it has a role in a selection or a loop, or
//   - it leads to a convergent op. Invocations that ran two blocks apart would
//     run the merged one, and what follows it, together.
//
// The key also lists the block's operands that may not become arguments.
//
//===----------------------------------------------------------------------===//

#include "canonicalize/MergeBlocks.h"

#include "canonicalize/DeadBlocks.h"
#include "canonicalize/Patterns.h"
#include "cfg/convergence/ConvergentOps.h"
#include "dialect/Opcode.h"
#include "dialect/Raw.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace spvflow::canonicalizer {
namespace {

constexpr StringLiteral kMergeKey = "spvflow.merge_key";

using BlockSet = DenseSet<Block *>;

bool isConvergent(Operation *op) {
  return cfg::isConvergent(dialect::opcodeOf(op)) ||
         op->getName().getDialectNamespace() == "gpu";
}

/// The blocks in `root` from which their region may reach a convergent op,
/// directly or through a call. A callee outside `root` may hold one.
BlockSet findBlocksBeforeConvergentOps(Operation *root) {
  SmallVector<Block *> worklist;
  DenseMap<Operation *, SmallVector<Block *, 2>> callers;
  SymbolTableCollection symbols;
  root->walk([&](Operation *op) {
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      auto callee = dyn_cast_if_present<FunctionOpInterface>(
          call.resolveCallableInTable(&symbols));
      if (callee && root->isAncestor(callee) && !callee.isExternal())
        callers[callee].push_back(op->getBlock());
      else
        worklist.push_back(op->getBlock());
    } else if (op != root && op->getNumRegions() == 0 && isConvergent(op)) {
      worklist.push_back(op->getBlock());
    }
  });
  BlockSet found;
  while (!worklist.empty()) {
    Block *block = worklist.pop_back_val();
    if (!found.insert(block).second)
      continue;
    llvm::append_range(worklist, block->getPredecessors());
    Operation *parent = block->getParentOp();
    llvm::append_range(worklist, std::exchange(callers[parent], {}));
    if (parent != root)
      worklist.push_back(parent->getBlock());
  }
  return found;
}

/// Whether the block's place in a selection or a loop matters.
bool isStructural(Block *block) {
  if (block->isEntryBlock())
    return true;
  if (auto loop = dyn_cast<spirv::LoopOp>(block->getParentOp()))
    return block == loop.getHeaderBlock() || block == loop.getContinueBlock();
  // Two cases of a switch may be one, but may not share only their ends.
  auto selection = dyn_cast<spirv::SelectionOp>(block->getParentOp());
  return selection &&
         isa<spirv::SwitchOp>(selection.getHeaderBlock()->back()) &&
         block->getUniquePredecessor() != selection.getHeaderBlock();
}

/// Whether the operand may become a block argument. An index into a struct, an
/// image's offset and a raw op's operand may have to be constants.
bool canBecomePhi(OpOperand &operand) {
  Operation *op = operand.getOwner();
  StringRef name = op->getName().getStringRef();
  if (!name.starts_with("spirv."))
    return true;
  if (name.starts_with(dialect::raw::kPrefix) ||
      name.starts_with("spirv.Image") || name.ends_with("AccessChain"))
    return false;
  Type type = operand.get().getType();
  if (!isa<spirv::PointerType>(type))
    return canComputeWith(type, op);
  auto module = op->getParentOfType<spirv::ModuleOp>();
  return module && llvm::is_contained({spirv::AddressingModel::Physical32,
                                       spirv::AddressingModel::Physical64},
                                      module.getAddressingModel());
}

/// Raw marks name blocks, and a raw decoration names a block argument. Neither
/// could follow a block or an argument that is replaced.
bool namesItsBlocks(Operation *function) {
  return function
      ->walk([](Operation *op) {
        return op->getName().getStringRef() == dialect::raw::kLabelOp ||
                       dialect::opcodeOf(op) == spv::Op::OpDecorate
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

void addKeys(Operation *function, const BlockSet &beforeConvergentOps) {
  DenseMap<const void *, int64_t> numbers;
  auto numberOf = [&](const void *entity) {
    return numbers.try_emplace(entity, numbers.size()).first->second;
  };
  function->walk([&](Block *block) {
    if (block->getParent()->hasOneBlock())
      return;
    SmallVector<int64_t> key;
    if (isStructural(block) || beforeConvergentOps.contains(block))
      key.push_back(numberOf(block));
    for (Operation &op : *block)
      for (OpOperand &operand : op.getOpOperands())
        if (operand.get().getParentBlock() != block && !canBecomePhi(operand))
          key.push_back(numberOf(operand.get().getAsOpaquePointer()));
    block->back().setDiscardableAttr(
        kMergeKey, DenseI64ArrayAttr::get(function->getContext(), key));
  });
}

bool mergeBlocksIn(Operation *function, const BlockSet &beforeConvergentOps) {
  addKeys(function, beforeConvergentOps);
  DeadBlockAnchors anchors(function);
  IRRewriter rewriter(function->getContext());
  bool changed = succeeded(
      simplifyRegions(rewriter, function->getRegions(), /*mergeBlocks=*/true));
  function->walk([](Operation *op) { op->removeDiscardableAttr(kMergeKey); });
  return changed;
}

} // namespace

bool mergeBlocks(Operation *root) {
  BlockSet beforeConvergentOps = findBlocksBeforeConvergentOps(root);
  bool changed = false;
  root->walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    if (!namesItsBlocks(function))
      changed |= mergeBlocksIn(function, beforeConvergentOps);
    return WalkResult::skip();
  });
  return changed;
}

} // namespace spvflow::canonicalizer
