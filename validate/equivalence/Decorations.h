//===- Decorations.h - The decorations of a binary's ids --------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_DECORATIONS_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_DECORATIONS_H

#include "binary/Module.h"

#include <map>

namespace spvflow::equivalence {

using binary::Id;
using binary::Instruction;

struct Decoration {
  static constexpr uint32_t kWhole = ~0U;

  spv::Decoration kind;
  /// The index of a struct's member, or kWhole.
  uint32_t member;
  llvm::ArrayRef<uint32_t> operands;
};

/// Decoration groups are expanded.
class Decorations {
public:
  explicit Decorations(const binary::Module &module);

  /// Includes the decorations of a struct's members.
  llvm::ArrayRef<Decoration> of(Id id) const;
  /// The decoration's first operand, or zero if it has none.
  std::optional<uint32_t> find(Id id, spv::Decoration kind,
                               uint32_t member = Decoration::kWhole) const;
  bool has(Id id, spv::Decoration kind) const {
    return find(id, kind).has_value();
  }
  bool hasAnywhere(spv::Decoration kind) const;
  /// An id that has two values for a decoration of its location or layout.
  std::optional<Id> findContradiction() const;

private:
  std::map<Id, llvm::SmallVector<Decoration, 2>> byTarget;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_DECORATIONS_H
