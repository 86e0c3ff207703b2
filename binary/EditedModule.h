//===- EditedModule.h - A copy of a module for spirv-val --------*- C++ -*-===//

#ifndef SPVFLOW_BINARY_EDITEDMODULE_H
#define SPVFLOW_BINARY_EDITEDMODULE_H

#include "binary/Module.h"

namespace spvflow::binary {

/// A copy of a module whose instructions can be rewritten, removed, added and
/// moved. Each remembers its origin, so that a message about the copy can be
/// located in the original.
class EditedModule {
public:
  struct Entry {
    /// The index of the instruction in the original.
    size_t origin;
    /// Empty once removed. `words()` corrects the word count.
    llvm::SmallVector<uint32_t, 6> words;
  };

  explicit EditedModule(const Module &original)
      : header(original.words().take_front(kHeaderWords)) {
    entries.reserve(original.instructions().size());
    for (const Instruction &inst : original.instructions())
      entries.push_back({entries.size(), decltype(Entry::words)(inst.words())});
  }

  Words words() const {
    Words all(header);
    for (const Entry &entry : entries)
      if (!entry.words.empty())
        appendInstruction(all, opcodeOf(entry.words[0]),
                          llvm::ArrayRef(entry.words).drop_front());
    return all;
  }

  /// The origin of instruction `index` of `words()`.
  std::optional<size_t> originOf(std::optional<size_t> index) const {
    for (const Entry &entry : entries)
      if (index && !entry.words.empty() && (*index)-- == 0)
        return entry.origin;
    return std::nullopt;
  }

  std::vector<Entry> entries;

private:
  llvm::ArrayRef<uint32_t> header;
};

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_EDITEDMODULE_H
