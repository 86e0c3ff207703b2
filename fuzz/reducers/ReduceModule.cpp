//===- ReduceModule.cpp - The passes that shrink MLIR ---------------------===//
//
// A pass need not keep the module's meaning, nor even keep it valid: what does
// not verify, or is no lighter, is thrown away.
//
//===----------------------------------------------------------------------===//

#include "dialect/Consistency.h"
#include "fuzz/oracles/TestProgram.h"
#include "fuzz/reducers/Reduce.h"

#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace spvflow::fuzz {
namespace {

/// Inner blocks come before those around them, so a pass may erase as it goes.
SmallVector<Block *> blocksOf(spirv::ModuleOp module) {
  SmallVector<Block *> blocks;
  module.walk([&](Block *block) {
    if (block != module.getBody() && block->mightHaveTerminator())
      blocks.push_back(block);
  });
  return blocks;
}

/// Gives the uses of `value` a placeholder. A constant keeps the module
/// defined, and each differs from the last so that edges stay apart.
void detach(Value value, unsigned number) {
  if (value.use_empty())
    return;
  OpBuilder b(value.getContext());
  b.setInsertionPointAfterValue(value);
  mlir::Type type = value.getType();
  auto vector = dyn_cast<VectorType>(type);
  mlir::Type scalar = vector ? vector.getElementType() : type;
  Attribute constant;
  if (scalar.isInteger(1))
    constant = b.getBoolAttr(number % 2);
  else if (scalar.isInteger())
    constant = b.getIntegerAttr(scalar, number % 100);
  else if (isa<FloatType>(scalar))
    constant = b.getFloatAttr(scalar, number % 16);
  if (vector && constant)
    constant = DenseElementsAttr::get(vector, constant);
  value.replaceAllUsesWith(
      constant ? spirv::ConstantOp::create(b, value.getLoc(), type, constant)
                     .getResult()
               : spirv::UndefOp::create(b, value.getLoc(), type).getResult());
}

/// The name of the function that a stock or raw execution mode applies to.
std::optional<StringRef> functionOfMode(Operation &op) {
  if (auto mode = dyn_cast<spirv::ExecutionModeOp>(op))
    return mode.getFn();
  if (op.getName().getStringRef().starts_with("spirv.raw.ExecutionMode"))
    if (auto function = dialect::rawOperandAt(&op, 0))
      return function->text;
  return std::nullopt;
}

/// An execution mode goes only with its entry point. Without it a client API
/// may refuse the module, or a driver may rightly compute something else.
void eraseGlobals(spirv::ModuleOp module, Window &window) {
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (!functionOfMode(op) && window.takesNext())
      op.erase();
  DenseSet<StringRef> entries = dialect::entryFunctionsOf(module);
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (auto function = functionOfMode(op);
        function && !entries.contains(*function))
      op.erase();
}

void eraseOps(spirv::ModuleOp module, Window &window) {
  SmallVector<Operation *> doomed;
  for (Block *block : blocksOf(module))
    for (Operation &op : block->without_terminator())
      if (window.takesNext())
        doomed.push_back(&op);
  for (auto [number, op] : llvm::enumerate(doomed)) {
    for (Value result : op->getResults())
      detach(result, number + window.placesSeen());
    op->erase();
  }
  for (Block *block : blocksOf(module))
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
      if (!doomed.empty() && op.use_empty() &&
          isa<spirv::ConstantOp, spirv::UndefOp>(op))
        op.erase();
}

/// Erases the ops whose results nothing uses, all at once.
void eraseUnusedOps(spirv::ModuleOp module, Window &window) {
  if (!window.takesNext())
    return;
  for (Block *block : blocksOf(module))
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
      if (isOpTriviallyDead(&op))
        op.erase();
}

/// Replaces a result by an operand of its type.
void bypassOps(spirv::ModuleOp module, Window &window) {
  module.walk([&](Operation *op) {
    for (Value operand : op->getOperands()) {
      if (op->getNumResults() == 1 &&
          operand.getType() == op->getResult(0).getType() &&
          window.takesNext()) {
        op->getResult(0).replaceAllUsesWith(operand);
        return op->erase();
      }
    }
  });
}

/// Ends a block with a return, or with just one of its edges.
void cutBranches(spirv::ModuleOp module, Window &window) {
  for (Block *block : blocksOf(module)) {
    auto branch = dyn_cast<BranchOpInterface>(block->back());
    if (!branch)
      continue;
    OpBuilder b(branch);
    unsigned count = branch->getNumSuccessors();
    for (unsigned choice = count > 1 ? 0 : count; choice <= count; ++choice) {
      if (!window.takesNext())
        continue;
      auto function = branch->getParentOfType<spirv::FuncOp>();
      if (choice < count)
        spirv::BranchOp::create(
            b, branch.getLoc(), branch->getSuccessor(choice),
            branch.getSuccessorOperands(choice).getForwardedOperands());
      else if (function && function.getNumResults() == 0)
        spirv::ReturnOp::create(b, branch.getLoc());
      else
        spirv::UnreachableOp::create(b, branch.getLoc());
      branch.erase();
      break;
    }
  }
}

void dropCases(spirv::ModuleOp module, Window &window) {
  module.walk([&](spirv::SwitchOp op) {
    if (!op.getLiterals())
      return;
    SmallVector<APInt> literals;
    SmallVector<Block *> targets;
    SmallVector<ValueRange> operands;
    for (auto [index, literal] : llvm::enumerate(*op.getLiterals())) {
      if (window.takesNext())
        continue;
      literals.push_back(literal);
      targets.push_back(op.getTargets()[index]);
      operands.push_back(op.getTargetOperands(index));
    }
    OpBuilder b(op);
    spirv::SwitchOp::create(b, op.getLoc(), op.getSelector(),
                            op.getDefaultTarget(), op.getDefaultOperands(),
                            literals, targets, operands);
    op.erase();
  });
}

/// Of the blocks taken, erases those that no other block leads to.
void eraseDeadBlocks(spirv::ModuleOp module, Window &window) {
  SetVector<Block *> doomed;
  for (Block *block : blocksOf(module))
    if (!block->isEntryBlock() && !isa<spirv::MergeOp>(block->back()) &&
        window.takesNext())
      doomed.insert(block);
  SmallVector<Block *> kept;
  for (Block *block : blocksOf(module))
    if (!doomed.contains(block))
      kept.push_back(block);
  while (!kept.empty())
    for (Block *next : kept.pop_back_val()->getSuccessors())
      if (doomed.remove(next))
        kept.push_back(next);
  for (Block *block : doomed) {
    block->dropAllDefinedValueUses();
    block->erase();
  }
}

void dropArguments(spirv::ModuleOp module, Window &window) {
  for (Block *block : blocksOf(module)) {
    for (unsigned slot = block->getNumArguments();
         !block->isEntryBlock() && slot--;) {
      if (!window.takesNext())
        continue;
      detach(block->getArgument(slot), window.placesSeen());
      for (BlockOperand &edge : block->getUses())
        if (auto branch = dyn_cast<BranchOpInterface>(edge.getOwner()))
          branch.getSuccessorOperands(edge.getOperandNumber()).erase(slot);
      block->eraseArgument(slot);
    }
  }
}

void joinBlocks(spirv::ModuleOp module, Window &window) {
  IRRewriter rewriter(module.getContext());
  for (Block *block : blocksOf(module)) {
    Block *source = block->getSinglePredecessor();
    auto branch =
        source ? dyn_cast<spirv::BranchOp>(source->back()) : spirv::BranchOp();
    if (!branch || source == block || !window.takesNext())
      continue;
    SmallVector<Value> arguments = branch.getOperands();
    branch.erase();
    rewriter.mergeBlocks(block, source, arguments);
  }
}

/// Sends the edges into a block that only branches straight to its target.
void skipBlocks(spirv::ModuleOp module, Window &window) {
  for (Block *block : blocksOf(module)) {
    auto branch = dyn_cast<spirv::BranchOp>(block->front());
    if (!branch || block->isEntryBlock() || block->getNumArguments() ||
        branch.getTarget() == block || !window.takesNext())
      continue;
    for (BlockOperand &edge : llvm::make_early_inc_range(block->getUses())) {
      if (auto source = dyn_cast<BranchOpInterface>(edge.getOwner()))
        source.getSuccessorOperands(edge.getOperandNumber())
            .append(branch.getOperands());
      edge.set(branch.getTarget());
    }
    block->erase();
  }
}

/// Constants weigh least, so that any other op may give way to one.
size_t weightOf(spirv::ModuleOp module) {
  size_t weight = 0;
  module.walk([&](Operation *op) {
    weight += isa<spirv::ConstantOp, spirv::UndefOp>(op)
                  ? 1
                  : 2 + op->getNumResults() + 2 * op->getNumSuccessors();
  });
  module.walk([&](Block *block) { weight += 2 * block->getNumArguments(); });
  return weight;
}

} // namespace

OwningOpRef<spirv::ModuleOp>
reduceModule(spirv::ModuleOp module,
             function_ref<bool(spirv::ModuleOp)> stillFails) {
  constexpr void (*kPasses[])(spirv::ModuleOp, Window &) = {
      eraseUnusedOps, eraseGlobals, cutBranches,   dropCases,  eraseDeadBlocks,
      eraseOps,       bypassOps,    dropArguments, joinBlocks, skipBlocks};
  OwningOpRef<spirv::ModuleOp> best = module.clone();
  searchWindows(std::size(kPasses), [&](size_t pass, Window &window) {
    OwningOpRef<spirv::ModuleOp> candidate = best->clone();
    kPasses[pass](*candidate, window);
    if (weightOf(*candidate) >= weightOf(*best) ||
        !verifiesQuietly(*candidate) || !stillFails(*candidate))
      return false;
    std::swap(best, candidate);
    return true;
  });
  return best;
}

} // namespace spvflow::fuzz
