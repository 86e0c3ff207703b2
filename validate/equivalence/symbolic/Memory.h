//===- Memory.h - The storage that both sides share -------------*- C++ -*-===//
//
// A pointer is three cells:
//
//   tag     a constant: the storage, and how matrices in it are laid out
//   object  the variable or parameter that the pointer is derived from
//   offset  from the start of that object, in granules
//
// A granule is four bytes, or less if some access needs that. Buffers that may
// alias are one storage, in which each object has an unknown base address.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_MEMORY_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_MEMORY_H

#include "validate/equivalence/symbolic/State.h"

#include <deque>
#include <set>

namespace spvflow::equivalence {

enum PointerCell : uint8_t { kTag, kObject, kOffset };

struct Tag {
  uint32_t storage = 0;
  bool isVolatile = false;
  MatrixLayout layout;

  static Tag decode(uint64_t bits) {
    return {static_cast<uint32_t>(bits & 0xffffff),
            (bits >> 24 & 1) != 0,
            {static_cast<uint32_t>(bits >> 32), (bits >> 25 & 1) != 0}};
  }
  uint64_t encode() const {
    return storage | uint64_t{isVolatile} << 24 |
           uint64_t{layout.isRowMajor} << 25 | uint64_t{layout.stride} << 32;
  }
};

struct Storage {
  enum Kind : uint8_t {
    /// The target of null and undefined pointers.
    Nothing,
    /// An invocation's own variable, kept like an SSA value.
    Promoted,
    /// An invocation's own variable, kept as a memory.
    Private,
    /// A stage's output, which no effect can read.
    Output,
    /// A memory that effects read and change.
    Shared,
    ReadOnly,
    /// A Workgroup variable that only one side uses. Loads give any value.
    Unpaired,
    /// What OpImageTexelPointer points to.
    Texels,
  };
  struct Leaf {
    uint64_t offset;
    const Type *type;
    uint32_t firstCell;
  };

  Kind kind;
  /// For messages, and the same on both sides.
  std::string name;
  Register contents = 0;
  /// Whether it holds buffers, and whether its final contents are a result.
  bool isBuffer = false, isResult = false;
  /// For messages.
  bool holdsFloats = false;
  /// For an invocation's own variable.
  Id variable = 0;
  const Type *type = nullptr;
  /// For a promoted variable, in order of offset.
  std::vector<Leaf> leaves;

  bool isOwn() const { return kind == Promoted || kind == Private; }
};

struct Object {
  std::string name;
  /// In bytes. Unless it is fixed, the launch may give more.
  uint64_t size = 0;
  bool hasFixedSize = false;
  /// Which input of a launch it is: a parameter, a binding, or the push
  /// constants.
  std::optional<size_t> parameter;
  std::optional<std::pair<uint32_t, uint32_t>> binding;
  bool isPushConstants = false;
  std::optional<spv::BuiltIn> builtIn;
};

/// Decisions about memory that an attempt may find wrong, and then starts anew.
struct MemoryChoices {
  unsigned granule = 4;
  /// The variables that are indexed or cast in ways that rule out promotion.
  Both<std::set<Id>> unpromoted;
};

class Memory {
public:
  /// The storages and the object that always exist. Object 0 is that of a
  /// pointer made from an integer.
  static constexpr uint32_t kGlobal = 1, kTexels = 2;

  /// Where a variable or parameter points.
  struct Root {
    Tag tag;
    uint32_t object = 0;
  };

  Memory(Both<const Routine *> routines, const MemoryChoices &choices,
         bool buffersMayAlias);

  /// For a global variable or a pointer parameter that the entry point uses.
  Root rootOf(Side side, Id id) const;
  /// Adds an invocation's own variable, whose contents are in `contents`.
  Root addOwn(Side side, Id variable, const Type &type, Register contents);

  /// The registers below this one are the same on both sides.
  Register sharedRegisters = kEffects + 1;
  std::deque<Storage> storages;
  std::vector<Object> objects;
  /// Whether the global storage holds more than one object.
  bool hasAliases() const { return globalObjects.size() > 1; }

private:
  void addParameters(Side side);
  void addVariable(Side side, const Variable &variable);
  void addWorkgroupVariables();
  Root findOrAdd(Storage storage, Object object);

  Both<const Routine *> routines;
  const MemoryChoices &choices;
  bool buffersMayAlias;
  Both<std::map<Id, Root>> roots;
  std::map<std::string, Root> byName;
  std::map<std::string, uint64_t> signatures;
  std::set<uint32_t> globalObjects;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_MEMORY_H
