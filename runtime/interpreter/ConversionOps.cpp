//===- ConversionOps.cpp - Conversions, bitcasts and packing --------------===//

#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/Spelling.h"

#include "llvm/ADT/APSInt.h"

#include <cmath>

using llvm::APFloat;
using llvm::APInt;
using llvm::RoundingMode;
using spvflow::runtime::ElementType;

namespace spvflow::interpreter {
namespace {

APFloat floatOf(const Type &type, uint64_t bits) {
  return {runtime::semanticsOf(type.format), APInt(type.width, bits)};
}

struct Conversion {
  const Type &from;
  const Type &to;
  bool fromSigned;
  bool toSigned;
  bool saturates;
  std::optional<RoundingMode> rounding;

  IntResult toFloat(uint64_t bits) const {
    RoundingMode mode = rounding.value_or(RoundingMode::NearestTiesToEven);
    APFloat value(runtime::semanticsOf(to.format));
    bool inexact = false;
    if (from.kind == Type::Float) {
      value = floatOf(from, bits);
      value.convert(runtime::semanticsOf(to.format), mode, &inexact);
    } else {
      value.convertFromAPInt(APInt(from.width, bits), fromSigned, mode);
    }
    return value.bitcastToAPInt().getZExtValue();
  }

  IntResult floatToInt(uint64_t bits) const {
    llvm::APSInt value(to.width, !toSigned);
    bool exact = false;
    // Out of range, APFloat gives what a saturating conversion does.
    APFloat::opStatus status =
        floatOf(from, bits)
            .convertToInteger(
                value, rounding.value_or(RoundingMode::TowardZero), &exact);
    if (status == APFloat::opInvalidOp && !saturates)
      return std::nullopt;
    return value.getZExtValue();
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
    if (to.kind == Type::Float)
      return toFloat(bits);
    return from.kind == Type::Float ? floatToInt(bits) : intToInt(bits);
  }
};

void readDecorations(mlir::Operation *op, Conversion &conversion) {
  // In the order of SPIR-V's FPRoundingMode.
  constexpr RoundingMode modes[] = {
      RoundingMode::NearestTiesToEven, RoundingMode::TowardZero,
      RoundingMode::TowardPositive, RoundingMode::TowardNegative};
  if (op->getRawDictionaryAttrs().empty())
    return;
  if (auto mode = findDecoration(op, spv::Decoration::FPRoundingMode))
    conversion.rounding = modes[*mode % std::size(modes)];
  if (findDecoration(op, spv::Decoration::SaturatedConversion))
    conversion.saturates = true;
}

template <bool fromSigned, bool toSigned, bool saturates = false>
void runConversion(const Step &step) {
  Conversion conversion{step.type(0).scalar(), step.resultType().scalar(),
                        fromSigned, toSigned, saturates};
  readDecorations(step.inst.op, conversion);
  if (!conversion.from.width || !conversion.to.width) {
    step.malformed();
    return;
  }
  for (auto [index, result] : llvm::enumerate(step.results())) {
    result = step.cell(0, index);
    if (result.undef)
      continue;
    IntResult bits = conversion.apply(result.bits);
    result = bits ? Cell{*bits} : step.undef();
  }
}

/// Also converts between pointers and integers.
void runBitcast(const Step &step) {
  const Type &from = step.type(0).scalar(), &to = step.resultType().scalar();
  if (from.kind == Type::Pointer && to.kind == Type::Pointer)
    return step.set(step.cells(0));
  if ((from.kind == Type::Pointer && from.width < 64) ||
      (to.kind == Type::Pointer && to.width < 64))
    return step.unsupported("the bits of a 32-bit pointer");
  if (from.width < 8 ||
      from.width * step.type(0).cells != to.width * step.resultType().cells)
    return step.unsupported("a cast that changes the number of bits");
  for (auto [index, result] : llvm::enumerate(step.results())) {
    result = {};
    for (unsigned bit = 0; bit < to.width; bit += 8) {
      size_t position = index * to.width + bit;
      Cell part = step.cell(0, position / from.width);
      result.bits |= (part.bits >> position % from.width & 0xff) << bit;
      result.undef = std::max(result.undef, part.undef);
    }
  }
}

enum class Packing : uint8_t { Half, Snorm, Unorm };

double normalizedScale(Packing packing, unsigned width) {
  return static_cast<double>(
      llvm::maxUIntN(packing == Packing::Snorm ? width - 1 : width));
}

template <Packing packing, unsigned count>
void runPack(const Step &step) {
  constexpr unsigned width = 32 / count;
  if (step.propagateUndef())
    return;
  uint64_t word = 0;
  for (unsigned index = 0; index < count; ++index) {
    double value = numberOf(step.type(0).scalar(), step.cell(0, index));
    uint64_t bits = runtime::encodeFloat(ElementType::F16, value);
    if (packing != Packing::Half) {
      if (std::isnan(value))
        return step.set(0, step.undef());
      value = std::clamp(value, packing == Packing::Snorm ? -1.0 : 0.0, 1.0);
      bits = std::llrint(value * normalizedScale(packing, width));
    }
    word |= (bits & llvm::maxUIntN(width)) << index * width;
  }
  step.set(0, {word});
}

template <Packing packing, unsigned count>
void runUnpack(const Step &step) {
  constexpr unsigned width = 32 / count;
  if (step.propagateUndef())
    return;
  for (unsigned index = 0; index < count; ++index) {
    uint64_t bits = step.cell(0).bits >> index * width & llvm::maxUIntN(width);
    int64_t integer =
        packing == Packing::Snorm ? llvm::SignExtend64<width>(bits) : bits;
    double value = packing == Packing::Half
                       ? runtime::decodeFloat(ElementType::F16, bits)
                       : std::max(static_cast<double>(integer) /
                                      normalizedScale(packing, width),
                                  -1.0);
    step.set(index, cellOf(step.resultType().scalar(), value));
  }
}

FloatResult quantizeToHalf(const Floats &x) {
  double value = runtime::decodeFloat(
      ElementType::F16, runtime::encodeFloat(ElementType::F16, x.a));
  return std::fabs(value) < 0x1p-14 ? std::copysign(0.0, value) : value;
}

} // namespace

llvm::ArrayRef<Semantics> conversionSemantics() {
  using enum Packing;
  static constexpr Semantics table[] = {
      {"SConvert ConvertSToF ConvertFToS FConvert", runConversion<true, true>},
      {"UConvert ConvertUToF ConvertFToU", runConversion<false, false>},
      {"SatConvertSToU", runConversion<true, false, true>},
      {"SatConvertUToS", runConversion<false, true, true>},
      {"Bitcast ConvertPtrToU ConvertUToPtr PtrCastToGeneric GenericCastToPtr "
       "GL.PackDouble2x32 GL.UnpackDouble2x32",
       runBitcast},
      {"QuantizeToF16", runComponentwise, nullptr, quantizeToHalf},
      {"ConvertFToBF16INTEL", runComponentwise,
       [](const Ints &x) -> IntResult {
         return runtime::encodeFloat(
             ElementType::BF16, runtime::decodeFloat(ElementType::F32, x.a));
       }},
      {"ConvertBF16ToFINTEL", runComponentwise,
       [](const Ints &x) -> IntResult { return x.a << 16; }},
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
