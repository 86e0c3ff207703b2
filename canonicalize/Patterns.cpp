//===- Patterns.cpp - MLIR's rewrites, where they are right ---------------===//
//
// Each precondition here excludes the inputs on which a fold or a pattern of
// MLIR 22.1's SPIR-V dialect is wrong; docs/optimizer-faults.md has examples.
// Review them, and any new fold, when moving to another MLIR.
//
//===----------------------------------------------------------------------===//

#include "canonicalize/Patterns.h"

#include "dialect/Decorations.h"
#include "dialect/Opcode.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace spvflow::canonicalizer {
namespace {

/// Null if the op is in no module, or the module states no requirements.
spirv::VerCapExtAttr requirementsOf(Operation *op) {
  auto module = op->getParentOfType<spirv::ModuleOp>();
  return module ? module.getVceTripleAttr() : nullptr;
}

/// A rewrite drops an op's decorations. Most are hints or permissions, but a
/// driver needs NonUniform to index descriptors correctly.
bool mayBeNonUniform(Operation *op) {
  return mayHaveDecoration(op, spirv::Decoration::NonUniform);
}

/// A spirv.SpecConstantOperation must keep exactly one op in its region.
bool canReplace(Operation *op) {
  return !isa_and_present<spirv::SpecConstantOperationOp>(op->getParentOp()) &&
         !mayBeNonUniform(op);
}

/// MLIR takes every dense attribute for a vector, though it may hold a nested
/// array.
bool canExtractFromConstant(spirv::CompositeExtractOp op) {
  Attribute value;
  if (!matchPattern(op.getComposite(), m_Constant(&value)))
    return true;
  ArrayRef<Attribute> path = op.getIndices().getValue();
  for (; !path.empty() && isa<ArrayAttr>(value); path = path.drop_front()) {
    uint64_t index = cast<IntegerAttr>(path.front()).getValue().getZExtValue();
    if (index >= cast<ArrayAttr>(value).size())
      return false;
    value = cast<ArrayAttr>(value)[index];
  }
  return path.empty() || (path.size() == 1 && op.getType().isIntOrFloat());
}

/// MLIR looks past each insertion at other indices, even one that writes a part
/// of the extracted element or a composite that holds it.
bool canFoldExtraction(spirv::CompositeExtractOp op) {
  Value composite = op.getComposite();
  while (auto insert = composite.getDefiningOp<spirv::CompositeInsertOp>()) {
    auto [read, written] = llvm::mismatch(op.getIndices().getValue(),
                                          insert.getIndices().getValue());
    if (read == op.getIndices().end() || written == insert.getIndices().end())
      return op.getIndices() == insert.getIndices();
    composite = insert.getComposite();
  }
  // It also asks for the number of elements, which a cooperative matrix lacks,
  // and takes a vector of one for a scalar.
  if (auto construct = composite.getDefiningOp<spirv::CompositeConstructOp>())
    return !isa<spirv::CooperativeMatrixType>(construct.getType()) &&
           (!isa<VectorType>(construct.getType()) ||
            llvm::none_of(construct->getOperandTypes(),
                          llvm::IsaPred<VectorType>));
  return canExtractFromConstant(op);
}

bool canFold(Operation *op) {
  auto extract = dyn_cast<spirv::CompositeExtractOp>(op);
  return canReplace(op) && (!extract || canFoldExtraction(extract));
}

/// MLIR divides one constant divisor by the other, and crashes on a zero.
bool canCombineRemainders(spirv::UModOp op) {
  Attribute divisor;
  if (!matchPattern(op.getOperand2(), m_Constant(&divisor)))
    return false;
  if (auto vector = dyn_cast<DenseIntElementsAttr>(divisor))
    return llvm::none_of(vector, std::mem_fn(&APInt::isZero));
  return isa<IntegerAttr>(divisor) && !matchPattern(divisor, m_Zero());
}

/// MLIR puts the folded halves of a result into spirv.Constant ops, which
/// cannot hold poison.
bool hasNoPoison(Operation *op) {
  return llvm::none_of(op->getOperands(), [](Value operand) {
    return matchPattern(operand, m_Op("ub.poison"));
  });
}

/// MLIR turns an if/else of two stores into a select and one store. It forgets
/// the op's results and the arms' arguments, and which types a select may have.
bool canConvertToSelect(spirv::SelectionOp op) {
  if (op.getNumResults() != 0)
    return false;
  for (Block &block : op.getBody()) {
    if (block.getNumArguments() != 0)
      return false;
    auto store = dyn_cast<spirv::StoreOp>(block.front());
    if (!store)
      continue;
    spirv::VerCapExtAttr requirements = requirementsOf(op);
    // Before SPIR-V 1.4, one Boolean cannot select between vectors. The pass
    // that deduces a missing version does not know that.
    if (!canComputeWith(store.getValue(), op) ||
        (isa<VectorType>(store.getValue().getType()) &&
         (!requirements || requirements.getVersion() < spirv::Version::V_1_4)))
      return false;
  }
  return true;
}

bool canApplyPatterns(Operation *op) {
  return canReplace(op) &&
         TypeSwitch<Operation *, bool>(op)
             .Case([](spirv::AccessChainOp chain) {
               Operation *base = chain.getBasePtr().getDefiningOp();
               return base && !mayBeNonUniform(base);
             })
             .Case([](spirv::IAddCarryOp add) {
               return !matchPattern(add.getOperand2(), m_Zero()) &&
                      hasNoPoison(add);
             })
             .Case<spirv::SMulExtendedOp, spirv::UMulExtendedOp>(hasNoPoison)
             .Case(canCombineRemainders)
             .Case(canConvertToSelect)
             .Default(true);
}

/// One of MLIR's patterns for the SPIR-V dialect, behind its precondition.
class GuardedPattern : public RewritePattern {
public:
  GuardedPattern(StringRef root, std::unique_ptr<RewritePattern> pattern)
      : RewritePattern(root, pattern->getBenefit(), pattern->getContext()),
        pattern(std::move(pattern)) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    return canApplyPatterns(op) ? pattern->matchAndRewrite(op, rewriter)
                                : failure();
  }

private:
  std::unique_ptr<RewritePattern> pattern;
};

/// Folds an op before any other pattern is tried, as the driver would.
struct GuardedFold : RewritePattern {
  static constexpr unsigned kBenefit = 1000;

  explicit GuardedFold(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), kBenefit, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    SmallVector<Value> results;
    if (!canFold(op) || failed(rewriter.tryFold(op, results)))
      return failure();
    if (results.empty())
      rewriter.modifyOpInPlace(op, [] {});
    else
      rewriter.replaceOp(op, results);
    return success();
  }
};

/// x + 0 gives the sum x and the carry 0. MLIR's pattern swaps the two.
LogicalResult foldAddCarryOfZero(spirv::IAddCarryOp op,
                                 PatternRewriter &rewriter) {
  if (!canReplace(op) || !matchPattern(op.getOperand2(), m_Zero()))
    return failure();
  rewriter.replaceOpWithNewOp<spirv::CompositeConstructOp>(op, op.getType(),
                                                           op->getOperands());
  return success();
}

} // namespace

bool mayHaveDecoration(Operation *op, spirv::Decoration decoration) {
  auto isIt = [&](NamedAttribute attribute) {
    return attribute.getName() == dialect::raw::kDecorations ||
           dialect::decorationNamed(attribute.getName()) == decoration;
  };
  auto decorates = [](Operation *user) {
    return !user->isRegistered() &&
           llvm::is_contained({spv::Op::OpDecorate, spv::Op::OpDecorateId,
                               spv::Op::OpDecorateString},
                              dialect::opcodeOf(user));
  };
  return llvm::any_of(op->getDiscardableAttrs(), isIt) ||
         llvm::any_of(op->getUsers(), decorates);
}

bool canComputeWith(Value value, Operation *user) {
  Type type = getElementTypeOrSelf(value);
  Operation *definition = value.getDefiningOp();
  if (!type.isIntOrFloat() ||
      (definition && dialect::opcodeOf(definition) == spv::Op::OpFConvert &&
       mayHaveDecoration(definition, spirv::Decoration::FPRoundingMode)))
    return false;
  unsigned width = type.getIntOrFloatBitWidth();
  spirv::VerCapExtAttr requirements = requirementsOf(user);
  if (width == 1 || width >= 32 || !requirements)
    return true;
  auto has = [&](spirv::Capability capability) {
    return llvm::is_contained(requirements.getCapabilities(), capability);
  };
  return (type.isInteger(8) && has(spirv::Capability::Int8)) ||
         (type.isInteger(16) && has(spirv::Capability::Int16)) ||
         (type.isF16() && has(spirv::Capability::Float16));
}

RewritePatternSet collectPatterns(MLIRContext *context) {
  RewritePatternSet patterns(context);
  patterns.add<GuardedFold>(context);
  for (Dialect *dialect : context->getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName name : context->getRegisteredOperations()) {
    if (!isa<spirv::SPIRVDialect>(name.getDialect())) {
      name.getCanonicalizationPatterns(patterns, context);
      continue;
    }
    RewritePatternSet unguarded(context);
    name.getCanonicalizationPatterns(unguarded, context);
    for (auto &pattern : unguarded.getNativePatterns())
      patterns.add(std::make_unique<GuardedPattern>(name.getStringRef(),
                                                    std::move(pattern)));
  }
  if (context->getLoadedDialect<spirv::SPIRVDialect>())
    patterns.add(foldAddCarryOfZero);
  return patterns;
}

} // namespace spvflow::canonicalizer
