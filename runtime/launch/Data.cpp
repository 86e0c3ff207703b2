//===- Data.cpp - Elements of buffers, and their spelling -----------------===//

#include "runtime/launch/Data.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <random>

using llvm::APFloat;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace spvflow::runtime {

static_assert(std::endian::native == std::endian::little,
              "elements are read as the low bytes of a uint64_t");

namespace {
constexpr auto kElementTypes = [] {
  using enum ElementType;
  constexpr ElementInfo rows[] = {
      {I8, "i8", 1, 'i'},     {I16, "i16", 2, 'i'},  {I32, "i32", 4, 'i'},
      {I64, "i64", 8, 'i'},   {U8, "ui8", 1, 'u'},   {U16, "ui16", 2, 'u'},
      {U32, "ui32", 4, 'u'},  {U64, "ui64", 8, 'u'}, {F16, "f16", 2, 'f'},
      {BF16, "bf16", 2, 'f'}, {F32, "f32", 4, 'f'},  {F64, "f64", 8, 'f'}};
  std::array byType = std::to_array(rows);
  for (const ElementInfo &row : rows)
    byType[llvm::to_underlying(row.type)] = row;
  return byType;
}();
} // namespace

llvm::ArrayRef<ElementInfo> elementTypes() { return kElementTypes; }

const ElementInfo &infoOf(ElementType type) {
  return kElementTypes[llvm::to_underlying(type)];
}

const llvm::fltSemantics &semanticsOf(ElementType type) {
  switch (type) {
  case ElementType::F16:
    return APFloat::IEEEhalf();
  case ElementType::BF16:
    return APFloat::BFloat();
  case ElementType::F32:
    return APFloat::IEEEsingle();
  default:
    return APFloat::IEEEdouble();
  }
}

double decodeFloat(ElementType type, uint64_t bits) {
  if (type == ElementType::F32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == ElementType::F64)
    return std::bit_cast<double>(bits);
  return APFloat(semanticsOf(type), llvm::APInt(16, bits & 0xffff))
      .convertToDouble();
}

uint64_t encodeFloat(ElementType type, double value) {
  if (type == ElementType::F32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (type == ElementType::F64)
    return std::bit_cast<uint64_t>(value);
  APFloat narrow(value);
  bool inexact = false;
  narrow.convert(semanticsOf(type), APFloat::rmNearestTiesToEven, &inexact);
  return narrow.bitcastToAPInt().getZExtValue();
}

uint64_t elementAt(const Data &data, size_t index) {
  unsigned size = infoOf(data.type).bytes;
  uint64_t bits = 0;
  std::memcpy(&bits, &data.bytes[index * size], size);
  return bits;
}

void setElement(Data &data, size_t index, uint64_t bits) {
  unsigned size = infoOf(data.type).bytes;
  std::memcpy(&data.bytes[index * size], &bits, size);
}

uint64_t boundaryValue(ElementType type, uint64_t choice) {
  unsigned width = 8 * infoOf(type).bytes;
  uint64_t sign = uint64_t{1} << (width - 1);
  auto choose = [&](std::initializer_list<uint64_t> values) {
    return std::data(values)[choice % values.size()] & llvm::maxUIntN(width);
  };
  if (!isFloat(type))
    return choose({0, 1, 2, ~0ULL, ~1ULL, sign, sign + 1, sign - 1, sign - 2,
                   sign / 2, width - 1, width, uint64_t{1} << width / 2,
                   llvm::maxUIntN(width / 2)});
  auto bits = [&](double value) { return encodeFloat(type, value); };
  uint64_t largest = bits(INFINITY) - 1;
  uint64_t leastNormal = APFloat::getSmallestNormalized(semanticsOf(type))
                             .bitcastToAPInt()
                             .getZExtValue();
  return choose({0, sign, bits(1), bits(-1), bits(1) + 1, bits(0.5), bits(0.1),
                 bits(INFINITY), bits(-INFINITY), bits(NAN), largest,
                 sign | largest, leastNormal, 1});
}

Expected<Data> makeData(ElementType type, std::vector<uint64_t> shape,
                        uint64_t maxBytes) {
  Data data{type, std::move(shape), {}};
  uint64_t size = infoOf(type).bytes;
  for (uint64_t extent : data.shape)
    size = llvm::SaturatingMultiply(size, extent);
  if (size == 0)
    return makeError("{0} has no elements", formatType(data));
  if (size > maxBytes)
    return makeError("{0} is over the limit of {1} MiB for a launch; spv-run's "
                     "--max-launch-size raises it",
                     formatType(data), maxBytes >> 20);
  data.bytes.resize(size);
  return data;
}

Data wordBuffer(llvm::ArrayRef<int32_t> leading, size_t count) {
  Data data{ElementType::I32, {count}, std::vector<uint8_t>(4 * count)};
  for (auto [index, word] : llvm::enumerate(leading.take_front(count)))
    setElement(data, index, word);
  return data;
}

std::vector<int32_t> wordsOf(const Data &data) {
  std::vector<int32_t> words(data.bytes.size() / 4);
  std::copy_n(data.bytes.begin(), 4 * words.size(),
              reinterpret_cast<uint8_t *>(words.data()));
  return words;
}

namespace {

Expected<Data> parseType(StringRef text, uint64_t maxBytes) {
  llvm::SmallVector<StringRef> parts;
  text.split(parts, 'x');
  StringRef name = parts.pop_back_val();
  std::vector<uint64_t> shape(parts.size());
  for (auto [part, extent] : llvm::zip(parts, shape))
    if (part.getAsInteger(10, extent))
      return makeError("'{0}' is not a type such as i32 or 2x3xf32", text);
  std::vector<StringRef> names;
  for (const ElementInfo &info : elementTypes()) {
    if (info.name == name ||
        (info.kind == 'i' && name == "s" + info.name.str()))
      return makeData(info.type, std::move(shape), maxBytes);
    names.push_back(info.name);
  }
  return makeError("'{0}' is not an element type; the types are {1}", name,
                   llvm::join(names, ", "));
}

/// Like MLIR's signless integers, iN takes both the signed and unsigned range.
std::optional<uint64_t> parseInteger(const ElementInfo &info, StringRef text) {
  bool negative = text.consume_front("-");
  unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t value = 0;
  if (text.getAsInteger(radix, value))
    return std::nullopt;
  uint64_t largest = llvm::maxUIntN(8 * info.bytes);
  if (negative)
    largest = info.kind == 'i' ? largest / 2 + 1 : 0;
  if (value > largest)
    return std::nullopt;
  return negative ? -value : value;
}

std::optional<uint64_t> parseFloat(ElementType type, StringRef text) {
  APFloat value(semanticsOf(type));
  std::optional<APFloat::opStatus> status = llvm::expectedToOptional(
      value.convertFromString(text, APFloat::rmNearestTiesToEven));
  if (!status || (*status & APFloat::opOverflow))
    return std::nullopt;
  return value.bitcastToAPInt().getZExtValue();
}

/// The values are small, so that they also serve as counts and indices, and
/// are exact in every type. The standard fixes mt19937's sequence.
void fillRandom(Data &data, uint32_t seed) {
  std::mt19937 random(seed);
  uint64_t choices[64];
  for (auto [index, bits] : llvm::enumerate(choices))
    bits = isFloat(data.type)
               ? encodeFloat(data.type, (static_cast<double>(index) - 32) / 8)
               : index % 16;
  for (size_t index = 0, end = elementCount(data); index < end; ++index)
    setElement(data, index, choices[random() % 64]);
}

void fillBoundary(Data &data, uint32_t seed) {
  std::mt19937 random(seed);
  for (size_t index = 0, end = elementCount(data); index < end; ++index)
    setElement(data, index, boundaryValue(data.type, random()));
}

Error parseElements(Data &data, StringRef text) {
  constexpr StringRef separators = ", \t[]";
  const ElementInfo &info = infoOf(data.type);
  bool zeroRest = text.consume_back("...");
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words, separators);
  size_t count = elementCount(data);
  if (words.size() > count ||
      (words.size() < count && words.size() != 1 && !zeroRest))
    return makeError("{0} takes {1} value(s), not {2}", formatType(data), count,
                     words.size());
  for (auto [index, word] : llvm::enumerate(words)) {
    std::optional<uint64_t> bits = isFloat(data.type)
                                       ? parseFloat(data.type, word)
                                       : parseInteger(info, word);
    if (!bits)
      return makeError("'{0}' is not a value of {1}", word, info.name);
    setElement(data, index, *bits);
  }
  if (words.size() == 1 && !zeroRest)
    for (size_t done = info.bytes; done < data.bytes.size(); done *= 2)
      std::memcpy(&data.bytes[done], data.bytes.data(),
                  std::min(done, data.bytes.size() - done));
  return Error::success();
}

} // namespace

Expected<Data> parseData(StringRef text, uint64_t maxBytes) {
  auto [type, values] = text.split('=');
  Expected<Data> data = parseType(type.trim(), maxBytes);
  if (!data || !text.contains('='))
    return data;
  values = values.trim();
  if (bool isRandom = values.consume_front("random:");
      isRandom || values.consume_front("boundary:")) {
    uint32_t seed = 0;
    if (values.getAsInteger(10, seed))
      return makeError("'{0}' is not a seed", values);
    (isRandom ? fillRandom : fillBoundary)(*data, seed);
  } else if (Error error = parseElements(*data, values)) {
    return error;
  }
  return data;
}

std::string formatType(const Data &data) {
  if (isNullPointer(data))
    return "null";
  std::string text;
  for (uint64_t extent : data.shape)
    text += std::to_string(extent) + "x";
  return text + infoOf(data.type).name.str();
}

std::string formatElement(ElementType type, uint64_t bits) {
  const ElementInfo &info = infoOf(type);
  if (info.kind == 'i')
    return std::to_string(llvm::SignExtend64(bits, 8 * info.bytes));
  if (info.kind == 'u')
    return std::to_string(bits);
  double value = decodeFloat(type, bits);
  if (std::isnan(value))
    return "nan";
  char text[32];
  std::to_chars_result end =
      type == ElementType::F64
          ? std::to_chars(text, std::end(text), value)
          : std::to_chars(text, std::end(text), static_cast<float>(value));
  return {text, end.ptr};
}

void printData(llvm::raw_ostream &out, const Data &data) {
  out << formatType(data);
  for (size_t index = 0, end = elementCount(data); index < end; ++index)
    out << (index ? ' ' : '=')
        << formatElement(data.type, elementAt(data, index));
}

} // namespace spvflow::runtime
