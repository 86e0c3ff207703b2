//===- LegalizeEdges.cpp - Parallel edges, removed in the dialect ---------===//

#include "bindings/mlir/plugin/LegalizeEdges.h"

#include "input/TargetEnv.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace spvflow::plugin {

SmallVector<Block *> findParallelTargets(Operation *op) {
  if (!isa<spirv::BranchConditionalOp, spirv::SwitchOp>(op))
    return {};
  SmallVector<Block *> targets;
  DenseMap<Block *, unsigned> edges;
  for (Block *target : op->getSuccessors())
    if (++edges[target] == 2 &&
        (target->getNumArguments() || isa<spirv::BranchConditionalOp>(op)))
      targets.push_back(target);
  return targets;
}

static SmallVector<unsigned> edgesTo(Operation *branch, Block *target) {
  SmallVector<unsigned> edges;
  for (auto [edge, successor] : llvm::enumerate(branch->getSuccessors()))
    if (successor == target)
      edges.push_back(edge);
  return edges;
}

static SmallVector<Value> valuesOn(Operation *branch, unsigned edge) {
  return cast<BranchOpInterface>(branch)
      .getSuccessorOperands(edge)
      .getForwardedOperands();
}

static void clearValuesOn(Operation *branch, unsigned edge) {
  cast<BranchOpInterface>(branch)
      .getSuccessorOperands(edge)
      .getMutableForwardedOperands()
      .clear();
}

static bool isKernel(Operation *op) {
  if (auto module = op->getParentOfType<spirv::ModuleOp>())
    return module.getMemoryModel() == spirv::MemoryModel::OpenCL;
  spirv::TargetEnvAttr target = input::findTargetEnv(op);
  return target && llvm::is_contained(target.getCapabilities(),
                                      spirv::Capability::Kernel);
}

/// A loop has one back edge; a shader's branch needs a merge, and its case may
/// not be entered from two others.
static bool allowsEdgeBlocks(Operation *branch, Block *target) {
  Operation *parent = branch->getParentOp();
  if (isa<spirv::LoopOp>(parent))
    return false;
  if (isKernel(branch))
    return true;
  return isa<spirv::SelectionOp>(parent) &&
         branch->getBlock()->isEntryBlock() &&
         (isa<spirv::BranchConditionalOp>(branch) ||
          target == &target->getParent()->back());
}

static void addEdgeBlocks(Operation *branch, Block *target) {
  OpBuilder builder(branch);
  Region::iterator next = std::next(branch->getBlock()->getIterator());
  for (unsigned edge : edgesTo(branch, target)) {
    Block *block = builder.createBlock(target->getParent(), next);
    spirv::BranchOp::create(builder, branch->getLoc(), target,
                            valuesOn(branch, edge));
    clearValuesOn(branch, edge);
    branch->setSuccessor(block, edge);
  }
}

static bool allowsChoiceOf(spirv::PointerType pointer, Operation *branch) {
  using spirv::Capability;
  spirv::StorageClass storage = pointer.getStorageClass();
  if (isKernel(branch) || storage == spirv::StorageClass::PhysicalStorageBuffer)
    return true;
  auto module = branch->getParentOfType<spirv::ModuleOp>();
  spirv::VerCapExtAttr triple = module ? module.getVceTripleAttr() : nullptr;
  if (spirv::TargetEnvAttr target =
          triple ? nullptr : input::findTargetEnv(branch))
    triple = target.getTripleAttr();
  auto has = [&](Capability capability) {
    return triple && llvm::is_contained(triple.getCapabilities(), capability);
  };
  if (storage == spirv::StorageClass::StorageBuffer &&
      has(Capability::VariablePointersStorageBuffer))
    return true;
  return has(Capability::VariablePointers) &&
         (storage == spirv::StorageClass::StorageBuffer ||
          storage == spirv::StorageClass::Workgroup);
}

/// Whether `select` can choose between two values of `type` at `branch`.
static bool isSelectable(Type type, Operation *branch) {
  if (auto pointer = dyn_cast<spirv::PointerType>(type))
    return allowsChoiceOf(pointer, branch);
  if (auto structure = dyn_cast<spirv::StructType>(type))
    return llvm::all_of(structure.getElementTypes(), [&](Type member) {
      return isSelectable(member, branch);
    });
  if (isa<spirv::ArrayType, spirv::MatrixType>(type))
    return isSelectable(cast<spirv::CompositeType>(type).getElementType(0),
                        branch);
  return isa<spirv::ScalarType, VectorType>(type);
}

/// `condition ? a : b`, in ops that every version of SPIR-V has.
static Value select(ImplicitLocOpBuilder &builder, Value condition, Value a,
                    Value b) {
  if (a == b)
    return a;
  auto composite = dyn_cast<spirv::CompositeType>(a.getType());
  if (!composite)
    return spirv::SelectOp::create(builder, condition, a, b);
  SmallVector<Value> parts;
  for (int32_t index : llvm::seq<int32_t>(composite.getNumElements())) {
    Value partOfA = spirv::CompositeExtractOp::create(builder, a, {index});
    Value partOfB = spirv::CompositeExtractOp::create(builder, b, {index});
    parts.push_back(select(builder, condition, partOfA, partOfB));
  }
  return spirv::CompositeConstructOp::create(builder, composite, parts);
}

/// Whether `branch` takes `edge`, which is not a switch's default.
static Value takesEdge(ImplicitLocOpBuilder &builder, Operation *branch,
                       unsigned edge) {
  auto switchOp = dyn_cast<spirv::SwitchOp>(branch);
  if (!switchOp)
    return cast<spirv::BranchConditionalOp>(branch).getCondition();
  Value selector = switchOp.getSelector();
  APInt literal = switchOp.getLiterals()->getValues<APInt>()[edge - 1];
  return spirv::IEqualOp::create(
      builder, selector,
      spirv::ConstantOp::create(builder, selector.getType(),
                                IntegerAttr::get(selector.getType(), literal)));
}

/// Computes, ahead of `branch`, the values that `target` is to receive.
static SmallVector<Value> chooseValues(Operation *branch, Block *target) {
  ImplicitLocOpBuilder builder(branch->getLoc(), branch);
  SmallVector<unsigned> edges = edgesTo(branch, target);
  // Start from the false edge, or from the default if that is among them.
  if (isa<spirv::BranchConditionalOp>(branch))
    std::reverse(edges.begin(), edges.end());
  SmallVector<Value> chosen = valuesOn(branch, edges.front());
  for (unsigned edge : llvm::drop_begin(edges)) {
    SmallVector<Value> values = valuesOn(branch, edge);
    if (values == chosen)
      continue;
    Value taken = takesEdge(builder, branch, edge);
    for (auto [result, value] : llvm::zip(chosen, values))
      result = select(builder, taken, value, result);
  }
  return chosen;
}

/// Passes the arguments of a block through variables, so that it has no phis.
static void demoteArguments(Block *target) {
  Operation *function = target->getParentOp();
  while (isa<spirv::SelectionOp, spirv::LoopOp>(function) &&
         function->getParentOp())
    function = function->getParentOp();
  auto top = OpBuilder::atBlockBegin(&function->getRegion(0).front());
  auto builder = OpBuilder::atBlockBegin(target);
  SmallVector<Value> variables;
  for (BlockArgument argument : target->getArguments()) {
    auto storage = spirv::StorageClass::Function;
    variables.push_back(spirv::VariableOp::create(
        top, argument.getLoc(),
        spirv::PointerType::get(argument.getType(), storage), storage,
        /*initializer=*/Value()));
    argument.replaceAllUsesWith(
        spirv::LoadOp::create(builder, argument.getLoc(), variables.back()));
  }
  for (Block *source :
       SetVector<Block *>(target->pred_begin(), target->pred_end())) {
    Operation *branch = source->getTerminator();
    SmallVector<Value> values = chooseValues(branch, target);
    builder.setInsertionPoint(branch);
    for (auto [variable, value] : llvm::zip(variables, values))
      spirv::StoreOp::create(builder, branch->getLoc(), variable, value);
    for (unsigned edge : edgesTo(branch, target))
      clearValuesOn(branch, edge);
  }
  target->eraseArguments(0, target->getNumArguments());
}

/// The dialect has no room for a load in a merge, or a store before a header.
static bool isLoopHeaderOrMerge(Block *block) {
  return isa<spirv::MergeOp>(block->back()) ||
         (isa<spirv::LoopOp>(block->getParentOp()) &&
          block->getPrevNode()->isEntryBlock());
}

static LogicalResult chooseThenBranch(Operation *branch, Block *target) {
  for (Type type : target->getArgumentTypes())
    if (!isSelectable(type, branch))
      return branch->emitError("cannot choose between values of type ")
             << type
             << " on parallel edges; try spv-translate instead of MLIR's "
                "serializer";

  if (isa<spirv::BranchConditionalOp>(branch)) {
    SmallVector<Value> values = chooseValues(branch, target);
    OpBuilder builder(branch);
    spirv::BranchOp::create(builder, branch->getLoc(), target, values);
    branch->erase();
  } else if (target->getUniquePredecessor()) {
    for (auto [argument, value] :
         llvm::zip(target->getArguments(), chooseValues(branch, target)))
      argument.replaceAllUsesWith(value);
    for (unsigned edge : edgesTo(branch, target))
      clearValuesOn(branch, edge);
    target->eraseArguments(0, target->getNumArguments());
  } else if (!isKernel(branch) &&
             llvm::any_of(target->getArgumentTypes(),
                          llvm::IsaPred<spirv::PointerType>)) {
    return branch->emitError(
        "cannot pass a pointer on parallel edges to a case that another case "
        "falls through to; try spv-translate instead of MLIR's serializer");
  } else if (isLoopHeaderOrMerge(target)) {
    return branch->emitError(
        "cannot pass values on a switch's parallel edges to a loop's header or "
        "to a merge; try spv-translate instead of MLIR's serializer");
  } else {
    demoteArguments(target);
  }
  return success();
}

LogicalResult legalizeEdges(Operation *root) {
  SmallVector<Operation *> branches;
  root->walk([&](Operation *op) {
    if (op->getNumSuccessors() > 1)
      branches.push_back(op);
  });
  for (Operation *branch : branches) {
    for (Block *target : findParallelTargets(branch)) {
      if (allowsEdgeBlocks(branch, target))
        addEdgeBlocks(branch, target);
      else if (failed(chooseThenBranch(branch, target)))
        return failure();
    }
  }
  return success();
}

} // namespace spvflow::plugin
