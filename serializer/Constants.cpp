//===- Constants.cpp - Declares each constant once ------------------------===//

#include "serializer/Declarations.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::dialect::RawOperand;

namespace spvflow::serializer {

/// The words of OpConstantComposite that are not constituents.
constexpr uint64_t kCompositeOverhead = 3;
/// Keeps a splat from filling memory where SPIR-V sets no limit.
constexpr uint64_t kMaxLongComposite = 1 << 26;

Id Declarations::integer(uint32_t value) {
  return writer.intern(Op::OpConstant, integerType(), value).first;
}

Id Declarations::boolean(bool value) {
  return writer
      .intern(value ? Op::OpConstantTrue : Op::OpConstantFalse, boolType(), {})
      .first;
}

Id Declarations::undef(Id type) {
  return writer.intern(Op::OpUndef, type, {}).first;
}

/// The bits of `value`, if it is a number of this type.
static std::optional<APInt> bitsOf(Attribute value, Type type) {
  if (auto integer = dyn_cast<IntegerAttr>(value);
      integer && integer.getType() == type && isa<IntegerType>(type))
    return integer.getValue();
  if (auto real = dyn_cast<FloatAttr>(value); real && real.getType() == type)
    return real.getValue().bitcastToAPInt();
  return std::nullopt;
}

/// Appends the words of a number that is not a Boolean.
bool Declarations::encodeScalar(Attribute value, Type type, WordSink &words) {
  std::optional<APInt> bits = bitsOf(value, type);
  if (!bits || bits->getBitWidth() > 64) {
    writer.error() << value << " is not a SPIR-V constant of type " << type;
    return false;
  }
  uint64_t literal =
      literalWords(bits->getZExtValue(), bits->getBitWidth(), isSigned(type));
  words.push_back(literal);
  if (bits->getBitWidth() > 32)
    words.push_back(literal >> 32);
  return true;
}

/// Null if the type has no elements.
Type Declarations::elementType(Type composite, unsigned index) {
  if (Operation *op = placeholderTypes.lookup(composite)) {
    auto operands = op->getAttrOfType<ArrayAttr>(dialect::raw::kOperands);
    if (op->getName().getStringRef() != "spirv.raw.TypeStruct")
      index = 0;
    auto element = operands && index < operands.size()
                       ? dyn_cast<TypeAttr>(operands[index])
                       : TypeAttr();
    return element ? element.getValue() : Type();
  }
  if (auto tensor = dyn_cast<spirv::TensorArmType>(composite);
      tensor && tensor.getShape().size() > 1)
    return tensor.cloneWith(tensor.getShape().drop_front(),
                            tensor.getElementType());
  if (auto vector = dyn_cast<VectorType>(composite))
    return vector.getElementType();
  auto type = dyn_cast<spirv::CompositeType>(composite);
  if (!type || (isa<spirv::StructType>(type) && index >= type.getNumElements()))
    return {};
  return type.getElementType(index);
}

/// How many constituents a constant has, where the type tells.
std::optional<uint64_t> Declarations::elementCount(Type composite) {
  if (isa<spirv::CooperativeMatrixType>(composite))
    return 1;
  if (auto shaped = dyn_cast<ShapedType>(composite))
    return shaped.hasStaticShape() && shaped.getRank() > 0
               ? std::optional<uint64_t>(shaped.getDimSize(0))
               : std::nullopt;
  if (dialect::isPlaceholder(composite) ||
      !isa<spirv::ArrayType, spirv::StructType, spirv::MatrixType>(composite))
    return std::nullopt;
  return cast<spirv::CompositeType>(composite).getNumElements();
}

/// Takes elements of `value` in order, from `next` on.
Id Declarations::denseConstant(DenseElementsAttr value, Type type,
                               uint64_t &next) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Type element = elementType(type, 0);
  if (!element && (value.isSplat() || next < uint64_t(value.getNumElements())))
    return constant(value.getValues<Attribute>()[value.isSplat() ? 0 : next++],
                    type);
  std::optional<uint64_t> count = elementCount(type);
  if (!element || !count || isa<spirv::StructType>(type) ||
      (isa<spirv::CooperativeMatrixType>(type) && !value.isSplat()))
    writer.error() << "a value of " << value.getType()
                   << " does not make a constant of type " << type;
  else if (writer.hasLongComposites)
    writer.checkLimit(*count, kMaxLongComposite,
                      "constituents in one constant");
  else
    writer.checkLimit(*count + kCompositeOverhead, binary::kMaxInstructionWords,
                      "words in one OpConstantComposite");
  if (isTooDeep())
    return newId();

  Id typeId = this->type(type);
  SmallVector<uint32_t> constituents;
  while (constituents.size() < *count && !writer.failed())
    constituents.push_back(value.isSplat() && !constituents.empty()
                               ? constituents.back()
                               : denseConstant(value, element, next));
  return writer.intern(Op::OpConstantComposite, typeId, constituents).first;
}

/// Whether every bit of a dense value is zero.
static bool isZero(DenseElementsAttr value) {
  return llvm::all_of(value.getRawData(), [](char byte) { return byte == 0; });
}

Id Declarations::buildConstant(Attribute value, Type type) {
  if (auto reference = dyn_cast<FlatSymbolRefAttr>(value))
    return symbol(reference.getAttr());
  Id typeId = this->type(type);
  auto keyword = dyn_cast<StringAttr>(value);
  auto dense = dyn_cast<DenseElementsAttr>(value);
  if (keyword && keyword == dialect::raw::kUndef)
    return undef(typeId);
  if ((keyword && keyword == dialect::raw::kNull) ||
      (dense && isa<spirv::TensorArmType>(type) && isZero(dense)))
    return writer.intern(Op::OpConstantNull, typeId, {}).first;
  if (dense) {
    uint64_t next = 0;
    Id id = denseConstant(dense, type, next);
    if (!dense.isSplat() && next != uint64_t(dense.getNumElements()))
      writer.error() << "this value has more elements than " << type;
    return id;
  }

  SmallVector<uint32_t> operands;
  if (auto elements = dyn_cast<ArrayAttr>(value)) {
    bool fits = elementCount(type).value_or(elements.size()) == elements.size();
    for (auto [index, element] : llvm::enumerate(elements)) {
      Type member = elementType(type, index);
      fits = fits && member;
      if (fits)
        operands.push_back(constant(element, member));
    }
    if (!fits)
      writer.error() << "a list of " << elements.size()
                     << " values does not make a constant of type " << type;
    return writer.intern(Op::OpConstantComposite, typeId, operands).first;
  }
  if (!encodeScalar(value, type, operands))
    return newId();
  if (type.isInteger(1))
    return boolean(operands[0]);
  return writer.intern(Op::OpConstant, typeId, operands).first;
}

Id Declarations::constant(Attribute value, Type type) {
  if (auto found = constants.find({value, type}); found != constants.end())
    return found->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep())
    return newId();
  Id id = buildConstant(value, type);
  constants[{value, type}] = id;
  return id;
}

/// Whether `value` spells a whole constant of `type`, and not a part of one.
static bool spellsWhole(Attribute value, Type type) {
  auto array = dyn_cast<spirv::ArrayType>(type);
  if (auto elements = dyn_cast<ArrayAttr>(value))
    return array && !elements.empty() &&
           array.getNumElements() == elements.size() &&
           spellsWhole(elements[0], array.getElementType());
  auto typed = dyn_cast<TypedAttr>(value);
  if (auto tensor =
          typed ? dyn_cast<RankedTensorType>(typed.getType()) : nullptr) {
    int64_t count = 1;
    for (; array; array = dyn_cast<spirv::ArrayType>(array.getElementType()))
      count *= array.getNumElements();
    return count == tensor.getNumElements();
  }
  return typed && typed.getType() == type;
}

Id Declarations::replicatedConstant(Attribute value, Type type) {
  // A tensor of any rank replicates a scalar.
  auto tensor = dyn_cast<spirv::TensorArmType>(type);
  Type element = tensor ? tensor.getElementType() : elementType(type, 0);
  if (!element) {
    writer.error() << value << " is not a constituent of this constant's type";
    return newId();
  }
  Id typeId = this->type(type);
  Id part = spellsWhole(value, element) ? constant(value, element)
                                        : replicatedConstant(value, element);
  return writer
      .intern(Op(spirv::Opcode::OpConstantCompositeReplicateEXT), typeId, part)
      .first;
}

} // namespace spvflow::serializer
