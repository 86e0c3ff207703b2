//===- IntegerOps.cpp - Integer, bit and Boolean instructions -------------===//

#include "runtime/interpreter/Machine.h"

#include "llvm/ADT/APInt.h"

#include <bit>

using llvm::APInt;

namespace spvflow::interpreter {
namespace {

using R = IntResult;
using X = const Ints &;

constexpr Semantics op(llvm::StringRef names, R (*compute)(X),
                       void (*run)(const Step &) = runComponentwise) {
  return {.names = names, .run = run, .onInts = compute};
}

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
    return std::nullopt;
  return x.d ? (x.a & ~(ones(x.d) << x.c)) | (x.b & ones(x.d)) << x.c : x.a;
}

R extractField(X x, bool isSigned) {
  if (!fieldFits(x, x.b, x.c))
    return std::nullopt;
  if (!x.c)
    return 0;
  uint64_t field = x.a >> x.b & ones(x.c);
  return isSigned ? llvm::SignExtend64(field, x.c) : field;
}

/// OpenCL defines these products for factors of 24 bits only.
R multiply24(X x, bool isSigned) {
  bool fits = isSigned ? llvm::isInt<24>(x.sa) && llvm::isInt<24>(x.sb)
                       : llvm::isUInt<24>(x.a | x.b);
  return fits ? R(x.a * x.b + x.c) : std::nullopt;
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
void runDivision(const Step &step) {
  unsigned width = std::max(step.resultType().scalar().width, 1U);
  for (size_t index = 0; index < step.resultType().cells; ++index) {
    Cell a = step.component(0, index), b = step.component(1, index);
    if (!b.undef && !b.bits)
      return step.fault("division by zero");
    if (isSigned && !a.undef && !b.undef && b.bits == ones(width) &&
        a.bits == uint64_t{1} << (width - 1))
      return step.fault("signed division overflows");
  }
  runComponentwise(step);
}

void runRemainder(const Step &step) {
  runDivision<true>(step);
  unsigned sign = std::max(step.resultType().scalar().width, 1U) - 1;
  for (size_t operand = 0; operand < 2 && !step.machine.isKernel(); ++operand)
    if (llvm::any_of(step.cells(operand),
                     [&](Cell cell) { return cell.bits >> sign; }))
      step.machine.noteCaveat(
          "Vulkan leaves a remainder of negative numbers undefined");
}

bool canDivide(X x) { return x.sb != 0 && (x.sb != -1 || x.sa != INT64_MIN); }

R signedModulo(X x) {
  if (!canDivide(x))
    return std::nullopt;
  int64_t rest = x.sa % x.sb;
  return rest && (rest < 0) != (x.sb < 0) ? rest + x.sb : rest;
}

/// An operand of all zeros, or all ones, decides the result by itself.
template <bool allOnes>
void runAbsorbing(const Step &step) {
  runComponentwise(step);
  uint64_t absorbing = allOnes ? ones(step.resultType().scalar().width) : 0;
  for (auto [index, result] : llvm::enumerate(step.results()))
    for (size_t operand = 0; result.undef && operand < 2; ++operand)
      if (Cell value = step.component(operand, index);
          !value.undef && value.bits == absorbing)
        result = value;
}

} // namespace

llvm::ArrayRef<Semantics> integerSemantics() {
  // clang-format off
  static constexpr Semantics table[] = {
    op("IAdd", [](X x) -> R { return x.a + x.b; }),
    op("ISub", [](X x) -> R { return x.a - x.b; }),
    op("IMul", [](X x) -> R { return x.a * x.b; }, runAbsorbing<false>),
    op("SNegate", [](X x) -> R { return -x.a; }),
    op("UDiv", [](X x) { return x.b ? R(x.a / x.b) : R(); }, runDivision<false>),
    op("UMod", [](X x) { return x.b ? R(x.a % x.b) : R(); }, runDivision<false>),
    op("SDiv", [](X x) { return canDivide(x) ? R(x.sa / x.sb) : R(); }, runDivision<true>),
    op("SRem", [](X x) { return canDivide(x) ? R(x.sa % x.sb) : R(); }, runRemainder),
    op("SMod", signedModulo, runRemainder),
    op("IAddCarry", [](X x) -> R { return x.second ? x.a > (~x.b & ones(x.width)) : x.a + x.b; }, runTwoResults),
    op("ISubBorrow", [](X x) -> R { return x.second ? x.a < x.b : x.a - x.b; }, runTwoResults),
    op("UMulExtended", [](X x) -> R { return x.second ? highProduct(x, false) : x.a * x.b; }, runTwoResults),
    op("SMulExtended", [](X x) -> R { return x.second ? highProduct(x, true) : x.a * x.b; }, runTwoResults),

    op("BitwiseAnd LogicalAnd", [](X x) -> R { return x.a & x.b; }, runAbsorbing<false>),
    op("BitwiseOr LogicalOr", [](X x) -> R { return x.a | x.b; }, runAbsorbing<true>),
    op("BitwiseXor", [](X x) -> R { return x.a ^ x.b; }),
    op("Not LogicalNot", [](X x) -> R { return ~x.a; }),
    op("ShiftLeftLogical", [](X x) { return x.b < x.width ? R(x.a << x.b) : R(); }),
    op("ShiftRightLogical", [](X x) { return x.b < x.width ? R(x.a >> x.b) : R(); }),
    op("ShiftRightArithmetic", [](X x) { return x.b < x.width ? R(x.sa >> x.b) : R(); }),
    op("BitCount CL.popcount", [](X x) -> R { return std::popcount(x.a); }),
    op("BitReverse", [](X x) -> R { return llvm::reverseBits(x.a) >> (64 - x.width); }),
    op("BitFieldInsert", insertField),
    op("BitFieldSExtract", [](X x) { return extractField(x, true); }),
    op("BitFieldUExtract", [](X x) { return extractField(x, false); }),

    op("IEqual LogicalEqual PtrEqual", [](X x) -> R { return x.a == x.b; }),
    op("INotEqual LogicalNotEqual PtrNotEqual", [](X x) -> R { return x.a != x.b; }),
    op("ULessThan", [](X x) -> R { return x.a < x.b; }),
    op("ULessThanEqual", [](X x) -> R { return x.a <= x.b; }),
    op("UGreaterThan", [](X x) -> R { return x.a > x.b; }),
    op("UGreaterThanEqual", [](X x) -> R { return x.a >= x.b; }),
    op("SLessThan", [](X x) -> R { return x.sa < x.sb; }),
    op("SLessThanEqual", [](X x) -> R { return x.sa <= x.sb; }),
    op("SGreaterThan", [](X x) -> R { return x.sa > x.sb; }),
    op("SGreaterThanEqual", [](X x) -> R { return x.sa >= x.sb; }),

    op("GL.SAbs CL.s_abs", [](X x) -> R { return x.sa < 0 ? -x.a : x.a; }),
    op("CL.u_abs", [](X x) -> R { return x.a; }),
    op("GL.SSign", [](X x) -> R { return (x.sa > 0) - (x.sa < 0); }),
    op("GL.SMin CL.s_min", [](X x) -> R { return std::min(x.sa, x.sb); }),
    op("GL.SMax CL.s_max", [](X x) -> R { return std::max(x.sa, x.sb); }),
    op("GL.UMin CL.u_min", [](X x) -> R { return std::min(x.a, x.b); }),
    op("GL.UMax CL.u_max", [](X x) -> R { return std::max(x.a, x.b); }),
    op("GL.SClamp CL.s_clamp", [](X x) { return x.sb <= x.sc ? R(std::clamp(x.sa, x.sb, x.sc)) : R(); }),
    op("GL.UClamp CL.u_clamp", [](X x) { return x.b <= x.c ? R(std::clamp(x.a, x.b, x.c)) : R(); }),
    op("GL.FindILsb", [](X x) -> R { return x.a ? std::countr_zero(x.a) : -1; }),
    op("GL.FindUMsb", [](X x) -> R { return 63 - std::countl_zero(x.a); }),
    op("GL.FindSMsb", [](X x) -> R { return 63 - std::countl_zero<uint64_t>(x.sa < 0 ? ~x.sa : x.sa); }),

    op("CL.clz", [](X x) -> R { return wrap(x, x.a).countl_zero(); }),
    op("CL.ctz", [](X x) -> R { return wrap(x, x.a).countr_zero(); }),
    op("CL.rotate", [](X x) -> R { return wrap(x, x.a).rotl(x.b % x.width).getZExtValue(); }),
    op("CL.s_add_sat", viaAPInt<&APInt::sadd_sat>),
    op("CL.u_add_sat", viaAPInt<&APInt::uadd_sat>),
    op("CL.s_sub_sat", viaAPInt<&APInt::ssub_sat>),
    op("CL.u_sub_sat", viaAPInt<&APInt::usub_sat>),
    op("CL.s_hadd", viaFunction<llvm::APIntOps::avgFloorS>),
    op("CL.u_hadd", viaFunction<llvm::APIntOps::avgFloorU>),
    op("CL.s_rhadd", viaFunction<llvm::APIntOps::avgCeilS>),
    op("CL.u_rhadd", viaFunction<llvm::APIntOps::avgCeilU>),
    op("CL.s_abs_diff", [](X x) -> R { return x.sa > x.sb ? x.a - x.b : x.b - x.a; }),
    op("CL.u_abs_diff", [](X x) -> R { return x.a > x.b ? x.a - x.b : x.b - x.a; }),
    op("CL.s_mul_hi CL.s_mad_hi", [](X x) -> R { return highProduct(x, true) + x.c; }),
    op("CL.u_mul_hi CL.u_mad_hi", [](X x) -> R { return highProduct(x, false) + x.c; }),
    op("CL.s_mul24 CL.s_mad24", [](X x) { return multiply24(x, true); }),
    op("CL.u_mul24 CL.u_mad24", [](X x) { return multiply24(x, false); }),
    op("CL.s_mad_sat", [](X x) { return multiplyAddSaturating(x, true); }),
    op("CL.u_mad_sat", [](X x) { return multiplyAddSaturating(x, false); }),
    op("CL.s_upsample CL.u_upsample", [](X x) { return x.width < 64 ? R(x.a << x.width | x.b) : R(); }),
    op("CL.bitselect", [](X x) -> R { return (x.a & ~x.c) | (x.b & x.c); }),
  };
  // clang-format on
  return table;
}

} // namespace spvflow::interpreter
