//===- Losses.h - Lost names and debug information --------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_LOSSES_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_LOSSES_H

#include "validate/Inspection.h"

namespace spvflow::validate {

/// What a binary holds beside its code and its names.
struct DebugContents {
  explicit DebugContents(const binary::Module &module);

  bool isEmpty() const { return counts.empty(); }
  /// Such as "1 OpSource and 12 OpLine".
  std::string describe() const;

  /// How many there are of each opcode or of each set, in order of appearance.
  llvm::SmallVector<std::pair<std::string, size_t>> counts;
  /// Whether any of them is about the code, and not just about the source.
  bool describesCode = false;
};

/// Each gives a warning if `before` has something that `after` lacks. Ids
/// change in a translation, so instructions are matched by what they say.
std::optional<Finding> findLostNames(const Inspection &before,
                                     const binary::Module &after);
std::optional<Finding> findLostDebugInfo(const Inspection &before,
                                         const binary::Module &after);

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_LOSSES_H
