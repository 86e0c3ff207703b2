//===- Flesh.cpp - The instructions in a recipe's nodes -------------------===//

#include "fuzz/generators/Flesh.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;
using spv::Op;

namespace spvflow::fuzz {

SmallVector<spv::Capability> Flesh::capabilities() const {
  using spv::Capability;
  SmallVector<Capability> all = {Capability::Addresses, Capability::Kernel};
  if (recipe.isShader())
    all = {Capability::Shader};
  if (recipe.uses(Type::I64) || (needsIds() && idType() == Type::I64))
    all.push_back(Capability::Int64);
  if (recipe.uses(Type::I16) || recipe.uses(Type::SI16))
    all.push_back(Capability::Int16);
  if (recipe.uses(Type::I8) || recipe.uses(Type::SI8))
    all.push_back(Capability::Int8);
  if (recipe.hasVariablePointers)
    all.push_back(Capability::VariablePointersStorageBuffer);
  if (recipe.hasBallots())
    all.append(
        {Capability::GroupNonUniform, Capability::GroupNonUniformBallot});
  return all;
}

SmallVector<StringRef> Flesh::extensions() const {
  SmallVector<StringRef> all;
  if (!recipe.isShader() || recipe.minorVersion >= 3)
    return all;
  all.push_back("SPV_KHR_storage_buffer_storage_class");
  if (recipe.hasVariablePointers)
    all.push_back("SPV_KHR_variable_pointers");
  return all;
}

Flesh::Handle Flesh::fillVisit(Handle head, Handle value) {
  Handle position = addressOnTape(head);
  Handle at = emit(Op::OpLoad, Type::I32, position);
  store(position, emit(Op::OpIAdd, Type::I32, {at, word(1)}));
  Handle slot = addressOnTape(at);
  Handle old = emit(Op::OpLoad, Type::I32, slot);
  store(slot, value);
  return old;
}

Flesh::Handle Flesh::findHead() {
  uint32_t table = recipe.tableWords();
  if (!needsIds())
    return word(table);
  Handle id = toWord(idType(), extract(idType(), loadInvocationIds(), 0));
  return table ? emit(Op::OpIAdd, Type::I32, {id, word(table)}) : id;
}

Flesh::Handle Flesh::toWord(Type type, Handle value) {
  switch (type) {
  case Type::I64:
    return emit(Op::OpUConvert, Type::I32, value);
  case Type::F32:
    return emit(Op::OpConvertFToS, Type::I32, value);
  case Type::Bool:
    return emit(Op::OpSelect, Type::I32, {value, word(1), word(0)});
  case Type::Vector:
  case Type::Struct:
    return extract(Type::I32, value, 1);
  case Type::Pointer:
    return emit(Op::OpLoad, Type::I32, value);
  default:
    return value;
  }
}

Flesh::Handle Flesh::fromWord(Type type, Handle number) {
  auto narrowed = [&] {
    return emit(Op::OpBitwiseAnd, Type::I32, {number, word(narrow(type, ~0U))});
  };
  switch (type) {
  case Type::I32:
    return number;
  case Type::SI32:
    return recipe.isBinary && !recipe.isShader()
               ? number
               : emit(Op::OpBitcast, type, number);
  case Type::F32:
    return emit(Op::OpConvertSToF, type, number);
  case Type::Bool:
    return emit(Op::OpINotEqual, type, {narrowed(), word(0)});
  case Type::Vector:
  case Type::Struct:
    return emit(Op::OpCompositeConstruct, type, {word(0), number});
  case Type::Pointer:
    return addressOnTape(narrowed());
  default:
    return emit(Op::OpSConvert, type, number);
  }
}

Flesh::Handle Flesh::evaluate(Type type, const Operand &operand) {
  if (operand.isConstant()) {
    uint32_t number = narrow(type, operand.number);
    if (type == Type::Pointer)
      return addressOnTape(word(number));
    return type == Type::Struct ? fromWord(type, word(number))
                                : constant(type, number);
  }
  Handle value = parameters[operand.node][operand.parameter];
  Type actual = recipe.nodes[operand.node].parameters[operand.parameter];
  if (actual == type && operand.number == 0)
    return value;
  return fromWord(type, emit(Op::OpIAdd, Type::I32,
                             {toWord(actual, value), word(operand.number)}));
}

Flesh::Handle Flesh::choose(const Node &node, Handle direction) {
  if (!node.selector)
    return emit(Op::OpINotEqual, Type::Bool, {direction, word(0)});
  Type type = *node.selector;
  Handle key = fromWord(type, direction);
  int64_t scale = literalOf(type, 1);
  return scale == 1 ? key
                    : emit(Op::OpIMul, type, {key, constant(type, scale)});
}

Flesh::Ending Flesh::fillNode(NodeIndex index) {
  const Node &node = recipe.nodes[index];
  if (index == 0)
    ownHead = findHead();
  if (node.hasBallot)
    callVisit(ownHead, ballot());
  Ending ending;
  if (!node.isSilent) {
    for (auto [type, value] : zip_equal(node.parameters, parameters[index]))
      callVisit(ownHead, toWord(type, value));
    Handle direction = callVisit(ownHead, evaluate(Type::I32, node.mark));
    if (node.selector || node.edges.size() == 2)
      ending.choice = choose(node, direction);
  }
  // Equal operands become one value, so that parallel edges can agree.
  SmallVector<std::tuple<Type, Operand, Handle>> known;
  auto valueOf = [&](Type type, const Operand &operand) {
    for (const auto &[knownType, knownOperand, value] : known)
      if (knownType == type && knownOperand == operand)
        return value;
    return std::get<Handle>(
        known.emplace_back(type, operand, evaluate(type, operand)));
  };
  for (const Edge &edge : node.edges) {
    Handles &arguments = ending.arguments.emplace_back();
    for (auto [type, operand] :
         zip_equal(recipe.nodes[edge.target].parameters, edge.operands))
      arguments.push_back(valueOf(type, operand));
  }
  return ending;
}

} // namespace spvflow::fuzz
