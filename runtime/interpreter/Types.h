//===- Types.h - Types and their layouts in the interpreter -----*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_TYPES_H
#define SPVFLOW_RUNTIME_INTERPRETER_TYPES_H

#include "spvflow/runtime/Launch.h"

#include "mlir/IR/Types.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseMap.h"

#include <deque>
#include <spirv/unified1/spirv.hpp11>

namespace spvflow::interpreter {

class Executable;

/// How the matrices within a struct member lie in memory.
struct MatrixLayout {
  /// Zero where the member has no MatrixStride.
  uint32_t stride : 31 = 0;
  uint32_t isRowMajor : 1 = 0;
};

struct Type {
  enum Kind : uint8_t {
    /// No value, or one that the interpreter cannot hold, such as an image.
    Opaque,
    Bool,
    Int,
    Float,
    Pointer,
    Vector,
    Matrix,
    /// A runtime array has a count of zero.
    Array,
    Struct,
  };
  struct Member {
    const Type *type;
    uint64_t offset;
    uint32_t firstCell;
    MatrixLayout matrixLayout;
  };

  Kind kind = Opaque;
  mlir::Type source;
  /// Of a scalar.
  unsigned width = 0;
  runtime::ElementType format = runtime::ElementType::I32;
  /// The scalars in a value. Zero where values of the type are not supported.
  uint32_t cells = 0;
  /// In bytes, saturating. A runtime array adds nothing.
  uint64_t size = 0;
  uint64_t alignment = 1;
  /// Elements or members.
  uint32_t count = 0;
  /// Between elements; for a pointer, its ArrayStride or zero.
  uint64_t stride = 0;
  const Type *element = nullptr;
  std::vector<Member> members;
  /// Whether a struct has the Block decoration.
  bool isBlock = false;
  /// Of a pointer.
  spv::StorageClass storage = spv::StorageClass::Max;
  /// Never null; Opaque unless this is a pointer.
  const Type *pointee = nullptr;
  /// Of a cooperative matrix. A lane's share of it counts as a Vector.
  uint32_t rows = 0;
  uint32_t columns = 0;
  /// Of an 8-bit float, which counts as an Int, since only conversions take it.
  const llvm::fltSemantics *float8 = nullptr;

  bool isScalar() const {
    return kind == Bool || kind == Int || kind == Float || kind == Pointer;
  }
  /// The value of a scalar whose bytes in memory are `bits`.
  uint64_t fromMemory(uint64_t bits) const {
    return kind == Bool ? bits != 0
                        : bits & llvm::maskTrailingOnes<uint64_t>(width);
  }
  /// The scalar type of a vector, matrix or array; any other type itself.
  const Type &scalar() const { return element ? element->scalar() : *this; }
  const Type &child(uint64_t index) const {
    return kind == Struct ? *members[index].type : *element;
  }
  uint32_t firstCellOf(uint32_t index) const {
    return kind == Struct ? members[index].firstCell : index * element->cells;
  }

  /// The bytes between the elements of a vector, matrix or array.
  uint64_t strideWithin(MatrixLayout layout) const {
    if (layout.stride && kind == Matrix)
      return layout.isRowMajor ? scalar().size : layout.stride;
    return layout.stride && layout.isRowMajor && kind == Vector ? layout.stride
                                                                : stride;
  }
};

/// One scalar of a value in memory.
struct ScalarPlace {
  const Type &type;
  uint64_t offset;
  /// Whether it is the last component of a vector of four.
  bool isFourth;
};

/// Calls `visit` with the place of each scalar of `type`, in the order of its
/// cells.
template <typename Visit>
void forEachScalar(const Type &type, MatrixLayout layout, Visit &&visit,
                   uint64_t offset = 0, bool isFourth = false) {
  if (type.isScalar())
    return visit(ScalarPlace{type, offset, isFourth});
  for (const Type::Member &member : type.members)
    forEachScalar(*member.type, member.matrixLayout, visit,
                  offset + member.offset);
  for (uint32_t index = 0; type.element && index < type.count; ++index)
    forEachScalar(*type.element, layout, visit,
                  offset + index * type.strideWithin(layout),
                  type.kind == Type::Vector && type.count == 4 && index == 3);
}

/// Lays types out as their decorations say, and otherwise as OpenCL C does.
class TypeTable {
public:
  explicit TypeTable(Executable &executable);

  /// A null type gives an Opaque one.
  const Type &get(mlir::Type type);
  /// The type of scopes and memory semantics.
  const Type &word() const { return wordType; }
  /// An untyped pointer, as an instruction that names a `pointee` sees it.
  const Type &withPointee(const Type &pointer, const Type &pointee);

private:
  const Type &lookUp(mlir::Type type);
  Type describe(mlir::Type type);
  Type describeStruct(mlir::Type type);
  Type cooperativeMatrixType(const Type &element, uint32_t scope, uint32_t rows,
                             uint32_t columns) const;
  Type describePlaceholder(mlir::Type source, mlir::Operation *op);
  Type pointerType(mlir::Type source, spv::StorageClass storage,
                   mlir::Type pointee);

  Executable &executable;
  /// The raw ops that define a placeholder type, or decorate a struct.
  llvm::DenseMap<mlir::Type, llvm::SmallVector<mlir::Operation *, 1>> rawOps;
  unsigned depth = 0;
  llvm::DenseMap<mlir::Type, Type *> known;
  /// Pointers and their pointees. A pointee is described once no other type is
  /// in progress, because it may contain that type.
  llvm::SmallVector<std::pair<mlir::Type, mlir::Type>> pendingPointers;
  std::deque<Type> storage;
  Type opaqueType;
  Type wordType;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_TYPES_H
