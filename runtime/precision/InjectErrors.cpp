//===- InjectErrors.cpp - Makes a module as imprecise as allowed ----------===//

#include "runtime/precision/InjectErrors.h"
#include "dialect/Decorations.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

#include <cmath>
#include <numbers>

using mlir::FloatType;
using mlir::Operation;
using mlir::Type;
using mlir::Value;
namespace spirv = mlir::spirv;

namespace spvflow::runtime {
namespace {

/// The type of a float or of a vector's floats; else null.
FloatType floatTypeOf(Type type) {
  auto vector = llvm::dyn_cast<mlir::VectorType>(type);
  return llvm::dyn_cast<FloatType>(vector ? vector.getElementType() : type);
}

bool isDecorated(Operation *op, spv::Decoration kind) {
  dialect::Decorations all;
  return succeeded(dialect::readDecorations(op, all)) &&
         llvm::any_of(all, [&](const auto &each) { return each.kind == kind; });
}

std::optional<ImpreciseOp> classify(Operation *op, bool isKernel) {
  FloatType type = op->getNumResults() == 1
                       ? floatTypeOf(op->getResult(0).getType())
                       : FloatType();
  if (!type || op->getNumOperands() == 0)
    return std::nullopt;
  llvm::StringRef name = op->getName().getStringRef();
  if (!name.consume_front(dialect::raw::kPrefix))
    name.consume_front("spirv.");
  unsigned width = type.getWidth();
  int precision = static_cast<int>(type.getFPMantissaWidth());
  std::optional<ErrorBound> bound;
  if (isKernel) {
    bound = openclErrorBound(name, width);
    // Fast-math flags let a kernel's additions be rearranged, as a shader's
    // are.
    if (!bound && isDecorated(op, spv::Decoration::FPFastMathMode))
      bound = vulkanErrorBound(name, width);
  } else if (isDecorated(op, spv::Decoration::RelaxedPrecision)) {
    bound = vulkanErrorBound(name, 16);
    precision = std::min(precision, 11);
    // What is exact in 32 bits need not be so in 16.
    if (bound)
      bound->ulps = std::max(bound->ulps, 1.0);
  } else {
    bound = vulkanErrorBound(name, width);
    // Vulkan promises doubles no more than single precision.
    precision = std::min(precision, 24);
  }
  if (!bound)
    return std::nullopt;
  return ImpreciseOp{op, *bound, std::ldexp(1, 1 - precision)};
}

/// Builds the ops that compute an ErrorBound, in the type of the result. It
/// uses OpenCL's functions, which are defined for all operands.
class ErrorBuilder {
public:
  explicit ErrorBuilder(const ImpreciseOp &imprecise)
      : op(imprecise.op), bound(imprecise.bound), epsilon(imprecise.epsilon),
        builder(op->getContext()), result(op->getResult(0)),
        type(result.getType()) {
    builder.setInsertionPointAfter(op);
  }

  void inject(Direction direction) {
    auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
    Value error = add(mul(abs(result), constant(bound.ulps * epsilon)),
                      evaluateFormula());
    // Infinities and NaNs have no error.
    error = select(less(error, constant(INFINITY)), error, constant(0));
    Value up = add(result, error), down = sub(result, error);
    Value moved = direction == Direction::Up     ? up
                  : direction == Direction::Down ? down
                                                 : select(isOdd(), up, down);
    for (mlir::OpOperand *use : uses)
      use->set(moved);
  }

  void flush(mlir::OpOperand &operand) {
    builder.setInsertionPoint(op);
    Value x = operand.get();
    type = x.getType();
    FloatType scalar = floatTypeOf(type);
    Value smallest =
        splat(builder.getFloatAttr(scalar, llvm::APFloat::getSmallestNormalized(
                                               scalar.getFloatSemantics())));
    // The product keeps the sign.
    operand.set(select(less(abs(x), smallest), mul(x, constant(0)), x));
  }

  void dropNonFinite() {
    auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
    Value finite =
        select(less(abs(result), constant(INFINITY)), result, constant(0));
    for (mlir::OpOperand *use : uses)
      use->set(finite);
  }

private:
  template <typename Op, typename... Operands>
  Value create(Type resultType, Operands... operands) {
    return Op::create(builder, op->getLoc(), mlir::TypeRange(resultType),
                      mlir::ValueRange{operands...});
  }
  Type shaped(Type element) const {
    auto vector = llvm::dyn_cast<mlir::VectorType>(type);
    return vector ? Type(vector.clone(element)) : element;
  }
  Value splat(mlir::TypedAttr scalar) {
    Type whole = shaped(scalar.getType());
    mlir::Attribute value = scalar;
    if (auto vector = llvm::dyn_cast<mlir::VectorType>(whole))
      value = mlir::DenseElementsAttr::get(vector, value);
    return spirv::ConstantOp::create(builder, op->getLoc(), whole, value);
  }
  Value constant(double value) {
    return splat(builder.getFloatAttr(floatTypeOf(type), value));
  }
  Value abs(Value x) { return create<spirv::CLFAbsOp>(x.getType(), x); }
  Value add(Value x, Value y) { return create<spirv::FAddOp>(type, x, y); }
  Value sub(Value x, Value y) { return create<spirv::FSubOp>(type, x, y); }
  Value mul(Value x, Value y) { return create<spirv::FMulOp>(type, x, y); }
  Value less(Value x, Value y) {
    return create<spirv::FOrdLessThanOp>(shaped(builder.getI1Type()), x, y);
  }
  Value select(Value condition, Value x, Value y) {
    return create<spirv::SelectOp>(type, condition, x, y);
  }

  Value isOdd() {
    Type scalar = builder.getIntegerType(floatTypeOf(type).getWidth());
    Type integer = shaped(scalar);
    Value one = splat(builder.getIntegerAttr(scalar, 1));
    Value count = create<spirv::BitCountOp>(
        integer, create<spirv::BitcastOp>(integer, result));
    return create<spirv::IEqualOp>(
        shaped(builder.getI1Type()),
        create<spirv::BitwiseAndOp>(integer, count, one), one);
  }

  /// Not zero if the op has rounded its result.
  Value roundingError(Value x, Value y) {
    if (bound.formula == ErrorBound::RoundedProduct)
      return abs(create<spirv::CLFmaOp>(type, x, y, sub(constant(0), result)));
    if (op->getName().getStringRef().ends_with("FSub"))
      y = sub(constant(0), y);
    return add(abs(sub(sub(result, x), y)), abs(sub(sub(result, y), x)));
  }

  Value applyToMagnitudes() {
    mlir::IRMapping magnitudes;
    for (Value operand : op->getOperands())
      if (floatTypeOf(operand.getType()))
        magnitudes.map(operand, abs(operand));
    return builder.clone(*op, magnitudes)->getResult(0);
  }

  Value evaluateFormula() {
    Value unit = constant(bound.factor * epsilon);
    Value x = op->getOperands().front(), y = op->getOperands().back();
    auto sine = [&] {
      return mul(unit, create<spirv::CLFMaxOp>(
                           type, constant(1),
                           mul(abs(x), constant(std::numbers::inv_pi))));
    };
    switch (bound.formula) {
    case ErrorBound::Absolute:
      return unit;
    case ErrorBound::RoundedSum:
    case ErrorBound::RoundedProduct:
      return select(less(constant(0), roundingError(x, y)),
                    mul(unit, abs(result)), constant(0));
    case ErrorBound::SumOfTerms:
      return mul(unit, applyToMagnitudes());
    case ErrorBound::Exponential:
      return mul(mul(unit, abs(result)), abs(x));
    case ErrorBound::Hyperbolic:
      return mul(mul(unit, add(constant(1), abs(result))),
                 add(constant(2), abs(x)));
    case ErrorBound::Blend:
      return mul(mul(unit, add(abs(x), abs(op->getOperand(1)))),
                 add(constant(1), abs(op->getOperands().back())));
    case ErrorBound::Power:
      return mul(mul(unit, abs(result)),
                 add(abs(y), abs(create<spirv::CLLogOp>(type, abs(result)))));
    case ErrorBound::Sine:
      return sine();
    case ErrorBound::Tangent:
      return mul(sine(), add(constant(1), mul(result, result)));
    case ErrorBound::Remainder: {
      Value error = mul(unit, abs(x));
      Value distance =
          create<spirv::CLFMinOp>(type, abs(result), sub(abs(y), abs(result)));
      return select(less(distance, error), add(abs(y), error), error);
    }
    }
    llvm_unreachable("unknown formula");
  }

  Operation *op;
  ErrorBound bound;
  double epsilon;
  mlir::OpBuilder builder;
  Value result;
  Type type;
};

} // namespace

std::vector<ImpreciseOp> findImpreciseOps(Operation *module, bool isKernel) {
  std::vector<ImpreciseOp> all;
  for (auto function : module->getRegion(0).getOps<spirv::FuncOp>())
    function.walk([&](Operation *op) {
      if (llvm::isa<spirv::SpecConstantOperationOp>(op->getParentOp()))
        return;
      if (std::optional<ImpreciseOp> imprecise = classify(op, isKernel))
        all.push_back(*imprecise);
    });
  return all;
}

void injectError(const ImpreciseOp &imprecise, Direction direction) {
  ErrorBuilder(imprecise).inject(direction);
}

void flushDenormals(const ImpreciseOp &imprecise) {
  for (mlir::OpOperand &operand : imprecise.op->getOpOperands())
    if (floatTypeOf(operand.get().getType()))
      ErrorBuilder(imprecise).flush(operand);
}

void dropNonFinite(const ImpreciseOp &imprecise) {
  ErrorBuilder(imprecise).dropNonFinite();
}

} // namespace spvflow::runtime
