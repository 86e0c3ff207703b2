//===- IntegerOps.cpp - Integer, bit and Boolean instructions -------------===//

#include "runtime/interpreter/ops/Componentwise.h"

#include "llvm/ADT/APInt.h"

#include <bit>

using llvm::APInt;

namespace spvflow::interpreter {
namespace {

using R = IntResult;
using X = const Ints &;

constexpr Semantics op(llvm::StringRef names, R (*compute)(X),
                       uint16_t weight = 1) {
  return {.names = names,
          .run = runComponentwise,
          .prepare = prepareComponentwise,
          .onInts = compute,
          .weight = weight};
}

constexpr Semantics twoResults(llvm::StringRef names, R (*compute)(X)) {
  return {.names = names, .run = runTwoResults, .onInts = compute, .weight = 2};
}

template <typename Operation, bool mayWrap>
void prepareInlined(Preparation &preparation) {
  Instruction &inst = preparation.inst;
  if constexpr (mayWrap)
    preparation.readDecorations();
  if (!hasComponents(preparation))
    return;
  inst.execute = fastestVersionOf<runInlinedInts<Operation>>();
  if constexpr (mayWrap)
    if (inst.noSignedWrap || inst.noUnsignedWrap)
      inst.execute = fastestVersionOf<runInlinedIntsWithoutWrap<Operation>>();
}

/// A frequent instruction, which gets a vectorized loop of its own.
template <bool mayWrap = false, typename Operation>
constexpr Semantics hot(llvm::StringRef names, Operation compute,
                        void (*run)(const Lane &) = runComponentwise) {
  return {names, run, prepareInlined<Operation, mayWrap>, compute};
}
/// For one that takes NoSignedWrap and NoUnsignedWrap.
constexpr bool kMayWrap = true;

/// `value`, unless a wrap that the instruction rules out has happened.
R unlessWrapped(X x, uint64_t value, bool signedWrap, bool unsignedWrap) {
  return {value,
          !((x.noSignedWrap & signedWrap) | (x.noUnsignedWrap & unsignedWrap))};
}

constexpr auto add = [](X x) {
  uint64_t sum = x.a + x.b, sign = signBitOf(x.width);
  return unlessWrapped(x, sum, (x.a ^ sum) & (x.b ^ sum) & sign,
                       ((x.a & x.b) | ((x.a | x.b) & ~sum)) & sign);
};

constexpr auto subtract = [](X x) {
  uint64_t rest = x.a - x.b;
  return unlessWrapped(x, rest, (x.a ^ x.b) & (x.a ^ rest) & signBitOf(x.width),
                       x.a < x.b);
};

/// With one factor moved to the top of 64 bits, a wrap is an overflow.
constexpr auto multiply = [](X x) {
  uint64_t top = x.a << (64 - x.width), unsignedProduct = 0;
  int64_t signedProduct = 0;
  return unlessWrapped(
      x, x.a * x.b,
      __builtin_mul_overflow(static_cast<int64_t>(top), x.sb, &signedProduct),
      __builtin_mul_overflow(top, x.b, &unsignedProduct));
};

constexpr auto negate = [](X x) {
  return unlessWrapped(x, -x.a, x.a == signBitOf(x.width), false);
};

/// Vector units lack this shift for 64 bits.
uint64_t shiftRightSigned(int64_t value, uint64_t amount) {
  uint64_t sign = value < 0 ? UINT64_MAX : 0;
  return ((value ^ sign) >> amount % 64) ^ sign;
}

constexpr auto shiftLeft = [](X x) {
  uint64_t bits = x.a << x.b % 64 & maskOf(x.width);
  R result =
      unlessWrapped(x, bits,
                    shiftRightSigned(extendSign(bits, signBitOf(x.width)),
                                     x.b) != static_cast<uint64_t>(x.sa),
                    bits >> x.b % 64 != x.a);
  result.isDefined &= x.b < x.width;
  return result;
};

APInt wrap(X x, uint64_t bits) { return {x.width, bits, false, true}; }
uint64_t ones(uint64_t count) {
  return llvm::maskTrailingOnes<uint64_t>(count);
}

uint64_t highProduct(X x, bool isSigned) {
  APInt a = wrap(x, x.a), b = wrap(x, x.b);
  return (isSigned ? llvm::APIntOps::mulhs(a, b) : llvm::APIntOps::mulhu(a, b))
      .getZExtValue();
}

template <APInt (APInt::*operation)(const APInt &) const>
R viaAPInt(X x) {
  return (wrap(x, x.a).*operation)(wrap(x, x.b)).getZExtValue();
}
template <APInt (*operation)(const APInt &, const APInt &)>
R viaFunction(X x) {
  return operation(wrap(x, x.a), wrap(x, x.b)).getZExtValue();
}

bool fieldFits(X x, uint64_t offset, uint64_t count) {
  return offset <= x.width && count <= x.width - offset;
}

R insertField(X x) {
  if (!fieldFits(x, x.c, x.d))
    return {};
  return x.d ? (x.a & ~(ones(x.d) << x.c)) | (x.b & ones(x.d)) << x.c : x.a;
}

R extractField(X x, bool isSigned) {
  if (!fieldFits(x, x.b, x.c))
    return {};
  if (!x.c)
    return 0;
  uint64_t field = x.a >> x.b & ones(x.c);
  return isSigned ? llvm::SignExtend64(field, x.c) : field;
}

/// OpenCL defines these products for factors of 24 bits only.
R multiply24(X x, bool isSigned) {
  bool fits = isSigned ? llvm::isInt<24>(x.sa) && llvm::isInt<24>(x.sb)
                       : llvm::isUInt<24>(x.a | x.b);
  return fits ? R(x.a * x.b + x.c) : R();
}

R multiplyAddSaturating(X x, bool isSigned) {
  auto wide = [&](uint64_t bits) {
    return isSigned ? wrap(x, bits).sext(130) : wrap(x, bits).zext(130);
  };
  APInt sum = wide(x.a) * wide(x.b) + wide(x.c);
  return (isSigned ? sum.truncSSat(x.width) : sum.truncUSat(x.width))
      .getZExtValue();
}

/// Unlike a shift by too much, a bad division is undefined behaviour and not
/// just an undefined value.
template <bool isSigned>
void runDivision(const Lane &lane) {
  unsigned width = std::max(lane.resultType().scalar().width, 1U);
  for (size_t index = 0; index < lane.resultType().cells; ++index) {
    Cell a = lane.component(0, index), b = lane.component(1, index);
    if (!b.undef && !b.bits)
      return lane.fault(rule::kUndefinedBehavior, "division by zero");
    if (isSigned && !a.undef && !b.undef && b.bits == ones(width) &&
        a.bits == uint64_t{1} << (width - 1))
      return lane.fault(rule::kUndefinedBehavior, "signed division overflows");
  }
  runComponentwise(lane);
}

void runShaderRemainder(const Step &step) {
  runCalledInts(step);
  uint64_t all = 0;
  for (size_t index = 0; index < step.resultType().cells; ++index) {
    Components in(step, index);
    step.lanes.forEach(
        [&](size_t lane) { all |= in.bits[0][lane] | in.bits[1][lane]; });
  }
  if (all & signBitOf(step.resultType().scalar().width))
    step.noteCaveat("Vulkan leaves a remainder of negative numbers undefined");
}

void prepareRemainder(Preparation &preparation) {
  if (hasComponents(preparation))
    preparation.inst.execute =
        preparation.isKernel() ? runCalledInts : runShaderRemainder;
}

constexpr Semantics
division(llvm::StringRef name, R (*compute)(X), void (*run)(const Lane &),
         void (*prepare)(Preparation &) = prepareComponentwise) {
  return {.names = name,
          .run = run,
          .prepare = prepare,
          .onInts = compute,
          .weight = 2};
}

void prepareAbs(Preparation &preparation) {
  preparation.readDecorations();
  prepareComponentwise(preparation);
}

R absolute(X x) { return x.sa < 0 ? negate(x) : x.a; }

bool canDivide(X x) {
  return x.sb != 0 && (x.sb != -1 || x.a != signBitOf(x.width));
}

R signedModulo(X x) {
  if (!canDivide(x))
    return {};
  int64_t rest = x.sa % x.sb;
  return rest && (rest < 0) != (x.sb < 0) ? rest + x.sb : rest;
}

/// An operand of all zeros, or all ones, decides the result by itself.
template <bool allOnes>
void runAbsorbing(const Lane &lane) {
  runComponentwise(lane);
  uint64_t absorbing = allOnes ? ones(lane.resultType().scalar().width) : 0;
  for (size_t index = 0; index < lane.resultType().cells; ++index)
    for (size_t operand = 0; operand < 2; ++operand)
      if (Cell value = lane.component(operand, index);
          !value.undef && value.bits == absorbing)
        lane.set(index, value);
}

/// Bit `i` of the fourth operand is the result where the bits of the first
/// three, from the lowest up, spell `i`.
R applyTruthTable(X x) {
  uint64_t result = 0;
  for (unsigned row = 0; row < 8; ++row)
    if (x.d >> row & 1)
      result |= (row & 1 ? x.a : ~x.a) & (row & 2 ? x.b : ~x.b) &
                (row & 4 ? x.c : ~x.c);
  return {result, x.d <= UINT8_MAX};
}

} // namespace

llvm::ArrayRef<Semantics> integerSemantics() {
  // clang-format off
  static constexpr Semantics table[] = {
    hot<kMayWrap>("IAdd", add),
    hot<kMayWrap>("ISub", subtract),
    hot<kMayWrap>("IMul", multiply, runAbsorbing<false>),
    hot<kMayWrap>("SNegate", negate),
    division("UDiv", [](X x) { return x.b ? R(x.a / x.b) : R(); }, runDivision<false>),
    division("UMod", [](X x) { return x.b ? R(x.a % x.b) : R(); }, runDivision<false>),
    division("SDiv", [](X x) { return canDivide(x) ? R(x.sa / x.sb) : R(); }, runDivision<true>),
    division("SRem", [](X x) { return canDivide(x) ? R(x.sa % x.sb) : R(); }, runDivision<true>, prepareRemainder),
    division("SMod", signedModulo, runDivision<true>, prepareRemainder),
    twoResults("IAddCarry", [](X x) -> R { return x.second ? x.a > (~x.b & ones(x.width)) : x.a + x.b; }),
    twoResults("ISubBorrow", [](X x) -> R { return x.second ? x.a < x.b : x.a - x.b; }),
    twoResults("UMulExtended", [](X x) -> R { return x.second ? highProduct(x, false) : x.a * x.b; }),
    twoResults("SMulExtended", [](X x) -> R { return x.second ? highProduct(x, true) : x.a * x.b; }),

    hot("BitwiseAnd LogicalAnd", [](X x) -> R { return x.a & x.b; }, runAbsorbing<false>),
    hot("BitwiseOr LogicalOr", [](X x) -> R { return x.a | x.b; }, runAbsorbing<true>),
    hot("BitwiseXor", [](X x) -> R { return x.a ^ x.b; }),
    hot("Not LogicalNot", [](X x) -> R { return ~x.a; }),
    hot<kMayWrap>("ShiftLeftLogical", shiftLeft),
    hot("ShiftRightLogical", [](X x) { return R(x.a >> x.b % 64, x.b < x.width); }),
    hot("ShiftRightArithmetic", [](X x) { return R(shiftRightSigned(x.sa, x.b), x.b < x.width); }),
    op("BitCount CL.popcount", [](X x) -> R { return std::popcount(x.a); }),
    op("BitReverse", [](X x) -> R { return llvm::reverseBits(x.a) >> (64 - x.width); }),
    op("BitFieldInsert", insertField),
    op("BitFieldSExtract", [](X x) { return extractField(x, true); }),
    op("BitFieldUExtract", [](X x) { return extractField(x, false); }),

    hot("IEqual LogicalEqual PtrEqual", [](X x) -> R { return x.a == x.b; }),
    hot("INotEqual LogicalNotEqual PtrNotEqual", [](X x) -> R { return x.a != x.b; }),
    hot("ULessThan", [](X x) -> R { return x.a < x.b; }),
    hot("ULessThanEqual", [](X x) -> R { return x.a <= x.b; }),
    hot("UGreaterThan", [](X x) -> R { return x.a > x.b; }),
    hot("UGreaterThanEqual", [](X x) -> R { return x.a >= x.b; }),
    hot("SLessThan", [](X x) -> R { return x.sa < x.sb; }),
    hot("SLessThanEqual", [](X x) -> R { return x.sa <= x.sb; }),
    hot("SGreaterThan", [](X x) -> R { return x.sa > x.sb; }),
    hot("SGreaterThanEqual", [](X x) -> R { return x.sa >= x.sb; }),

    {"GL.SAbs CL.s_abs", runComponentwise, prepareAbs, absolute},
    op("CL.u_abs", [](X x) -> R { return x.a; }),
    op("GL.SSign", [](X x) -> R { return (x.sa > 0) - (x.sa < 0); }),
    hot("GL.SMin CL.s_min", [](X x) -> R { return std::min(x.sa, x.sb); }),
    hot("GL.SMax CL.s_max", [](X x) -> R { return std::max(x.sa, x.sb); }),
    hot("GL.UMin CL.u_min", [](X x) -> R { return std::min(x.a, x.b); }),
    hot("GL.UMax CL.u_max", [](X x) -> R { return std::max(x.a, x.b); }),
    op("GL.SClamp CL.s_clamp", [](X x) { return x.sb <= x.sc ? R(std::clamp(x.sa, x.sb, x.sc)) : R(); }),
    op("GL.UClamp CL.u_clamp", [](X x) { return x.b <= x.c ? R(std::clamp(x.a, x.b, x.c)) : R(); }),
    op("GL.FindILsb", [](X x) -> R { return x.a ? std::countr_zero(x.a) : -1; }),
    op("GL.FindUMsb", [](X x) -> R { return 63 - std::countl_zero(x.a); }),
    op("GL.FindSMsb", [](X x) -> R { return 63 - std::countl_zero<uint64_t>(x.sa < 0 ? ~x.sa : x.sa); }),

    op("CL.clz UCountLeadingZerosINTEL", [](X x) -> R { return wrap(x, x.a).countl_zero(); }),
    op("CL.ctz UCountTrailingZerosINTEL", [](X x) -> R { return wrap(x, x.a).countr_zero(); }),
    op("CL.rotate", [](X x) -> R { return wrap(x, x.a).rotl(x.b % x.width).getZExtValue(); }),
    op("CL.s_add_sat IAddSatINTEL", viaAPInt<&APInt::sadd_sat>, 4),
    op("CL.u_add_sat UAddSatINTEL", viaAPInt<&APInt::uadd_sat>, 4),
    op("CL.s_sub_sat ISubSatINTEL", viaAPInt<&APInt::ssub_sat>, 4),
    op("CL.u_sub_sat USubSatINTEL", viaAPInt<&APInt::usub_sat>, 4),
    op("CL.s_hadd IAverageINTEL", viaFunction<llvm::APIntOps::avgFloorS>, 4),
    op("CL.u_hadd UAverageINTEL", viaFunction<llvm::APIntOps::avgFloorU>, 4),
    op("CL.s_rhadd IAverageRoundedINTEL", viaFunction<llvm::APIntOps::avgCeilS>, 4),
    op("CL.u_rhadd UAverageRoundedINTEL", viaFunction<llvm::APIntOps::avgCeilU>, 4),
    op("CL.s_abs_diff AbsISubINTEL", [](X x) -> R { return x.sa > x.sb ? x.a - x.b : x.b - x.a; }),
    op("CL.u_abs_diff AbsUSubINTEL", [](X x) -> R { return x.a > x.b ? x.a - x.b : x.b - x.a; }),
    op("CL.s_mul_hi CL.s_mad_hi", [](X x) -> R { return highProduct(x, true) + x.c; }, 16),
    op("CL.u_mul_hi CL.u_mad_hi", [](X x) -> R { return highProduct(x, false) + x.c; }, 16),
    op("BitwiseFunctionINTEL", applyTruthTable, 4),
    op("IMul32x16INTEL", [](X x) -> R { return x.a * llvm::SignExtend64<16>(x.b); }),
    op("UMul32x16INTEL", [](X x) -> R { return x.a * (x.b & 0xffff); }),
    op("CL.s_mul24 CL.s_mad24", [](X x) { return multiply24(x, true); }),
    op("CL.u_mul24 CL.u_mad24", [](X x) { return multiply24(x, false); }),
    op("CL.s_mad_sat", [](X x) { return multiplyAddSaturating(x, true); }, 40),
    op("CL.u_mad_sat", [](X x) { return multiplyAddSaturating(x, false); }, 40),
    op("CL.s_upsample CL.u_upsample", [](X x) { return x.width < 64 ? R(x.a << x.width | x.b) : R(); }),
    op("CL.bitselect", [](X x) -> R { return (x.a & ~x.c) | (x.b & x.c); }),
  };
  // clang-format on
  return table;
}

} // namespace spvflow::interpreter
