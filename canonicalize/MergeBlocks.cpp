//===- MergeBlocks.cpp - Merges identical blocks, where safe --------------===//
//
// MLIR merges blocks that differ only in their operands, and passes those as
// new block arguments. It compares attributes too, so a temporary key on each
// terminator decides which blocks it may merge. A block has a key of its own if
//
//   - it has a role in a selection or a loop, or
//   - it leads to a convergent op. Invocations that ran two blocks apart would
//     run the merged one, and what follows it, together. The same goes for an
//     op that needs a value to be uniform, which it may be only in each block.
//
// The key also lists the block's operands that may not become arguments.
//
//===----------------------------------------------------------------------===//

#include "canonicalize/MergeBlocks.h"

#include "canonicalize/DeadBlocks.h"
#include "canonicalize/Patterns.h"
#include "cfg/convergence/ConvergentOps.h"
#include "dialect/Consistency.h"
#include "dialect/Opcode.h"
#include "dialect/Raw.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace spvflow::canonicalizer {
namespace {

constexpr StringLiteral kMergeKey = "spvflow.merge_key";

using BlockSet = DenseSet<Block *>;

bool isConvergent(Operation *op) {
  switch (spv::Op opcode = dialect::opcodeOf(op)) {
  case spv::Op::OpExtInst: {
    std::optional<dialect::RawOperand> set = dialect::rawOperandAt(op, 0);
    return set && cfg::isConvergentSet(set->text);
  }
  // This is a raw call, whose callee is not looked up.
  case spv::Op::OpFunctionCall:
    return true;
  default:
    return cfg::isConvergent(opcode) ||
           op->getName().getDialectNamespace() == "gpu";
  }
}

bool hasPhysicalPointers(Operation *op) {
  auto module = op->getParentOfType<spirv::ModuleOp>();
  return module && llvm::is_contained({spirv::AddressingModel::Physical32,
                                       spirv::AddressingModel::Physical64},
                                      module.getAddressingModel());
}

bool isAccessChain(Operation *op) {
  return op && op->getName().getStringRef().ends_with("AccessChain");
}

/// Whether the op takes an element of an array of descriptors, at an index that
/// is not constant. A buffer is a struct, so its own first index is constant.
bool choosesDescriptor(Operation *op) {
  if (!isAccessChain(op) || op->getNumOperands() < 2 ||
      isAccessChain(op->getOperand(0).getDefiningOp()) ||
      matchPattern(op->getOperand(1), m_Constant()) || hasPhysicalPointers(op))
    return false;
  auto pointer = dyn_cast<spirv::PointerType>(op->getOperand(0).getType());
  return !pointer || llvm::is_contained({spirv::StorageClass::UniformConstant,
                                         spirv::StorageClass::Uniform,
                                         spirv::StorageClass::StorageBuffer},
                                        pointer.getStorageClass());
}

/// The blocks in `root` with an op that relies on a value being the same for
/// all invocations that run it together: an op that is decorated so, and an
/// access through a chosen descriptor.
SmallVector<Block *> findBlocksWithUniformValues(Operation *root) {
  SmallVector<Block *> blocks;
  SetVector<Operation *> accesses;
  root->walk([&](Operation *op) {
    if (choosesDescriptor(op))
      accesses.insert(op);
    else if (op->getNumResults() != 0 &&
             mayHaveDecoration(op, spirv::Decoration::Uniform))
      blocks.push_back(op->getBlock());
  });
  for (size_t next = 0; next < accesses.size(); ++next) {
    blocks.push_back(accesses[next]->getBlock());
    for (Value result : accesses[next]->getResults())
      if (!getElementTypeOrSelf(result).isIntOrFloat())
        accesses.insert_range(result.getUsers());
  }
  return blocks;
}

/// The blocks in `root` from which their region may reach a convergent op,
/// directly or through a call. A callee outside `root` may hold one. An op that
/// relies on a uniform value counts as convergent.
BlockSet findBlocksBeforeConvergentOps(Operation *root) {
  SmallVector<Block *> worklist = findBlocksWithUniformValues(root);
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
/// image's offset, an initializer, a string for printf and a raw op's operand
/// may have to be constants.
bool canBecomePhi(OpOperand &operand) {
  Operation *op = operand.getOwner();
  StringRef name = op->getName().getStringRef();
  if (!name.starts_with("spirv."))
    return true;
  if (dialect::isRawOp(op) || name.starts_with("spirv.Image") ||
      isAccessChain(op) || isa<spirv::VariableOp>(op))
    return false;
  if (!isa<spirv::PointerType>(operand.get().getType()))
    return canComputeWith(operand.get(), op);
  return hasPhysicalPointers(op) && !isa<spirv::CLPrintfOp>(op);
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
