//===- Words.cpp - Literal strings and the magic number -------------------===//

#include "binary/Words.h"

#include "llvm/ADT/bit.h"

#include <cstring>

using namespace llvm;

namespace spvflow::binary {

static_assert(endianness::native == endianness::little,
              "literal strings are read and written in place");

void appendString(SmallVectorImpl<uint32_t> &words, StringRef text) {
  size_t start = words.size();
  words.resize(start + stringWords(text.size()));
  if (!text.empty())
    std::memcpy(&words[start], text.data(), text.size());
}

std::optional<StringRef> readString(ArrayRef<uint32_t> words) {
  StringRef bytes(reinterpret_cast<const char *>(words.data()),
                  words.size() * sizeof(uint32_t));
  size_t length = bytes.find('\0');
  if (length == StringRef::npos)
    return std::nullopt;
  return bytes.take_front(length);
}

bool hasMagicNumber(StringRef bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") ||
         bytes.starts_with("\x07\x23\x02\x03");
}

} // namespace spvflow::binary
