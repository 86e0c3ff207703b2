//===- Npy.cpp - NumPy's file format --------------------------------------===//
//
// A magic string, a version, the length of the header, the header and then the
// elements. The header is a Python dictionary, padded with spaces:
//
//   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
//
//===----------------------------------------------------------------------===//

#include "runtime/launch/Npy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using llvm::Expected;
using llvm::StringRef;

namespace spvflow::runtime {
namespace {

constexpr llvm::StringLiteral kMagic = "\x93NUMPY";

/// The text from the value of `key` on; empty if the header lacks it.
StringRef valueOf(StringRef header, StringRef key) {
  return header.split(key).second.ltrim("'\" :");
}

Expected<ElementType> parseElementType(StringRef name) {
  if (name == "b1")
    return ElementType::I8;
  if (name == "V2")
    return ElementType::BF16;
  for (const ElementInfo &info : elementTypes())
    if (name == info.kind + std::to_string(info.bytes))
      return info.type;
  return makeError("the .npy element type '{0}' is not supported", name);
}

Expected<std::vector<uint64_t>> parseShape(StringRef text) {
  if (!text.consume_front("(") || !text.contains(')'))
    return makeError("the .npy header has no shape");
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text.split(')').first, words, ", L");
  std::vector<uint64_t> shape(words.size());
  for (auto [word, extent] : llvm::zip(words, shape))
    if (word.getAsInteger(10, extent))
      return makeError("'{0}' is not a dimension", word);
  return shape;
}

Data fromColumnMajor(const Data &data) {
  Data result = data;
  for (size_t from = 0, end = elementCount(data); from < end; ++from) {
    size_t to = 0, rest = from;
    for (uint64_t extent : data.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    setElement(result, to, elementAt(data, from));
  }
  return result;
}

} // namespace

Expected<Data> decodeNpy(StringRef bytes, uint64_t maxBytes) {
  if (!bytes.consume_front(kMagic) || bytes.size() < 6)
    return makeError("not a .npy file");
  if (bytes[0] < 1 || bytes[0] > 3)
    return makeError("version {0} of .npy is not supported", int{bytes[0]});
  size_t start = bytes[0] == 1 ? 4 : 6;
  size_t length = bytes[0] == 1
                      ? llvm::support::endian::read16le(bytes.data() + 2)
                      : llvm::support::endian::read32le(bytes.data() + 2);
  if (start + length > bytes.size())
    return makeError("the .npy header is cut short");
  StringRef header = bytes.substr(start, length);
  StringRef elements = bytes.drop_front(start + length);

  StringRef descr = valueOf(header, "descr").take_until([](char c) {
    return c == '\'' || c == '"';
  });
  Expected<ElementType> type = parseElementType(descr.ltrim("<>|="));
  if (!type)
    return type.takeError();
  Expected<std::vector<uint64_t>> shape = parseShape(valueOf(header, "shape"));
  if (!shape)
    return shape.takeError();
  Expected<Data> data = makeData(*type, std::move(*shape), maxBytes);
  if (!data)
    return data;
  if (elements.size() != data->bytes.size())
    return makeError("{0} takes {1} bytes, but the file has {2}",
                     formatType(*data), data->bytes.size(), elements.size());
  llvm::copy(elements, data->bytes.begin());
  data->isBoolean = descr.ends_with("b1");
  if (descr.starts_with(">"))
    for (auto element = data->bytes.begin(); element != data->bytes.end();
         element += infoOf(*type).bytes)
      std::reverse(element, element + infoOf(*type).bytes);
  if (valueOf(header, "fortran_order").starts_with("True"))
    return fromColumnMajor(*data);
  return data;
}

Expected<std::string> encodeNpy(const Data &data) {
  const ElementInfo &info = infoOf(data.type);
  char kind = data.type == ElementType::BF16 ? 'V' : info.kind;
  std::string header = llvm::formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3}{4}), }",
      info.bytes == 1 ? '|' : '<', data.isBoolean ? 'b' : kind, info.bytes,
      llvm::iterator_range(data.shape), data.shape.size() == 1 ? "," : "");
  // The elements start at a multiple of 64 bytes.
  size_t prefix = kMagic.size() + 4;
  header.resize(llvm::alignTo(prefix + header.size() + 1, 64) - prefix, ' ');
  header.back() = '\n';
  if (header.size() > UINT16_MAX)
    return makeError("the buffer has too many dimensions for .npy");
  char fields[4] = {1, 0};
  llvm::support::endian::write16le(fields + 2, header.size());
  return (kMagic + StringRef(fields, 4) + header +
          llvm::toStringRef(data.bytes))
      .str();
}

} // namespace spvflow::runtime
