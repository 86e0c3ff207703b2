//===- Input.cpp - Reading a file and telling its kind --------------------===//

#include "input/Input.h"

#include "binary/SpirvTools.h"
#include "binary/Words.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace spvflow::input {

static Error refuseSize() {
  return createStringError(formatv("the input is larger than the limit of {0} "
                                   "MiB",
                                   kMaxInputBytes >> 20));
}

static Error refuseUnreadable(Error cause) {
  return createStringError("cannot read it: " + toString(std::move(cause)));
}

/// Reads to the end, but no further than the limit: a pipe may never end.
static Expected<std::string> readBounded(sys::fs::file_t file) {
  sys::fs::file_status status;
  size_t known = sys::fs::status(file, status) ? 0 : status.getSize();
  if (known > kMaxInputBytes)
    return refuseSize();
  std::string bytes(known + 4096, '\0');
  for (size_t size = 0; size <= kMaxInputBytes;) {
    if (size == bytes.size())
      bytes.resize(std::min(2 * size, kMaxInputBytes + 1));
    Expected<size_t> count =
        sys::fs::readNativeFile(file, {&bytes[size], bytes.size() - size});
    if (!count)
      return refuseUnreadable(count.takeError());
    if (*count == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += *count;
  }
  return refuseSize();
}

static Expected<std::string> readBytes(StringRef path) {
  if (path == "-")
    return readBounded(sys::fs::getStdinHandle());
  Expected<sys::fs::file_t> file = sys::fs::openNativeFileForRead(path);
  if (!file)
    return refuseUnreadable(file.takeError());
  scope_exit close([&] { (void)sys::fs::closeFile(*file); });
  return readBounded(*file);
}

/// Converts UTF-16 that has a byte-order mark to UTF-8, and drops the mark.
static Error decodeText(std::string &bytes) {
  ArrayRef<char> encoded(bytes.data(), bytes.size());
  if (hasUTF16ByteOrderMark(encoded)) {
    std::string text;
    if (bytes.size() % 2 != 0 || !convertUTF16ToUTF8String(encoded, text))
      return createStringError("the input starts as UTF-16 text, but is "
                               "truncated or damaged");
    bytes = std::move(text);
  }
  if (StringRef(bytes).starts_with("\xef\xbb\xbf"))
    bytes.erase(0, 3);
  return Error::success();
}

static void normalizeLineEnds(std::string &text) {
  size_t out = text.find('\r');
  if (out == std::string::npos)
    return;
  bool onlyReturns = text.find('\n') == std::string::npos;
  for (size_t in = out; in < text.size(); ++in) {
    if (text[in] != '\r')
      text[out++] = text[in];
    else if (text[in + 1] != '\n')
      text[out++] = onlyReturns ? '\n' : '\r';
  }
  text.resize(out);
}

/// Drops the escape sequences that colour a terminal's log.
static void stripColours(std::string &text) {
  size_t out = text.find('\033');
  if (out == std::string::npos)
    return;
  for (size_t in = out; in < text.size(); ++in) {
    size_t end = text.compare(in, 2, "\033[") == 0
                     ? text.find_first_not_of("0123456789;", in + 2)
                     : std::string::npos;
    if (end != std::string::npos && (text[end] == 'm' || text[end] == 'K'))
      in = end;
    else
      text[out++] = text[in];
  }
  text.resize(out);
}

/// The text from its first word that is in no comment of any likely language.
static StringRef skipComments(StringRef text) {
  while (true) {
    text = text.ltrim();
    if (text.starts_with("//") || text.starts_with(";"))
      text = text.split('\n').second;
    else if (text.starts_with("/*"))
      text = text.split("*/").second;
    else
      return text;
  }
}

bool isBlank(StringRef text) { return skipComments(text).empty(); }

static bool startsWithInstruction(StringRef code) {
  if (code.starts_with("%"))
    code = code.split('=').second.ltrim();
  return code.size() > 2 && code.starts_with("Op") && isUpper(code[2]);
}

/// What the input is, if it starts like a kind of file that is often given in
/// error. MLIR and SPIR-V assembly never start like this.
static const char *describeForeign(StringRef start) {
  constexpr const char *kLlvm = "this is LLVM IR; translate it to SPIR-V first";
  constexpr const char *kPacked = "this is a compressed file; unpack it first";
  constexpr const char *kSource =
      "this is shader or kernel source; compile it to SPIR-V first";
  static constexpr std::pair<StringLiteral, const char *> kSignatures[] = {
      {"BC\xc0\xde", kLlvm},
      {"source_filename", kLlvm},
      {"target ", kLlvm},
      {"define ", kLlvm},
      {"\x1f\x8b", kPacked},
      {"PK\x03\x04", kPacked},
      {"\x28\xb5\x2f\xfd", kPacked},
      {"\177ELF", "this is an ELF file; extract the SPIR-V module first"},
      {"version https://git-lfs",
       "this is a Git LFS pointer; fetch the file with `git lfs pull`"},
      {"#version ",
       "this is GLSL source; compile it first, as with `glslangValidator -V`"},
      {"#include ", kSource},
      {"#define ", kSource},
      {"#pragma ", kSource},
      {"__kernel ", kSource},
      {"kernel ", kSource},
      {"[numthreads", kSource}};
  // `#version = ...` defines an alias in MLIR.
  for (auto [prefix, description] : kSignatures)
    if (StringRef rest = start;
        rest.consume_front(prefix) && !rest.starts_with("="))
      return description;
  return nullptr;
}

static bool hasBytecodeMagic(StringRef bytes) {
  return bytes.starts_with("ML\xefR");
}

static Expected<InputKind> classifyText(StringRef text) {
  if (binary::hasMagicNumber(text) ||
      (text.starts_with("ML") && text.contains('\0')))
    return createStringError(
        "this binary was damaged by being saved as text, as a PowerShell "
        "redirect does; write it with the producer's -o option");
  if (size_t at = text.find('\0'); at != StringRef::npos)
    return createStringError(formatv(
        "this is not UTF-8 text, as line {0} has a NUL byte; nor has it the "
        "byte-order mark of UTF-16, or the magic number of a SPIR-V binary or "
        "of MLIR bytecode",
        text.take_front(at).count('\n') + 1));
  StringRef code = skipComments(text);
  if (code.empty())
    return createStringError(text.trim().empty()
                                 ? "the input is empty"
                                 : "the input is empty but for comments");
  if (const char *problem = describeForeign(code))
    return createStringError(problem);
  return startsWithInstruction(code) || text.ltrim().starts_with(";")
             ? InputKind::Assembly
             : InputKind::MlirText;
}

StringRef Input::line(unsigned number) const {
  if (number == 0 || kind == InputKind::Binary ||
      kind == InputKind::MlirBytecode)
    return {};
  StringRef rest = contents;
  while (--number && !rest.empty())
    rest = rest.split('\n').second;
  return rest.split('\n').first;
}

Expected<Input> makeInput(StringRef name, std::string bytes) {
  if (binary::hasMagicNumber(bytes))
    return Input{name.str(), InputKind::Binary, std::move(bytes)};
  if (hasBytecodeMagic(bytes))
    return Input{name.str(), InputKind::MlirBytecode, std::move(bytes)};
  if (const char *problem = describeForeign(bytes))
    return createStringError(problem);
  if (!bytes.empty() && StringRef("\x03\x02\x23").starts_with(bytes))
    return createStringError("the binary is truncated inside its header");
  if (Error error = decodeText(bytes))
    return error;
  normalizeLineEnds(bytes);
  stripColours(bytes);
  Expected<InputKind> kind = classifyText(bytes);
  if (!kind)
    return kind.takeError();
  return Input{name.str(), *kind, std::move(bytes)};
}

Expected<Input> readInput(StringRef path) {
  Expected<std::string> bytes = readBytes(path);
  if (!bytes)
    return bytes.takeError();
  return makeInput(path == "-" ? "<stdin>" : path, std::move(*bytes));
}

Expected<binary::Module> readBinary(const Input &input) {
  if (input.kind == InputKind::Binary)
    return binary::Module::parseBytes(input.contents);
  Expected<std::vector<uint32_t>> words = binary::assemble(input.contents);
  if (!words)
    return words.takeError();
  return binary::Module::parse(*words);
}

} // namespace spvflow::input
