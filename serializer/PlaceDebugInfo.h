//===- PlaceDebugInfo.h - Where debug instructions go -----------*- C++ -*-===//
//
// Passes may have moved, merged or erased the ops that the list speaks of.
//
// - An entry goes before the next op of its block that is left, or else after
//   the last. If none is left, the entry is dropped.
// - It is dropped too if it describes a value that is gone, or that no longer
//   dominates that place.
// - Wherever an op would then be in another scope or on another line than it
//   was, its DebugScope or DebugLine is written again.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SERIALIZER_PLACEDEBUGINFO_H
#define SPVFLOW_SERIALIZER_PLACEDEBUGINFO_H

#include "dialect/DebugInfo.h"
#include "serializer/WrittenFunction.h"

namespace spvflow::serializer {

/// The module's list of debug instructions, by position.
class DebugList {
public:
  using Entry = dialect::DebugEntry;
  /// What holds after an entry. Each is null if there is none.
  struct State {
    const Entry *label = nullptr, *scope = nullptr, *line = nullptr;
  };

  explicit DebugList(std::vector<Entry> list);
  DebugList(DebugList &&) = delete;

  llvm::ArrayRef<Entry> entries() const { return all; }
  /// Null if no entry is there.
  const Entry *find(dialect::DebugPosition position) const;
  /// What holds just before `position`.
  State stateAt(dialect::DebugPosition position) const;

private:
  size_t countBefore(dialect::DebugPosition position) const;

  std::vector<Entry> all;
  std::vector<State> states;
};

/// An instruction that is to go among the code.
struct DebugInsertion {
  /// Into Section::Functions.
  size_t offset;
  /// An OpLine stands for its line alone.
  dialect::DebugEntry entry;
  /// The ids of the values that it refers to, in turn.
  llvm::SmallVector<Id, 1> values = {};
};

/// Appends the function's insertions, in order of their offsets.
void placeDebugInfo(const WrittenFunction &function, const DebugList &list,
                    ModuleWriter &writer,
                    std::vector<DebugInsertion> &insertions);

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_PLACEDEBUGINFO_H
