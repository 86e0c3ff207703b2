//===- Types.cpp - A binary's types and their layouts ---------------------===//
//
// A type without explicit offsets and strides is laid out as OpenCL C would.
//
//===----------------------------------------------------------------------===//

#include "validate/equivalence/Types.h"
#include "binary/TypeDepth.h"

using spv::Op;

namespace spvflow::equivalence {
namespace {

constexpr uint64_t kMaxCells = 1 << 16;
constexpr uint64_t kMaxSize = uint64_t{1} << 60;

Type scalarType(Type::Kind kind, unsigned width) {
  if (kind != Type::Bool && !llvm::is_contained({8U, 16U, 32U, 64U}, width))
    return {};
  uint64_t bytes = std::max(width / 8, 1U);
  return {.kind = kind,
          .width = width,
          .cells = kind == Type::Pointer ? Type::kPointerCells : 1,
          .size = bytes,
          .extent = bytes,
          .alignment = bytes};
}

} // namespace

uint64_t Type::strideUnder(MatrixLayout layout) const {
  if (!layout.stride || kind == Array)
    return stride;
  return (kind == Matrix) != layout.isRowMajor ? layout.stride : scalar().size;
}

bool forEachLeaf(const Type &type, MatrixLayout layout, uint64_t offset,
                 llvm::function_ref<bool(const Type &, uint64_t)> visit,
                 uint32_t openLength) {
  if (!type.isComposite())
    return visit(type, offset);
  if (type.kind == Type::Struct)
    return llvm::all_of(type.members, [&](const Type::Member &member) {
      return forEachLeaf(*member.type, member.layout, offset + member.offset,
                         visit, openLength);
    });
  uint64_t stride = type.strideUnder(layout);
  uint32_t count = type.count ? type.count : openLength;
  for (uint32_t index = 0; index < count; ++index)
    if (!forEachLeaf(*type.element, layout, offset + index * stride, visit,
                     openLength))
      return false;
  return true;
}

Types::Types(const binary::Module &module, const Decorations &decorations)
    : module(module), decorations(decorations) {
  for (const Instruction &inst : module.instructions()) {
    if (inst.opcode() == Op::OpFunction)
      break;
    if (inst.opcode() == Op::OpMemoryModel)
      addressing = spv::AddressingModel{inst[1]};
    bool isForward = inst.opcode() == Op::OpTypeForwardPointer;
    const Instruction *declaration =
        isForward ? module.definition(inst[1]) : &inst;
    if (!declaration || !declaration->result ||
        (isForward && declaration->opcode() != Op::OpTypePointer) ||
        !binary::findInstruction(declaration->opcode())
             ->name.starts_with("Type"))
      continue;
    Type type = describe(*declaration);
    if (type.size > kMaxSize || type.depth > binary::kMaxTypeDepth)
      type = {};
    type.id = declaration->result;
    byId.try_emplace(type.id, std::move(type));
  }
}

const Type &Types::operator[](Id id) const {
  static const Type kUnsupported;
  auto found = byId.find(id);
  return found == byId.end() ? kUnsupported : found->second;
}

const Type &Types::of(Id id) const {
  const Instruction *value = module.definition(id);
  return (*this)[value ? value->type : 0];
}

Type Types::describe(const Instruction &inst) const {
  switch (inst.opcode()) {
  case Op::OpTypeVoid:
    return {.kind = Type::Void};
  case Op::OpTypeBool:
    return scalarType(Type::Bool, 1);
  case Op::OpTypeInt:
    return scalarType(Type::Int, inst[2]);
  case Op::OpTypeFloat: {
    Type type = scalarType(Type::Float, inst[2]);
    type.hasOtherEncoding = inst.size() > 3 || inst[2] == 8;
    return type;
  }
  case Op::OpTypePointer: {
    Type type =
        scalarType(Type::Pointer,
                   addressing == spv::AddressingModel::Physical32 ? 32 : 64);
    type.storage = spv::StorageClass{inst[2]};
    type.pointee = inst[3];
    type.stride =
        decorations.find(inst.result, spv::Decoration::ArrayStride).value_or(0);
    return type;
  }
  case Op::OpTypeVector:
    return describeSequence(Type::Vector, inst);
  case Op::OpTypeMatrix:
    return describeSequence(Type::Matrix, inst);
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray:
    return describeSequence(Type::Array, inst);
  case Op::OpTypeStruct:
    return describeStruct(inst);
  case Op::OpTypeFunction:
    return {};
  default:
    return llvm::StringRef(binary::opcodeName(inst.opcode()))
                   .contains("Pointer")
               ? Type()
               : scalarType(Type::Handle, 64);
  }
}

Type Types::describeSequence(Type::Kind kind, const Instruction &inst) const {
  const Type &element = (*this)[inst[2]];
  if (!element.hasValues() || (kind == Type::Vector && !element.isScalar()) ||
      (kind == Type::Matrix && element.kind != Type::Vector))
    return {};
  Type type{.kind = kind, .element = &element, .depth = element.depth + 1};
  if (kind != Type::Array) {
    type.count = inst[3];
  } else if (inst.opcode() == Op::OpTypeArray) {
    const Instruction *length = module.definition(inst[3]);
    if (length && length->opcode() == Op::OpConstant && !(*length)[4])
      type.count = (*length)[3];
    else
      type.lengthId = inst[3];
  }
  if (!type.count && !type.lengthId && inst.opcode() != Op::OpTypeRuntimeArray)
    return {};
  // The size of such an array is visible in a kernel, and is not a constant.
  if (type.lengthId && (addressing == spv::AddressingModel::Physical32 ||
                        addressing == spv::AddressingModel::Physical64))
    return {};
  type.stride =
      decorations.find(inst.result, spv::Decoration::ArrayStride).value_or(0);
  if (!type.stride)
    type.stride = element.size;
  // An array of unknown length gets space for every 32-bit index, and a vector
  // of three the space of four.
  uint64_t space = !type.count            ? uint64_t{1} << 32
                   : kind == Type::Vector ? llvm::PowerOf2Ceil(type.count)
                                          : type.count;
  type.size = llvm::SaturatingMultiply(space, type.stride);
  // An array of buffers is not laid out in memory.
  if (decorations.has(element.id, spv::Decoration::Block) ||
      decorations.has(element.id, spv::Decoration::BufferBlock))
    type.size = std::min(type.size, kMaxSize);
  if (type.count)
    type.extent = (type.count - 1) *
                      (kind == Type::Matrix ? element.extent : type.stride) +
                  element.extent;
  type.alignment = kind == Type::Vector ? type.size : element.alignment;
  if (uint64_t cells = uint64_t{type.count} * element.cells; cells <= kMaxCells)
    type.cells = cells;
  return type;
}

Type Types::describeStruct(const Instruction &inst) const {
  using enum spv::Decoration;
  Type type{.kind = Type::Struct, .count = inst.size() - 2};
  bool isPacked = decorations.has(inst.result, CPacked), canHold = true;
  uint64_t cells = 0;
  for (auto [index, id] : llvm::enumerate(inst.from(2))) {
    const Type &member = (*this)[id];
    if (!member.hasValues() || type.size > kMaxSize)
      return {};
    uint64_t alignment = isPacked ? 1 : member.alignment;
    uint64_t offset = llvm::alignTo(type.size, alignment);
    if (auto declared = decorations.find(inst.result, Offset, index))
      offset = *declared;
    MatrixLayout layout;
    const Type *inner = &member;
    while (inner->kind == Type::Array)
      inner = inner->element;
    if (inner->kind == Type::Matrix)
      layout = {decorations.find(inst.result, MatrixStride, index).value_or(0),
                decorations.find(inst.result, RowMajor, index).has_value()};
    type.members.push_back(
        {&member, offset, static_cast<uint32_t>(cells), layout});
    type.size = std::max(type.size, offset + member.size);
    type.extent = std::max(type.extent, offset + member.extent);
    type.alignment = std::max(type.alignment, alignment);
    type.depth = std::max(type.depth, member.depth + 1);
    cells += member.cells;
    canHold &= member.cells != 0 || !member.size;
  }
  if (!decorations.find(inst.result, Offset, 0))
    type.size = llvm::alignTo(type.size, type.alignment);
  type.cells = canHold && cells <= kMaxCells ? cells : 0;
  return type;
}

} // namespace spvflow::equivalence
