//===- Types.h - Values and their layouts in the interpreter ----*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_TYPES_H
#define SPVFLOW_RUNTIME_INTERPRETER_TYPES_H

#include "spvflow/runtime/Launch.h"

#include "mlir/IR/Types.h"
#include "llvm/ADT/DenseMap.h"

#include <deque>
#include <spirv/unified1/spirv.hpp11>

namespace spvflow::interpreter {

class Program;

/// One scalar or pointer. A composite value is a run of cells.
struct Cell {
  /// An integer is zero-extended; a float keeps its own encoding.
  uint64_t bits = 0;
  /// Zero if the value is defined, or else the origin (see Program::origin) of
  /// the op that made it undefined.
  uint32_t undef = 0;
  /// For a pointer into a struct member that holds matrices: its MatrixStride,
  /// and kRowMajor.
  uint32_t matrixLayout = 0;

  static constexpr uint32_t kRowMajor = 1U << 31;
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
    uint32_t matrixLayout;
  };

  Kind kind = Opaque;
  mlir::Type source;
  /// Of a scalar.
  unsigned width = 0;
  runtime::ElementType format = runtime::ElementType::I32;
  /// Zero where values of the type are not supported.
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
  /// Of a pointer.
  spv::StorageClass storage = spv::StorageClass::Max;
  mlir::Type pointee;

  bool isScalar() const { return kind >= Bool && kind <= Pointer; }
  /// The scalar type of a vector, matrix or array; any other type itself.
  const Type &scalar() const { return element ? element->scalar() : *this; }
  const Type &child(uint64_t index) const {
    return kind == Struct ? *members[index].type : *element;
  }
  uint32_t firstCellOf(uint32_t index) const {
    return kind == Struct ? members[index].firstCell : index * element->cells;
  }
};

/// Lays types out as their decorations say, and otherwise as OpenCL C does.
class TypeTable {
public:
  explicit TypeTable(Program &program);

  /// A null type gives an Opaque one.
  const Type &get(mlir::Type type);
  /// Opaque unless `pointer` is a pointer.
  const Type &pointee(const Type &pointer) { return get(pointer.pointee); }

private:
  Type describe(mlir::Type type);
  Type describeStruct(mlir::Type type);
  Type describeStandIn(mlir::Operation *op);
  Type pointerType(spv::StorageClass storage, mlir::Type pointee);

  Program &program;
  /// The raw ops that define a stand-in, or decorate a struct.
  llvm::DenseMap<mlir::Type, llvm::SmallVector<mlir::Operation *, 1>> rawOps;
  unsigned depth = 0;
  llvm::DenseMap<mlir::Type, const Type *> known;
  std::deque<Type> storage;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_TYPES_H
