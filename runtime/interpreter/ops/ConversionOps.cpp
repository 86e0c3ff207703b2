//===- ConversionOps.cpp - Conversions, bitcasts and packing --------------===//

#include "runtime/interpreter/ops/Componentwise.h"
#include "runtime/interpreter/ops/Numbers.h"

#include "llvm/ADT/APSInt.h"

#include <cmath>

using llvm::APFloat;
using llvm::APInt;
using llvm::RoundingMode;
using spvflow::runtime::ElementType;

namespace spvflow::interpreter {
namespace {

bool isFloat(const Type &type) {
  return type.kind == Type::Float || type.float8;
}

const llvm::fltSemantics &semanticsOf(const Type &type) {
  return type.float8 ? *type.float8 : runtime::semanticsOf(type.format);
}

APFloat floatOf(const Type &type, uint64_t bits) {
  return {semanticsOf(type), APInt(type.width, bits)};
}

double doubleOf(const Type &type, uint64_t bits) {
  return type.float8 ? floatOf(type, bits).convertToDouble()
                     : toDouble(type.format, bits);
}

struct Conversion {
  const Type &from;
  const Type &to;
  bool fromSigned;
  bool toSigned;
  bool saturates;
  std::optional<RoundingMode> rounding;

  /// The operand, where a double holds it exactly.
  std::optional<double> exactly(uint64_t bits) const {
    if (isFloat(from))
      return doubleOf(from, bits);
    int64_t value = fromSigned ? llvm::SignExtend64(bits, from.width) : bits;
    if (fromSigned ? llvm::isInt<53>(value) : llvm::isUInt<53>(bits))
      return static_cast<double>(value);
    return std::nullopt;
  }

  IntResult toFloat(uint64_t bits) const {
    RoundingMode mode = rounding.value_or(RoundingMode::NearestTiesToEven);
    if (std::optional<double> number = exactly(bits);
        number && !to.float8 && mode == RoundingMode::NearestTiesToEven)
      return fromDouble(to.format, *number);
    APFloat value(semanticsOf(to));
    bool inexact = false;
    if (isFloat(from)) {
      value = floatOf(from, bits);
      value.convert(semanticsOf(to), mode, &inexact);
    } else {
      value.convertFromAPInt(APInt(from.width, bits), fromSigned, mode);
    }
    // E4M3 has no infinity, so it overflows to NaN.
    if (to.float8 && saturates && !value.isFinite()) {
      double number = isFloat(from)
                          ? doubleOf(from, bits)
                          : APInt(from.width, bits).roundToDouble(fromSigned);
      if (!std::isnan(number))
        value = APFloat::getLargest(*to.float8, number < 0);
    }
    return value.bitcastToAPInt().getZExtValue();
  }

  IntResult floatToInt(uint64_t bits) const {
    double number = doubleOf(from, bits);
    auto limit = static_cast<double>(signBitOf(to.width));
    if (!rounding && number < limit && number > (toSigned ? -limit : -1))
      return static_cast<int64_t>(number) & maskOf(to.width);
    llvm::APSInt value(to.width, !toSigned);
    bool exact = false;
    // Out of range, APFloat gives what a saturating conversion does.
    APFloat::opStatus status =
        floatOf(from, bits)
            .convertToInteger(
                value, rounding.value_or(RoundingMode::TowardZero), &exact);
    return {value.getZExtValue(), status != APFloat::opInvalidOp || saturates};
  }

  IntResult intToInt(uint64_t bits) const {
    uint64_t mask = llvm::maxUIntN(to.width);
    int64_t value = llvm::SignExtend64(bits, from.width);
    if (!saturates)
      return (fromSigned ? value : bits) & mask;
    if (fromSigned && value < 0)
      return toSigned ? std::max(value, llvm::minIntN(to.width)) & mask : 0;
    return std::min(bits, toSigned ? mask >> 1 : mask);
  }

  IntResult apply(uint64_t bits) const {
    if (isFloat(to))
      return toFloat(bits);
    return isFloat(from) ? floatToInt(bits) : intToInt(bits);
  }
};

template <bool fromSigned, bool toSigned>
void runConversion(const Step &step) {
  const Instruction &inst = step.inst;
  Conversion conversion{step.type(0).scalar(),
                        step.resultType().scalar(),
                        fromSigned,
                        toSigned,
                        inst.saturates,
                        inst.rounding};
  step.charge(kStepsPerScalar * inst.work * step.lanes.count);
  for (size_t index = 0; index < step.resultType().cells; ++index) {
    Register operand = step.operand(0, index), result = step.result(index);
    step.lanes.forEach([&](size_t lane) {
      Cell value = operand.get(lane);
      if (!value.undef) {
        auto [bits, isDefined] = conversion.apply(value.bits);
        value = isDefined ? Cell{bits} : step.undef();
      }
      result.set(lane, value);
    });
  }
}

/// Extends or truncates integers.
template <bool isSigned>
[[gnu::always_inline]] inline void runResize(const Step &step) {
  uint64_t sign = isSigned ? signBitOf(step.type(0).scalar().width) : 0;
  uint64_t mask = maskOf(step.resultType().scalar().width);
  for (size_t index = 0; index < step.resultType().cells; ++index) {
    Register operand = step.operand(0, index), result = step.result(index);
    step.lanes.forEach([=, from = operand.bits, to = result.bits](size_t lane) {
      to[lane] = extendSign(from[lane], sign) & mask;
    });
    result.copyUndefined(step.lanes, operand);
  }
}

template <bool fromSigned, bool toSigned, bool saturates = false>
void prepareConversion(Preparation &op) {
  const Type &from = op.type(0).scalar(), &to = op.resultType().scalar();
  if (!from.width || !to.width || op.type(0).cells != op.resultType().cells)
    return op.malformed();
  op.readDecorations();
  op.inst.saturates |= saturates;
  op.inst.execute = isFloat(from) || isFloat(to) || op.inst.saturates
                        ? runConversion<fromSigned, toSigned>
                        : fastestVersionOf<runResize<fromSigned>>();
}

/// A bitcast between values whose scalars differ in width.
void runRepack(const Step &step) {
  unsigned from = step.type(0).scalar().width;
  unsigned to = step.resultType().scalar().width;
  for (size_t index = 0; index < step.resultType().cells; ++index) {
    Register result = step.result(index);
    result.fill(step.lanes, {});
    for (unsigned bit = 0; bit < to; bit += from) {
      size_t position = index * to + bit;
      Register part = step.operand(0, position / from);
      step.lanes.forEach([bit, shift = position % from, mask = maskOf(to),
                          source = part.bits,
                          target = result.bits](size_t lane) {
        target[lane] |= (source[lane] >> shift & mask) << bit;
      });
      for (unsigned lane : part.undefined & step.lanes.mask)
        result.set(lane, {result.bits[lane], part.origins[lane]});
    }
  }
}

/// Also converts between pointers and integers.
void prepareBitcast(Preparation &op) {
  const Type &from = op.type(0).scalar(), &to = op.resultType().scalar();
  uint32_t cells = op.resultType().cells;
  bool keepsPointer = from.kind == Type::Pointer && to.kind == Type::Pointer;
  if (!keepsPointer && ((from.kind == Type::Pointer && from.width < 64) ||
                        (to.kind == Type::Pointer && to.width < 64)))
    return op.unsupported("the bits of a 32-bit pointer");
  if (!from.width || !to.width ||
      std::max(from.width, to.width) % std::min(from.width, to.width) ||
      from.width * op.type(0).cells != to.width * cells)
    return op.unsupported("a cast that changes the number of bits");
  op.inst.execute = from.width == to.width ? runMoves : runRepack;
  for (uint32_t cell = 0; from.width == to.width && cell < cells; ++cell)
    op.inst.sources.push_back({0, cell});
}

enum class Packing : uint8_t { Half, Snorm, Unorm };

double normalizedScale(Packing packing, unsigned width) {
  return static_cast<double>(
      llvm::maxUIntN(packing == Packing::Snorm ? width - 1 : width));
}

template <Packing packing, unsigned count>
void runPack(const Lane &lane) {
  constexpr unsigned width = 32 / count;
  if (lane.propagateUndef())
    return;
  uint64_t word = 0;
  for (unsigned index = 0; index < count; ++index) {
    double value = numberOf(lane.type(0).scalar(), lane.cell(0, index));
    uint64_t bits = fromDouble(ElementType::F16, value);
    if (packing != Packing::Half) {
      if (std::isnan(value))
        return lane.set(0, lane.undef());
      value = std::clamp(value, packing == Packing::Snorm ? -1.0 : 0.0, 1.0);
      bits = std::llrint(value * normalizedScale(packing, width));
    }
    word |= (bits & llvm::maxUIntN(width)) << index * width;
  }
  lane.set(0, {word});
}

template <Packing packing, unsigned count>
void runUnpack(const Lane &lane) {
  constexpr unsigned width = 32 / count;
  if (lane.propagateUndef())
    return;
  for (unsigned index = 0; index < count; ++index) {
    uint64_t bits = lane.cell(0).bits >> index * width & llvm::maxUIntN(width);
    int64_t integer =
        packing == Packing::Snorm ? llvm::SignExtend64<width>(bits) : bits;
    double value = packing == Packing::Half
                       ? toDouble(ElementType::F16, bits)
                       : std::max(static_cast<double>(integer) /
                                      normalizedScale(packing, width),
                                  -1.0);
    lane.set(index, cellOf(lane.resultType().scalar(), value));
  }
}

/// Keeps ten bits of an f32's fraction, rounding to nearest and a tie to even.
IntResult roundToTF32(const Ints &x) {
  constexpr unsigned kDropped = 13;
  if (std::isnan(toDouble(ElementType::F32, x.a)))
    return x.a;
  return (x.a + maskOf(kDropped - 1) + (x.a >> kDropped & 1)) &
         ~maskOf(kDropped);
}

/// OpenCL leaves it open whether the operand becomes the payload.
IntResult quietNan(const Ints &x) {
  return fromDouble(x.width == 16   ? ElementType::F16
                    : x.width == 32 ? ElementType::F32
                                    : ElementType::F64,
                    NAN);
}

FloatResult quantizeToHalf(const Floats &x) {
  double value = toDouble(ElementType::F16, fromDouble(ElementType::F16, x.a));
  return std::fabs(value) < 0x1p-14 ? std::copysign(0.0, value) : value;
}

} // namespace

llvm::ArrayRef<Semantics> conversionSemantics() {
  using enum Packing;
  static constexpr Semantics table[] = {
      {"SConvert ConvertSToF ConvertFToS FConvert", nullptr,
       prepareConversion<true, true>},
      {"UConvert ConvertUToF ConvertFToU", nullptr,
       prepareConversion<false, false>},
      {"SatConvertSToU", nullptr, prepareConversion<true, false, true>},
      {"SatConvertUToS", nullptr, prepareConversion<false, true, true>},
      {"Bitcast ConvertPtrToU ConvertUToPtr PtrCastToGeneric GenericCastToPtr "
       "GL.PackDouble2x32 GL.UnpackDouble2x32",
       nullptr, prepareBitcast},
      {"QuantizeToF16", runComponentwise, prepareComponentwise, nullptr,
       quantizeToHalf},
      {"ConvertFToBF16INTEL", runComponentwise, prepareComponentwise,
       [](const Ints &x) -> IntResult {
         return fromDouble(ElementType::BF16, toDouble(ElementType::F32, x.a));
       }},
      {"ConvertBF16ToFINTEL", runComponentwise, prepareComponentwise,
       [](const Ints &x) -> IntResult { return x.a << 16; }},
      {"RoundFToTF32INTEL", runComponentwise, prepareComponentwise,
       roundToTF32},
      {"CL.nan", runComponentwise, prepareComponentwise, quietNan},
      {"GL.PackHalf2x16", runPack<Half, 2>},
      {"GL.PackSnorm2x16", runPack<Snorm, 2>},
      {"GL.PackUnorm2x16", runPack<Unorm, 2>},
      {"GL.PackSnorm4x8", runPack<Snorm, 4>},
      {"GL.PackUnorm4x8", runPack<Unorm, 4>},
      {"GL.UnpackHalf2x16", runUnpack<Half, 2>},
      {"GL.UnpackSnorm2x16", runUnpack<Snorm, 2>},
      {"GL.UnpackUnorm2x16", runUnpack<Unorm, 2>},
      {"GL.UnpackSnorm4x8", runUnpack<Snorm, 4>},
      {"GL.UnpackUnorm4x8", runUnpack<Unorm, 4>},
  };
  return table;
}

} // namespace spvflow::interpreter
