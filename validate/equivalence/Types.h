//===- Types.h - A binary's types and their layouts -------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_TYPES_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_TYPES_H

#include "validate/equivalence/Decorations.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace spvflow::equivalence {

/// How a struct lays out the matrices in one of its members.
struct MatrixLayout {
  /// Zero for the natural layout.
  uint32_t stride = 0;
  bool isRowMajor = false;
};

struct Type {
  enum Kind : uint8_t {
    Unsupported,
    Void,
    Bool,
    Int,
    Float,
    Pointer,
    /// An image, a sampler, or any other value whose parts cannot be seen.
    Handle,
    Vector,
    Matrix,
    Array,
    Struct,
  };
  struct Member {
    const Type *type;
    uint64_t offset;
    uint32_t firstCell;
    MatrixLayout layout;
  };
  /// A pointer is flattened to three cells; see symbolic/Memory.h.
  static constexpr uint32_t kPointerCells = 3;

  Kind kind = Unsupported;
  Id id = 0;
  /// The bits of a scalar.
  unsigned width = 0;
  /// Whether a float is not in the IEEE 754 format of its width.
  bool hasOtherEncoding = false;
  /// The number of parts. Zero for an array whose length is not a constant.
  uint32_t count = 0;
  /// The specialization constant that gives an array's length, if there is one.
  Id lengthId = 0;
  const Type *element = nullptr;
  std::vector<Member> members;
  /// The scalars of a flattened value. Zero if no value can be held.
  uint32_t cells = 0;
  /// In bytes. `extent` is where the last scalar ends, at the least.
  uint64_t size = 0, extent = 0, alignment = 1;
  /// The bytes between elements. For a pointer, zero unless it is declared.
  uint64_t stride = 0;
  unsigned depth = 0;
  spv::StorageClass storage = spv::StorageClass::Max;
  Id pointee = 0;

  bool isComposite() const {
    return kind == Vector || kind == Matrix || kind == Array || kind == Struct;
  }
  bool isScalar() const { return kind == Bool || kind == Int || kind == Float; }
  bool hasValues() const { return kind != Unsupported && kind != Void; }
  /// The component type of a vector or matrix, or else the type itself.
  const Type &scalar() const {
    return kind == Vector || kind == Matrix ? element->scalar() : *this;
  }
  const Type &part(uint32_t index) const {
    return kind == Struct ? *members[index].type : *element;
  }
  uint32_t firstCellOf(uint32_t index) const {
    return kind == Struct ? members[index].firstCell : index * element->cells;
  }
  /// The bytes between the parts of a vector, matrix or array.
  uint64_t strideUnder(MatrixLayout layout) const;
};

/// Calls `visit` for each scalar, pointer and handle of `type`, in the order of
/// their cells, with its offset in bytes. Stops when `visit` returns false. An
/// array without a constant length counts as having `openLength` elements.
bool forEachLeaf(const Type &type, MatrixLayout layout, uint64_t offset,
                 llvm::function_ref<bool(const Type &, uint64_t)> visit,
                 uint32_t openLength = 0);

class Types {
public:
  Types(const binary::Module &module, const Decorations &decorations);

  /// Unsupported if `id` is no type.
  const Type &operator[](Id id) const;
  /// The type of the value `id`.
  const Type &of(Id id) const;
  const Type &pointeeOf(const Type &pointer) const {
    return (*this)[pointer.pointee];
  }

private:
  Type describe(const Instruction &inst) const;
  Type describeSequence(Type::Kind kind, const Instruction &inst) const;
  Type describeStruct(const Instruction &inst) const;

  const binary::Module &module;
  const Decorations &decorations;
  spv::AddressingModel addressing = spv::AddressingModel::Logical;
  std::map<Id, Type> byId;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_TYPES_H
