//===- Module.h - A SPIR-V binary, split into instructions ------*- C++ -*-===//

#ifndef SPVFLOW_BINARY_MODULE_H
#define SPVFLOW_BINARY_MODULE_H

#include "binary/Operands.h"

#include "llvm/Support/Error.h"

#include <vector>

namespace spvflow::binary {

/// A view of one instruction of a Module.
struct Instruction {
  const uint32_t *first;
  /// Zero where the instruction has none.
  Id type;
  Id result;

  spv::Op opcode() const { return opcodeOf(*first); }
  uint32_t size() const { return wordCountOf(*first); }
  llvm::ArrayRef<uint32_t> words() const { return {first, size()}; }
  /// Word `index`, counting the first as 0; zero past the end.
  uint32_t operator[](size_t index) const {
    return index < size() ? first[index] : 0;
  }
  /// The words from `index` on; none past the end.
  llvm::ArrayRef<uint32_t> from(size_t index) const {
    return words().drop_front(std::min<size_t>(index, size()));
  }
  /// The string that starts at word `index`; empty if there is none.
  llvm::StringRef stringAt(size_t index) const {
    return readString(from(index)).value_or("");
  }
};

/// An immutable module in host byte order. Parsing establishes that there is a
/// header, that the instructions tile the rest, that the grammar has each
/// opcode, and that each result id is below the bound. It looks at no other
/// operand: `decode` does that, and `definition` takes any number.
class Module {
public:
  /// Takes either byte order. Fails with a LocatedError.
  static llvm::Expected<Module> parse(llvm::ArrayRef<uint32_t> words);
  static llvm::Expected<Module> parseBytes(llvm::StringRef bytes);

  Module(Module &&) = default;
  Module &operator=(Module &&) = default;

  llvm::ArrayRef<uint32_t> words() const { return storage; }
  uint32_t version() const { return storage[1]; }
  llvm::ArrayRef<Instruction> instructions() const { return all; }
  size_t functionCount() const { return functions; }
  /// One more than the largest result id: the size for tables indexed by id.
  uint32_t idLimit() const { return limit; }

  /// The first instruction that defines `id`, or null.
  const Instruction *definition(Id id) const {
    return id < limit ? definitions[id] : nullptr;
  }
  /// The instruction that defines the type of value `id`, or null.
  const Instruction *typeOf(Id id) const {
    const Instruction *value = definition(id);
    return value ? definition(value->type) : nullptr;
  }

  size_t indexOf(const Instruction &inst) const { return &inst - all.data(); }
  size_t offsetOf(const Instruction &inst) const {
    return inst.first - storage.data();
  }
  /// The index of the instruction that holds the word at `offset`, or of the
  /// last one before it; SIZE_MAX in the header.
  size_t indexAt(size_t offset) const;

  /// The set that an OpExtInstImport's id names.
  ExtSet extSet(Id import) const;
  /// The words in each case literal of a switch on `selector`.
  unsigned caseWords(Id selector) const;

  /// decodeOperands for words that use this module's ids.
  [[nodiscard]] const char *
  decode(llvm::ArrayRef<uint32_t> instruction,
         llvm::SmallVectorImpl<Operand> &operands) const;

private:
  Module() = default;
  static llvm::Expected<Module> adopt(std::vector<uint32_t> words);

  std::vector<uint32_t> storage;
  std::vector<Instruction> all;
  /// By id, up to `limit` at least.
  std::vector<const Instruction *> definitions;
  uint32_t limit = 1, functions = 0;
};

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_MODULE_H
