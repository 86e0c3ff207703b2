//===- Types.cpp - Values and their layouts in the interpreter ------------===//

#include "runtime/interpreter/Types.h"
#include "binary/TypeDepth.h"
#include "runtime/interpreter/Executable.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

using llvm::dyn_cast;
using spvflow::runtime::ElementType;
namespace spirv = mlir::spirv;

namespace spvflow::interpreter {
namespace {

/// Far above any object's size, and far below an overflow.
constexpr uint64_t kHugeSize = uint64_t{1} << 48;

uint32_t cellsIfSmall(uint64_t cells) {
  return cells <= runtime::kMaxValueScalars ? cells : 0;
}

Type scalarType(Type::Kind kind, ElementType format) {
  unsigned bytes = runtime::infoOf(format).bytes;
  return {.kind = kind,
          .width = kind == Type::Bool ? 1 : 8 * bytes,
          .format = format,
          .cells = 1,
          .size = bytes,
          .alignment = bytes};
}

/// An integer of an odd width lies in memory as the next wider one does.
Type integerType(unsigned width) {
  for (const runtime::ElementInfo &info : runtime::elementTypes())
    if (info.kind == 'i' && width && width <= 8 * info.bytes) {
      Type type = scalarType(Type::Int, info.type);
      type.width = width;
      return type;
    }
  return {};
}

Type float8Type(const llvm::fltSemantics &semantics) {
  Type type = integerType(8);
  type.float8 = &semantics;
  return type;
}

/// A raw OpTypeFloat with this width and FP Encoding.
Type encodedFloatType(uint32_t width, uint32_t encoding) {
  constexpr uint32_t kBFloat16 = 0, kFloat8E4M3 = 4214, kFloat8E5M2 = 4215;
  if (width == 16 && encoding == kBFloat16)
    return scalarType(Type::Float, ElementType::BF16);
  if (width == 8 && encoding == kFloat8E4M3)
    return float8Type(llvm::APFloat::Float8E4M3FN());
  if (width == 8 && encoding == kFloat8E5M2)
    return float8Type(llvm::APFloat::Float8E5M2());
  return {};
}

Type describeScalar(mlir::Type type) {
  if (type.isInteger(1))
    return scalarType(Type::Bool, ElementType::I8);
  if (type.isBF16())
    return scalarType(Type::Float, ElementType::BF16);
  if (type.isInteger())
    return integerType(type.getIntOrFloatBitWidth());
  if (llvm::isa<mlir::Float8E4M3FNType, mlir::Float8E5M2Type>(type))
    return float8Type(llvm::cast<mlir::FloatType>(type).getFloatSemantics());
  if (type.isF16())
    return scalarType(Type::Float, ElementType::F16);
  if (type.isF32())
    return scalarType(Type::Float, ElementType::F32);
  if (type.isF64())
    return scalarType(Type::Float, ElementType::F64);
  return {};
}

Type sequenceType(Type::Kind kind, const Type &element, uint32_t count,
                  uint64_t stride = 0) {
  if (element.kind == Type::Opaque)
    return {};
  if (!stride)
    stride = element.size;
  // Three components take the space of four.
  uint64_t slots = kind == Type::Vector ? llvm::PowerOf2Ceil(count) : count;
  uint64_t size = std::min(llvm::SaturatingMultiply(slots, stride), kHugeSize);
  return {.kind = kind,
          .cells = cellsIfSmall(uint64_t{count} * element.cells),
          .size = size,
          .alignment = kind == Type::Vector ? size : element.alignment,
          .count = count,
          .stride = stride,
          .element = &element};
}

/// What a struct's decorations say about its layout.
struct StructLayout {
  bool packed = false;
  bool isBlock = false;
  llvm::DenseMap<uint32_t, uint64_t> offsets;
  llvm::DenseMap<uint32_t, MatrixLayout> matrices;

  void add(spv::Decoration kind, uint32_t member,
           llvm::ArrayRef<dialect::RawOperand> operands) {
    uint32_t word = operands.empty() ? 0 : operands[0].word;
    packed |= kind == spv::Decoration::CPacked;
    isBlock |= kind == spv::Decoration::Block;
    if (member > INT32_MAX)
      return;
    if (kind == spv::Decoration::Offset)
      offsets[member] = word;
    else if (kind == spv::Decoration::RowMajor)
      matrices[member].isRowMajor = true;
    else if (kind == spv::Decoration::MatrixStride)
      matrices[member].stride = std::min<uint32_t>(word, INT32_MAX);
  }

  void addRaw(mlir::Operation *op) {
    size_t position = isRaw(op, "MemberDecorate") ? 2 : 1;
    if (auto all = operandsOf(op); all && all->size() > position)
      add(spv::Decoration{(*all)[position].word},
          position == 2 ? (*all)[1].word : dialect::Decoration::kWhole,
          llvm::ArrayRef(*all).drop_front(position + 1));
  }
};

} // namespace

TypeTable::TypeTable(Executable &executable)
    : executable(executable),
      wordType(scalarType(Type::Int, ElementType::I32)) {
  opaqueType.pointee = wordType.pointee = &opaqueType;
  for (mlir::Operation &op : *executable.module.getBody()) {
    if (!dialect::isRawOp(&op))
      continue;
    if (auto type =
            op.getAttrOfType<mlir::TypeAttr>(dialect::raw::kPlaceholder))
      rawOps[type.getValue()].push_back(&op);
    else if (isRaw(&op, "Decorate") || isRaw(&op, "MemberDecorate"))
      if (auto operands = operandsOf(&op); operands && !operands->empty())
        rawOps[operands->front().type].push_back(&op);
  }
}

Type TypeTable::pointerType(mlir::Type source, spv::StorageClass storage,
                            mlir::Type pointee) {
  bool narrow = executable.module.getAddressingModel() ==
                spirv::AddressingModel::Physical32;
  Type type =
      scalarType(Type::Pointer, narrow ? ElementType::I32 : ElementType::I64);
  type.storage = storage;
  pendingPointers.emplace_back(source, pointee);
  return type;
}

const Type &TypeTable::withPointee(const Type &pointer, const Type &pointee) {
  Type &type = storage.emplace_back(pointer);
  type.pointee = &pointee;
  return type;
}

Type TypeTable::cooperativeMatrixType(const Type &element, uint32_t scope,
                                      uint32_t rows, uint32_t columns) const {
  uint64_t elements = uint64_t{rows} * columns;
  if (spv::Scope{scope} != spv::Scope::Subgroup || !element.isScalar() ||
      !cellsIfSmall(elements) || !executable.subgroupSize())
    return {};
  Type type =
      sequenceType(Type::Vector, element,
                   llvm::divideCeil(elements, executable.subgroupSize()));
  type.rows = rows;
  type.columns = columns;
  return type;
}

Type TypeTable::describePlaceholder(mlir::Type source, mlir::Operation *op) {
  if (isRaw(op, "TypeEvent"))
    return integerType(64);
  Operands operands = operandsOf(op).value_or(Operands());
  if (operands.empty())
    return {};
  if (isRaw(op, "TypeInt"))
    return integerType(operands[0].word);
  if (isRaw(op, "TypeFloat") && operands.size() == 2)
    return encodedFloatType(operands[0].word, operands[1].word);
  uint32_t stride =
      findDecoration(op, spv::Decoration::ArrayStride).value_or(0);
  if (isRaw(op, "TypePointer") || isRaw(op, "TypeUntypedPointerKHR")) {
    Type type = pointerType(source, spv::StorageClass{operands[0].word},
                            operands.back().type);
    type.stride = stride;
    return type;
  }
  const Type &element = get(operands[0].type);
  if (isRaw(op, "TypeRuntimeArray"))
    return sequenceType(Type::Array, element, 0, stride);
  auto word = [&](size_t index) {
    return executable.wordOf(operands[index]).value_or(0);
  };
  if (isRaw(op, "TypeCooperativeMatrixKHR") && operands.size() > 3)
    return cooperativeMatrixType(element, word(1), word(2), word(3));
  uint32_t count = word(operands.size() - 1);
  if (count && isRaw(op, "TypeArray"))
    return sequenceType(Type::Array, element, count, stride);
  if (count && isRaw(op, "TypeVector"))
    return sequenceType(Type::Vector, element, count);
  if (count && isRaw(op, "TypeMatrix"))
    return sequenceType(Type::Matrix, element, count);
  return {};
}

Type TypeTable::describeStruct(mlir::Type source) {
  auto structType = llvm::cast<spirv::StructType>(source);
  dialect::Decorations decorations;
  if (failed(dialect::readStructDecorations(executable.module, structType,
                                            decorations)))
    return {};
  StructLayout layout;
  for (const dialect::Decoration &decoration : decorations)
    layout.add(decoration.kind, decoration.member, decoration.operands);
  for (mlir::Operation *op : rawOps.lookup(source))
    layout.addRaw(op);

  Type type{.kind = Type::Struct,
            .count = structType.getNumElements(),
            .isBlock = layout.isBlock};
  uint64_t cells = 0;
  bool holdable = true;
  for (uint32_t index = 0; index < type.count; ++index) {
    const Type &member = get(structType.getElementType(index));
    if (member.kind == Type::Opaque)
      return {};
    uint64_t alignment = layout.packed ? 1 : member.alignment;
    uint64_t offset =
        layout.offsets.lookup_or(index, llvm::alignTo(type.size, alignment));
    type.members.push_back({&member, offset, static_cast<uint32_t>(cells),
                            layout.matrices.lookup(index)});
    type.size = std::min(std::max(type.size, offset + member.size), kHugeSize);
    type.alignment = std::max(type.alignment, alignment);
    cells += member.cells;
    holdable &= member.cells != 0;
  }
  if (layout.offsets.empty())
    type.size = llvm::alignTo(type.size, type.alignment);
  type.cells = holdable ? cellsIfSmall(cells) : 0;
  return type;
}

Type TypeTable::describe(mlir::Type type) {
  if (auto pointer = dyn_cast<spirv::PointerType>(type))
    return pointerType(
        type, static_cast<spv::StorageClass>(pointer.getStorageClass()),
        pointer.getPointeeType());
  if (dialect::isPlaceholder(type)) {
    for (mlir::Operation *op : rawOps.lookup(type))
      if (op->hasAttr(dialect::raw::kPlaceholder))
        return describePlaceholder(type, op);
    return {};
  }
  if (auto vector = dyn_cast<mlir::VectorType>(type))
    return sequenceType(Type::Vector, get(vector.getElementType()),
                        vector.getNumElements());
  if (auto matrix = dyn_cast<spirv::MatrixType>(type))
    return sequenceType(Type::Matrix, get(matrix.getColumnType()),
                        matrix.getNumColumns());
  if (auto matrix = dyn_cast<spirv::CooperativeMatrixType>(type))
    return cooperativeMatrixType(get(matrix.getElementType()),
                                 static_cast<uint32_t>(matrix.getScope()),
                                 matrix.getRows(), matrix.getColumns());
  if (auto array = dyn_cast<spirv::ArrayType>(type))
    return sequenceType(Type::Array, get(array.getElementType()),
                        array.getNumElements(), array.getArrayStride());
  if (auto array = dyn_cast<spirv::RuntimeArrayType>(type))
    return sequenceType(Type::Array, get(array.getElementType()), 0,
                        array.getArrayStride());
  if (llvm::isa<spirv::StructType>(type))
    return describeStruct(type);
  return describeScalar(type);
}

const Type &TypeTable::lookUp(mlir::Type source) {
  if (!source)
    return opaqueType;
  if (const Type *type = known.lookup(source))
    return *type;
  // A struct that contains itself finds this entry while it is still Opaque.
  Type &type = storage.emplace_back(opaqueType);
  known[source] = &type;
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (depth <= binary::kMaxTypeDepth)
    type = describe(source);
  type.source = source;
  type.pointee = &opaqueType;
  return type;
}

const Type &TypeTable::get(mlir::Type source) {
  const Type &type = lookUp(source);
  while (!depth && !pendingPointers.empty()) {
    auto [pointer, pointee] = pendingPointers.pop_back_val();
    known.lookup(pointer)->pointee = &lookUp(pointee);
  }
  return type;
}

} // namespace spvflow::interpreter
