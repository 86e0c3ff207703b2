//===- Zip.cpp - Archives whose entries are not compressed ----------------===//
//
// Each entry follows a header of its own. A directory then lists them all, and
// a last record says where the directory is. The offsets of the fields are
// those of PKWARE's APPNOTE.TXT, section 4.3.
//
//===----------------------------------------------------------------------===//

#include "runtime/launch/Zip.h"
#include "runtime/launch/Data.h"

#include "llvm/Support/EndianStream.h"

using llvm::StringRef;
using llvm::support::endian::read16le;
using llvm::support::endian::read32le;

namespace spvflow::runtime {

constexpr llvm::StringLiteral kLocalHeader = "PK\3\4";
constexpr llvm::StringLiteral kDirectoryHeader = "PK\1\2";
constexpr llvm::StringLiteral kDirectoryEnd = "PK\5\6";
constexpr size_t kLocalHeaderSize = 30;
constexpr size_t kDirectoryHeaderSize = 46;
constexpr size_t kDirectoryEndSize = 22;

/// CRC-32. LLVM's would make every user of this library link zlib.
static uint32_t checksumOf(StringRef bytes) {
  constexpr uint32_t kPolynomial = 0xedb88320;
  uint32_t remainder = UINT32_MAX;
  for (uint8_t byte : bytes.bytes()) {
    remainder ^= byte;
    for (unsigned bit = 0; bit < 8; ++bit)
      remainder = remainder >> 1 ^ (remainder & 1) * kPolynomial;
  }
  return ~remainder;
}

bool isZip(StringRef bytes) { return bytes.starts_with(kLocalHeader); }

llvm::Expected<std::vector<ZipEntry>> decodeZip(StringRef bytes) {
  auto damaged = [] {
    return makeError("the archive is damaged or cut short");
  };
  StringRef end = bytes.substr(bytes.rfind(kDirectoryEnd));
  if (end.size() < kDirectoryEndSize)
    return damaged();
  StringRef directory = bytes.substr(read32le(end.data() + 16));
  std::vector<ZipEntry> entries(read16le(end.data() + 10));
  for (ZipEntry &entry : entries) {
    if (directory.size() < kDirectoryHeaderSize ||
        !directory.starts_with(kDirectoryHeader))
      return damaged();
    const char *header = directory.data();
    size_t size = read32le(header + 24), nameSize = read16le(header + 28);
    entry.name = directory.substr(kDirectoryHeaderSize, nameSize);
    if (read16le(header + 10))
      return makeError("'{0}' in the archive is compressed", entry.name);
    StringRef local = bytes.substr(read32le(header + 42));
    if (local.size() < kLocalHeaderSize || !isZip(local))
      return damaged();
    entry.contents =
        local.substr(kLocalHeaderSize + read16le(local.data() + 26) +
                         read16le(local.data() + 28),
                     size);
    if (entry.contents.size() != size)
      return damaged();
    directory = directory.substr(kDirectoryHeaderSize + nameSize +
                                 read16le(header + 30) + read16le(header + 32));
  }
  return entries;
}

llvm::Expected<std::string> encodeZip(llvm::ArrayRef<ZipEntry> entries) {
  constexpr uint16_t kVersion = 20, kFirstDayOf1980 = 0x21;
  using Halves = llvm::ArrayRef<uint16_t>;
  using Words = llvm::ArrayRef<uint32_t>;
  std::string archive, directory;
  auto append = [](std::string &text, auto fields) {
    llvm::raw_string_ostream out(text);
    llvm::support::endian::write(out, fields, llvm::endianness::little);
  };
  for (auto [name, contents] : entries) {
    auto size = static_cast<uint32_t>(contents.size());
    // The fields that both headers have.
    std::string common;
    append(common, Halves{kVersion, 0, 0, 0, kFirstDayOf1980});
    append(common, Words{checksumOf(contents), size, size});
    append(common, Halves{static_cast<uint16_t>(name.size()), 0});
    directory += kDirectoryHeader;
    append(directory, kVersion);
    directory += common;
    append(directory, Halves{0, 0, 0});
    append(directory, Words{0, static_cast<uint32_t>(archive.size())});
    directory += name;
    archive += (kLocalHeader + common + name + contents).str();
  }
  if (archive.size() + directory.size() >= UINT32_MAX)
    return makeError("the archive would be too large");
  auto start = static_cast<uint32_t>(archive.size());
  auto count = static_cast<uint16_t>(entries.size());
  archive += directory + kDirectoryEnd.str();
  append(archive, Halves{0, 0, count, count});
  append(archive, Words{static_cast<uint32_t>(directory.size()), start});
  append(archive, uint16_t{0});
  return archive;
}

} // namespace spvflow::runtime
