//===- Arithmetic.cpp - One random op on a value --------------------------===//

#include "fuzz/computations/Arithmetic.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/bit.h"

#include <cfloat>
#include <cmath>

using namespace mlir;

namespace spvflow::fuzz {
namespace {

unsigned widthOf(Value value) {
  return getElementTypeOrSelf(value).getIntOrFloatBitWidth();
}

bool isSigned(Value value) {
  return getElementTypeOrSelf(value).isSignedInteger();
}

/// The value and a second operand, in either order.
std::array<Value, 2> drawOperands(Emitter &e, Value value) {
  Value other = e.random.oneIn(12) ? value : e.leaf(value.getType());
  return e.random.oneIn(3) ? std::array{other, value}
                           : std::array{value, other};
}

Step emitBinary(Emitter &e, Value value) {
  auto [left, right] = drawOperands(e, value);
  return emitJoin(e, left, right);
}

Step emitNegation(Emitter &e, Value value) {
  StringRef name = e.random.oneIn(3) ? "Not" : "SNegate";
  return {e.op(name, value), name};
}

/// Replaces -1, 0 and 1, so that the value and its negation can divide.
Value makeDivisor(Emitter &e, Value value) {
  mlir::Type type = value.getType();
  Value isSmall =
      e.compare("ULessThan", {e.op("IAdd", {value, e.integer(type, 1)}),
                              e.integer(type, 3)});
  Value divisor = e.op("Select", {isSmall, e.integer(type, 3), value});
  return e.random.oneIn(2) ? e.op("SNegate", divisor) : divisor;
}

Step emitDivision(Emitter &e, Value value) {
  static constexpr StringLiteral kNames[] = {"SDiv", "SDiv", "SRem",
                                             "SMod", "UDiv", "UMod"};
  StringRef name =
      e.random.pick(ArrayRef(kNames).drop_back(2 * isSigned(value)));
  mlir::Type type = value.getType();
  if (e.random.oneIn(5))
    return {e.op(name, {e.leaf(type), makeDivisor(e, value)}), name};
  Value divisor = e.constant(type, [&] {
    APInt bits =
        APInt(64, e.drawBoundary(widthOf(value))).trunc(widthOf(value));
    return bits.isZero() || (bits.isAllOnes() && name.front() == 'S')
               ? 2
               : bits.getZExtValue();
  });
  return {e.op(name, {value, divisor}), name};
}

Step emitShift(Emitter &e, Value value) {
  static constexpr StringLiteral kNames[] = {
      "ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"};
  StringRef name = e.random.pick(kNames);
  unsigned width = widthOf(value);
  mlir::Type type = value.getType();
  mlir::Type amountType =
      e.random.oneIn(4) ? Emitter::withElement(type, e.b.getI32Type()) : type;
  const unsigned amounts[] = {0, 1, 3, width / 2, width - 2, width - 1};
  Value amount =
      e.random.oneIn(6)
          ? e.op("BitwiseAnd",
                 {e.input(amountType), e.integer(amountType, width - 1)})
          : e.constant(amountType, [&] { return e.random.pick(amounts); });
  return {e.op(name, type, {value, amount}), name};
}

/// Converts to another width, sometimes applies an op there, and converts back.
Step emitConversion(Emitter &e, Value value) {
  unsigned width = 8 << e.random.below(4);
  if (width == widthOf(value))
    width = width == 32 ? 16 : 32;
  auto convert = [&](Value from, mlir::Type to) {
    bool extendsSign =
        getElementTypeOrSelf(to).isSignedInteger() || e.random.oneIn(2);
    return e.op(extendsSign ? "SConvert" : "UConvert", to, from);
  };
  Value other = convert(
      value, Emitter::withElement(value.getType(), e.b.getIntegerType(width)));
  if (e.random.oneIn(2))
    other = emitBinary(e, other).result;
  return {convert(other, value.getType()), "conversion"};
}

/// Applies an op to the halves of a scalar, as a vector.
Step emitBitcast(Emitter &e, Value value) {
  if (isa<VectorType>(value.getType()) || widthOf(value) == 8)
    return emitConversion(e, value);
  Value halves =
      e.op("Bitcast",
           VectorType::get(2, e.b.getIntegerType(widthOf(value) / 2)), value);
  if (e.random.oneIn(2))
    halves = emitBinary(e, halves).result;
  return {e.op("Bitcast", value.getType(), halves), "Bitcast"};
}

/// One member of an op that gives two.
Step emitExtended(Emitter &e, Value value) {
  static constexpr StringLiteral kNames[] = {"SMulExtended", "UMulExtended",
                                             "IAddCarry", "ISubBorrow"};
  StringRef name = isSigned(value) ? kNames[0] : e.random.pick(kNames);
  mlir::Type type = value.getType();
  Value pair =
      e.op(name, spirv::StructType::get({type, type}), drawOperands(e, value));
  return {e.extract(pair, e.random.oneIn(2) ? 1 : 0), name};
}

Step emitMinOrMax(Emitter &e, Value value) {
  static constexpr StringLiteral kShader[] = {"GL.SMin", "GL.SMax", "GL.UMin",
                                              "GL.UMax"};
  static constexpr StringLiteral kKernel[] = {"CL.s_min", "CL.s_max",
                                              "CL.u_min", "CL.u_max"};
  StringRef name = e.random.pick(e.isKernel() ? kKernel : kShader);
  return {e.op(name, drawOperands(e, value)), name};
}

/// Only shaders have these ops, and Vulkan allows them only at 32 bits.
Step emitBitField(Emitter &e, Value value) {
  if (e.isKernel() || widthOf(value) != 32)
    return emitShift(e, value);
  static constexpr StringLiteral kNames[] = {"BitFieldInsert", "BitReverse",
                                             "BitFieldSExtract", "BitCount",
                                             "BitFieldUExtract"};
  StringRef name = e.random.pick(kNames);
  SmallVector<Value> operands{value};
  if (name == "BitFieldInsert")
    operands.push_back(e.leaf(value.getType()));
  if (name.starts_with("BitField")) {
    unsigned offset = e.random.oneIn(3) ? 0 : e.random.below(32);
    unsigned count =
        e.random.oneIn(3) ? 32 - offset : e.random.below(33 - offset);
    operands.append({e.index(offset), e.index(count)});
  }
  return {e.op(name, value.getType(), operands), name};
}

Step emitSelect(Emitter &e, Value value) {
  Value condition = emitComparison(e, value).result;
  auto [first, second] = drawOperands(e, value);
  return {e.op("Select", {condition, first, second}), "Select"};
}

} // namespace

Step emitJoin(Emitter &e, Value left, Value right) {
  static constexpr StringLiteral kNames[] = {
      "IAdd", "ISub", "IMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor"};
  StringRef name = e.random.pick(kNames);
  return {e.op(name, {left, right}), name};
}

Step emitIntegerStep(Emitter &e, Value value) {
  static constexpr Step (*kSteps[])(Emitter &, Value) = {
      emitBinary,   emitBinary,   emitBinary,     emitBinary,   emitBinary,
      emitBinary,   emitNegation, emitNegation,   emitNegation, emitDivision,
      emitDivision, emitDivision, emitShift,      emitShift,    emitBitcast,
      emitExtended, emitMinOrMax, emitConversion, emitBitField, emitSelect};
  return e.random.pick(kSteps)(e, value);
}

Step emitComparison(Emitter &e, Value value) {
  StringRef name = e.random.pick(kIntegerComparisons);
  return {e.compare(name, drawOperands(e, value)), name};
}

Step emitBooleanStep(Emitter &e, Value value) {
  static constexpr StringLiteral kNames[] = {"LogicalNot",   "LogicalNot",
                                             "LogicalAnd",   "LogicalOr",
                                             "LogicalEqual", "LogicalNotEqual"};
  StringRef name = e.random.pick(kNames);
  if (name == "LogicalNot")
    return {e.op(name, value), name};
  mlir::Type type = value.getType();
  std::array operands{value, value};
  if (e.random.oneIn(2))
    operands[1] = e.constant(type, [&] { return e.random.below(2); });
  else if (!e.random.oneIn(4))
    operands[1] =
        emitComparison(e, e.input(Emitter::withElement(type, e.b.getI32Type())))
            .result;
  e.random.shuffle(operands);
  return {e.op(name, operands), name};
}

Value emitFloatLeaf(Emitter &e, mlir::Type type) {
  // Vulkan lets an optimizer reassociate and ignore infinities, so only Kernels
  // get the extreme values.
  static constexpr float kModerate[] = {0, 1, -1, 2, 0.5F, -4, 3, 0.1F};
  static constexpr float kExtreme[] = {-0.0F,   INFINITY, -INFINITY,   NAN,
                                       FLT_MAX, FLT_MIN,  FLT_TRUE_MIN};
  if (e.random.oneIn(4))
    return e.input(type);
  return e.constant(type, [&] {
    return llvm::bit_cast<uint32_t>(e.isKernel() && e.random.oneIn(2)
                                        ? e.random.pick(kExtreme)
                                        : e.random.pick(kModerate));
  });
}

Step emitFloatStep(Emitter &e, Value value) {
  static constexpr StringLiteral kNames[] = {
      "FAdd", "FSub", "FMul", "FDiv", "FNegate", "Select", "ConvertSToF"};
  static constexpr StringLiteral kComparisons[] = {
      "FOrdEqual",   "FOrdNotEqual",   "FOrdLessThan",   "FOrdGreaterThanEqual",
      "FUnordEqual", "FUnordNotEqual", "FUnordLessThan", "FUnordLessThanEqual"};
  StringRef name = e.random.pick(kNames);
  mlir::Type type = value.getType();
  if (name == "FNegate")
    return {e.op(name, value), name};
  if (name == "ConvertSToF") {
    // A float holds every 16-bit integer, so the way back is defined too.
    mlir::Type integers = Emitter::withElement(type, e.b.getI16Type());
    Value real = e.op(name, type, e.leaf(integers));
    if (e.random.oneIn(2))
      real = e.op("ConvertUToF", type, e.op("ConvertFToS", integers, real));
    return {e.op("FAdd", {value, real}), name};
  }
  std::array operands{value, emitFloatLeaf(e, type)};
  e.random.shuffle(operands);
  if (name != "Select")
    return {e.op(name, operands), name};
  // Comparing a rounded result would turn a permitted error into a large one.
  name = e.random.pick(kComparisons);
  Value condition =
      e.compare(name, {emitFloatLeaf(e, type), emitFloatLeaf(e, type)});
  if (e.random.oneIn(2))
    condition = e.op("LogicalNot", condition);
  return {e.op("Select", {condition, operands[0], operands[1]}), name};
}

} // namespace spvflow::fuzz
