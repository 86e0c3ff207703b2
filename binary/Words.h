//===- Words.h - Words, strings and limits of SPIR-V ------------*- C++ -*-===//

#ifndef SPVFLOW_BINARY_WORDS_H
#define SPVFLOW_BINARY_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <spirv/unified1/spirv.hpp11>

namespace spvflow::binary {

/// A result id. Zero is no id.
using Id = uint32_t;

/// A growing run of words.
using Words = llvm::SmallVector<uint32_t, 0>;

constexpr unsigned kHeaderWords = 5;

/// SPIR-V's universal limits (section 2.17 of the specification).
constexpr uint32_t kMaxInstructionWords = 65535;
constexpr uint32_t kMaxIdBound = 4194303;
constexpr uint32_t kMaxStringCharacters = 65535;
constexpr uint32_t kMaxNestingDepth = 1023;
constexpr uint32_t kMaxGlobalVariables = 65535;
constexpr uint32_t kMaxLocalVariables = 524287;
constexpr uint32_t kMaxExecutionModes = 255;
constexpr uint32_t kMaxIndices = 255;
constexpr uint32_t kMaxParameters = 255;
constexpr uint32_t kMaxSwitchCases = 16383;
constexpr uint32_t kMaxStructMembers = 16383;
constexpr uint32_t kMaxStructDepth = 255;
/// The rule that a translator names when a module is past a limit.
constexpr llvm::StringLiteral kLimitRule = "size-limit";

/// The header's word for SPIR-V 1.`minor`.
constexpr uint32_t versionWord(unsigned minor) { return 0x10000 | minor << 8; }

constexpr spv::Op opcodeOf(uint32_t firstWord) {
  return static_cast<spv::Op>(firstWord & 0xffff);
}
constexpr uint32_t wordCountOf(uint32_t firstWord) { return firstWord >> 16; }
constexpr uint32_t firstWord(spv::Op opcode, uint32_t wordCount) {
  return wordCount << 16 | static_cast<uint32_t>(opcode);
}

/// Appends an instruction that the caller knows to be within the word limit.
inline void appendInstruction(llvm::SmallVectorImpl<uint32_t> &words,
                              spv::Op opcode,
                              llvm::ArrayRef<uint32_t> operands) {
  words.push_back(firstWord(opcode, operands.size() + 1));
  words.append(operands.begin(), operands.end());
}

/// Gives the instruction that runs from `start` to the end of `words` its first
/// word. Returns false if it is too long for one.
[[nodiscard]] inline bool
closeInstruction(llvm::SmallVectorImpl<uint32_t> &words, size_t start,
                 spv::Op opcode) {
  size_t count = words.size() - start;
  words[start] = firstWord(opcode, count);
  return count <= kMaxInstructionWords;
}

/// Appends a literal string with its terminator and padding.
void appendString(llvm::SmallVectorImpl<uint32_t> &words, llvm::StringRef text);

/// Reads the literal string that opens `words`, or nothing if it does not end
/// there. The result points into `words`.
std::optional<llvm::StringRef> readString(llvm::ArrayRef<uint32_t> words);

constexpr size_t stringWords(size_t length) { return length / 4 + 1; }

/// The words as a file holds them.
inline llvm::StringRef bytesOf(llvm::ArrayRef<uint32_t> words) {
  return {reinterpret_cast<const char *>(words.data()),
          words.size() * sizeof(uint32_t)};
}

/// Whether `bytes` opens with the magic number, in either byte order.
bool hasMagicNumber(llvm::StringRef bytes);

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_WORDS_H
