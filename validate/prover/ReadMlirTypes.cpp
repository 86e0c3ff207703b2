//===- ReadMlirTypes.cpp - What MLIR's types and constants mean -----------===//

#include "binary/TypeDepth.h"
#include "validate/prover/ReadMlir.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace spvflow::validate::prover {
namespace {
constexpr auto kTypeCooperativeMatrix =
    Op(spirv::Opcode::OpTypeCooperativeMatrixKHR);

constexpr const char *kViolation =
    "it cannot read a constant as one of its type";

Node typeNode(Op opcode, Operands operands = {}) {
  return {opcode, 0, false, std::move(operands)};
}
} // namespace

bool MlirGlobals::isTooDeep() {
  if (depth > binary::kMaxTypeDepth)
    refuse("a type or constant contains itself, or nests too deeply");
  return program.obstacle.has_value();
}

Node MlirGlobals::describeScalar(Type type) {
  auto floatType = [](unsigned bits, uint32_t encoding) {
    return typeNode(Op::OpTypeFloat,
                    {Operand::word(bits), Operand::word(encoding)});
  };
  if (type.isInteger(1))
    return typeNode(Op::OpTypeBool);
  if (type.isInteger())
    return typeNode(Op::OpTypeInt, {Operand::word(type.getIntOrFloatBitWidth()),
                                    Operand::word(type.isSignedInteger())});
  if (type.isBF16())
    return floatType(16, /*BFloat16KHR=*/0);
  if (isa<Float8E4M3FNType>(type))
    return floatType(8, /*Float8E4M3EXT=*/4214);
  if (isa<Float8E5M2Type>(type))
    return floatType(8, /*Float8E5M2EXT=*/4215);
  if (!type.isF16() && !type.isF32() && !type.isF64())
    refuse("a type has no counterpart in SPIR-V");
  return typeNode(Op::OpTypeFloat,
                  {Operand::word(type.getIntOrFloatBitWidth())});
}

/// An array or a struct. Its decorations go straight to `node`.
Node MlirGlobals::describeAggregate(Type aggregate, NodeId node) {
  Node result = typeNode(Op::OpTypeStruct);
  dialect::Decorations decorations;
  unsigned stride = 0;
  if (auto array = dyn_cast<spirv::ArrayType>(aggregate)) {
    stride = array.getArrayStride();
    result = typeNode(Op::OpTypeArray,
                      {Operand::node(type(array.getElementType())),
                       Operand::node(integer(array.getNumElements()))});
  } else if (auto open = dyn_cast<spirv::RuntimeArrayType>(aggregate)) {
    stride = open.getArrayStride();
    result = typeNode(Op::OpTypeRuntimeArray,
                      {Operand::node(type(open.getElementType()))});
  } else {
    auto members = cast<spirv::StructType>(aggregate);
    for (Type member : members.getElementTypes())
      result.operands.push_back(Operand::node(type(member)));
    accept(dialect::readStructDecorations(current, members, decorations));
    if (impliedBlocks.contains(members))
      decorations.push_back({spv::Decoration::Block, {}});
  }
  if (stride)
    decorations.push_back(
        {spv::Decoration::ArrayStride, {dialect::RawOperand::ofWord(stride)}});
  decorate(node, decorations);
  return result;
}

Node MlirGlobals::describeOpaque(Type opaque) {
  auto part = [&](Type inner) { return Operand::node(type(inner)); };
  auto number = [&](auto value) {
    return Operand::node(integer(static_cast<uint32_t>(value)));
  };
  if (auto image = dyn_cast<spirv::ImageType>(opaque))
    return typeNode(Op::OpTypeImage, {part(image.getElementType()),
                                      Operand::word(image.getDim()),
                                      Operand::word(image.getDepthInfo()),
                                      Operand::word(image.getArrayedInfo()),
                                      Operand::word(image.getSamplingInfo()),
                                      Operand::word(image.getSamplerUseInfo()),
                                      Operand::word(image.getImageFormat())});
  if (auto sampled = dyn_cast<spirv::SampledImageType>(opaque))
    return typeNode(Op::OpTypeSampledImage, {part(sampled.getImageType())});
  if (auto matrix = dyn_cast<spirv::CooperativeMatrixType>(opaque))
    return typeNode(kTypeCooperativeMatrix,
                    {part(matrix.getElementType()), number(matrix.getScope()),
                     number(matrix.getRows()), number(matrix.getColumns()),
                     number(matrix.getUse())});
  refuse("it does not support tensors or graphs");
  return {};
}

Node MlirGlobals::describeType(Type whole, NodeId node) {
  auto part = [&](Type inner) { return Operand::node(type(inner)); };
  if (Operation *op = placeholderTypes.lookup(whole)) {
    decorate(node, op);
    return describeRaw(op);
  }
  if (isa<NoneType>(whole))
    return typeNode(Op::OpTypeVoid);
  if (whole.isIntOrFloat())
    return describeScalar(whole);
  if (isa<spirv::ArrayType, spirv::RuntimeArrayType, spirv::StructType>(whole))
    return describeAggregate(whole, node);
  if (auto vector = dyn_cast<VectorType>(whole))
    return typeNode(Op::OpTypeVector, {part(vector.getElementType()),
                                       Operand::word(vector.getNumElements())});
  if (auto matrix = dyn_cast<spirv::MatrixType>(whole))
    return typeNode(Op::OpTypeMatrix, {part(matrix.getColumnType()),
                                       Operand::word(matrix.getNumColumns())});
  if (auto pointer = dyn_cast<spirv::PointerType>(whole))
    return typeNode(Op::OpTypePointer,
                    {Operand::word(pointer.getStorageClass()),
                     part(pointer.getPointeeType())});
  auto function = dyn_cast<FunctionType>(whole);
  if (!function)
    return describeOpaque(whole);
  Operands signature{part(function.getNumResults()
                              ? function.getResult(0)
                              : NoneType::get(whole.getContext()))};
  for (Type input : function.getInputs())
    signature.push_back(part(input));
  return typeNode(Op::OpTypeFunction, std::move(signature));
}

NodeId MlirGlobals::type(Type whole) {
  if (NodeId known = types.lookup(whole))
    return known;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep())
    return 0;
  // The node comes first, so that a type can lead back to itself.
  NodeId node = types[whole] = add({});
  Node description = describeType(whole, node);
  program[node].opcode = description.opcode;
  program[node].operands = std::move(description.operands);
  return node;
}

MlirGlobals::Parts MlirGlobals::partsOf(NodeId composite, size_t index) const {
  const Node &node = program[composite];
  size_t first = node.opcode == Op::OpTypeStruct ? index : 0;
  if (first >= node.operands.size() || !node.operands[first].isNode)
    return {};
  if (node.opcode == Op::OpTypeStruct)
    return {node[index], node.operands.size()};
  if (node.opcode == Op::OpTypeVector || node.opcode == Op::OpTypeMatrix)
    return {node[0], node[1]};
  if (node.opcode == Op::OpTypeArray && node.operands.back().isNode)
    return {node[0], program.scalar(node.operands.back().value)};
  return node.opcode == kTypeCooperativeMatrix ? Parts{node[0], 1} : Parts();
}

Node MlirGlobals::describeNumber(Attribute value, NodeId type) {
  auto typed = dyn_cast<TypedAttr>(value);
  if (!isa<IntegerAttr, FloatAttr>(value) ||
      program[this->type(typed.getType())].opcode != program[type].opcode) {
    refuse(kViolation);
    return {};
  }
  APInt bits = isa<IntegerAttr>(value)
                   ? cast<IntegerAttr>(value).getValue()
                   : cast<FloatAttr>(value).getValue().bitcastToAPInt();
  if (program[type].opcode == Op::OpTypeBool)
    return {bits.isZero() ? Op::OpConstantFalse : Op::OpConstantTrue, type};
  Node node{Op::OpConstant, type};
  for (unsigned low = 0; low < bits.getBitWidth(); low += 32)
    node.operands.push_back(Operand::word(bits.extractBitsAsZExtValue(
        std::min(32U, bits.getBitWidth() - low), low)));
  return node;
}

/// Takes the elements of `value` from `next` on.
NodeId MlirGlobals::readDense(DenseElementsAttr value, NodeId type,
                              int64_t &next) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Parts parts = partsOf(type);
  if (isTooDeep() || next >= value.getNumElements() ||
      (parts.type && !parts.count))
    return refuse(kViolation);
  if (!parts.type)
    return constant(value.getValues<Attribute>()[next++], type);
  Node node{Op::OpConstantComposite, type};
  // One constituent stands for any number that are the same.
  for (uint64_t left = value.isSplat() ? 1 : *parts.count;
       left > 0 && !program.obstacle; --left)
    node.operands.push_back(Operand::node(readDense(value, parts.type, next)));
  return add(std::move(node));
}

NodeId MlirGlobals::readConstant(Attribute value, NodeId type) {
  if (auto reference = dyn_cast<SymbolRefAttr>(value))
    return symbol(reference.getRootReference());
  if (auto keyword = dyn_cast<StringAttr>(value)) {
    if (keyword != dialect::raw::kNull && keyword != dialect::raw::kUndef)
      return refuse("it cannot read a string as a constant");
    return add(
        {keyword == dialect::raw::kNull ? Op::OpConstantNull : Op::OpUndef,
         type});
  }
  if (auto dense = dyn_cast<DenseElementsAttr>(value)) {
    int64_t next = 0;
    NodeId whole = readDense(dense, type, next);
    return dense.isSplat() || next == dense.getNumElements()
               ? whole
               : refuse(kViolation);
  }
  auto list = dyn_cast<ArrayAttr>(value);
  if (!list)
    return add(describeNumber(value, type));
  if (partsOf(type).count.value_or(list.size()) != list.size())
    return refuse(kViolation);
  Node node{Op::OpConstantComposite, type};
  for (auto [index, element] : llvm::enumerate(list))
    node.operands.push_back(
        Operand::node(constant(element, partsOf(type, index).type)));
  return add(std::move(node));
}

NodeId MlirGlobals::constant(Attribute value, NodeId type) {
  if (NodeId known = constants.lookup({value, type}))
    return known;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep())
    return 0;
  NodeId node = readConstant(value, type);
  return constants[{value, type}] = node;
}

NodeId MlirGlobals::replicated(Attribute value, NodeId type) {
  SmallVector<NodeId> levels{type};
  while (NodeId inner = partsOf(levels.back()).type) {
    if (llvm::is_contained(levels, inner))
      return refuse("a type contains itself");
    levels.push_back(inner);
  }
  // From the scalar outward, pass the levels that the value spells itself. One
  // dimension of a dense value may span several.
  size_t lists = 0;
  Attribute inner = value;
  for (ArrayAttr list; (list = dyn_cast<ArrayAttr>(inner)) && !list.empty();
       ++lists)
    inner = list[0];
  auto dense = dyn_cast<DenseElementsAttr>(inner);
  uint64_t left = dense ? dense.getNumElements() : 1;
  for (int64_t rank = dense ? dense.getType().getRank() : 0;
       (left > 1 || rank > 0) && levels.size() > 1; --rank) {
    levels.pop_back();
    left /= std::max<uint64_t>(partsOf(levels.back()).count.value_or(1), 1);
  }
  levels.pop_back_n(std::min(lists, levels.size() - 1));
  NodeId node = constant(value, levels.pop_back_val());
  for (NodeId level : llvm::reverse(levels))
    node = add({Op::OpConstantComposite, level, false, {Operand::node(node)}});
  return node;
}

NodeId MlirGlobals::integer(uint32_t value) {
  auto word = IntegerType::get(module.getContext(), 32);
  return constant(IntegerAttr::get(word, APInt(32, value)), type(word));
}

} // namespace spvflow::validate::prover
