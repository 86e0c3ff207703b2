//===- Constants.cpp - SPIR-V constants to attributes ---------------------===//

#include "binary/LongComposites.h"
#include "deserializer/Globals.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace spvflow::deserializer {

std::optional<uint32_t> Globals::number(Id id) const {
  const Instruction *inst = source.global(id);
  if (!inst || inst->opcode() != Op::OpConstant || (*inst)[4] != 0 ||
      !source.annotationsOf(id).empty())
    return std::nullopt;
  const Instruction *type = source.global(inst->type);
  if (!type || type->opcode() != Op::OpTypeInt || (*type)[2] > 64)
    return std::nullopt;
  return (*inst)[3];
}

/// For a scalar constant, specializable or not. Null if its type is a
/// placeholder type.
TypedAttr Globals::scalarValue(const Instruction &inst) {
  Type scalar = type(inst.type);
  Op opcode = inst.opcode();
  bool isNumber = opcode == Op::OpConstant || opcode == Op::OpSpecConstant;
  if (!scalar.isIntOrFloat() || isNumber == scalar.isInteger(1))
    return {};
  if (!isNumber)
    return builder.getBoolAttr(opcode == Op::OpConstantTrue ||
                               opcode == Op::OpSpecConstantTrue);
  unsigned width = scalar.getIntOrFloatBitWidth();
  if (inst.from(3).size() != (width > 32 ? 2U : 1U))
    source.error() << "the value of %" << inst.result
                   << " does not have the width of " << scalar;
  APInt bits = APInt(64, uint64_t(inst[4]) << 32 | inst[3]).trunc(width);
  if (isa<IntegerType>(scalar))
    return IntegerAttr::get(scalar, bits);
  return FloatAttr::get(
      scalar, APFloat(cast<FloatType>(scalar).getFloatSemantics(), bits));
}

/// The parts as one dense value, if they make one of `type`.
static Attribute denseOf(ShapedType type, ArrayRef<Attribute> parts) {
  SmallVector<Attribute> scalars;
  for (Attribute part : parts) {
    auto dense = dyn_cast<DenseElementsAttr>(part);
    if (dense && dense.getNumElements() <= binary::kMaxInstructionWords &&
        isa<spirv::TensorArmType>(dense.getType()))
      llvm::append_range(scalars, dense.getValues<Attribute>());
    else
      scalars.push_back(part);
  }
  size_t due =
      isa<spirv::CooperativeMatrixType>(type) ? 1 : type.getNumElements();
  if (scalars.size() != due || !all_of(scalars, [&](Attribute scalar) {
        return isa<IntegerAttr, FloatAttr>(scalar) &&
               cast<TypedAttr>(scalar).getType() == type.getElementType();
      }))
    return {};
  return DenseElementsAttr::get(type, scalars);
}

ConstantValue Globals::compositeConstant(const Instruction &inst,
                                         Type composite) {
  // Parts that repeat could make the text exponentially long.
  constexpr uint64_t kMaxWeight = 1 << 17;
  auto array = dyn_cast<spirv::ArrayType>(composite);
  SmallVector<Id> ids = constituentsOf(source.module, inst);
  bool isStock = array && array.getNumElements() == ids.size();
  uint64_t weight = 1;
  SmallVector<Attribute> parts;
  for (Id id : ids) {
    ConstantValue part = constant(id);
    parts.push_back(part.attribute);
    weight += part.weight;
    isStock = isStock && part.isStock &&
              type(source.global(id)->type) == array.getElementType();
  }
  if (weight > kMaxWeight)
    return {};
  if (auto shaped = dyn_cast<ShapedType>(composite);
      shaped && shaped.hasStaticShape())
    if (Attribute dense = denseOf(shaped, parts))
      return {dense, true, static_cast<uint32_t>(weight)};
  // At each use, MLIR verifies every element of a list, but not of a tensor.
  constexpr size_t kMaxListedNumbers = 64;
  if (isStock && parts.size() > kMaxListedNumbers &&
      array.getElementType().isIntOrFloat())
    if (Attribute dense = denseOf(
            RankedTensorType::get(parts.size(), array.getElementType()), parts))
      return {dense, true, static_cast<uint32_t>(weight)};
  return {builder.getArrayAttr(parts), isStock, static_cast<uint32_t>(weight)};
}

/// No attribute if the instruction needs a symbol.
ConstantValue Globals::inlineConstant(const Instruction &inst) {
  if (!source.annotationsOf(inst.result).empty())
    return {};
  switch (inst.opcode()) {
  case Op::OpConstantTrue:
  case Op::OpConstantFalse:
  case Op::OpConstant:
    return {scalarValue(inst), true};
  case Op::OpConstantComposite:
    return compositeConstant(inst, valueType(inst.type));
  case Op::OpUndef:
    return {builder.getStringAttr(dialect::raw::kUndef)};
  case Op::OpConstantNull:
    break;
  default:
    return {};
  }
  Type zero = valueType(inst.type);
  if (zero.isIntOrFloat() || isa<VectorType>(zero))
    return {builder.getZeroAttr(zero), true};
  if (auto tensor = dyn_cast<spirv::TensorArmType>(zero);
      tensor && tensor.hasStaticShape())
    return {DenseElementsAttr::get(tensor, Attribute(builder.getZeroAttr(
                                               tensor.getElementType()))),
            true};
  return {builder.getStringAttr(dialect::raw::kNull)};
}

ConstantValue Globals::constant(Id id) {
  const Instruction *inst = source.global(id);
  if (!inst)
    source.error() << "%" << id << " is not a module-level value";
  else if (auto found = constants.find(id); found != constants.end())
    return found->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep())
    return {builder.getStringAttr(dialect::raw::kUndef)};
  bool isSpecOperation = inst->opcode() == Op::OpSpecConstantOp;
  llvm::SaveAndRestore deeperInChain(specDepth, specDepth + isSpecOperation);
  if (isSpecOperation && specDepth == Source::kMaxSpecRecursion)
    for (Id below : source.specOperationsBelow(
             *inst, [&](Id operand) { return constants.contains(operand); }))
      constant(below);
  ConstantValue value = inlineConstant(*inst);
  if (!value.attribute)
    value = {symbol(id)};
  constants[id] = value;
  return value;
}

} // namespace spvflow::deserializer
