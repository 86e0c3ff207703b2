//===- Generator.cpp - Launches that may tell two apart -------------------===//

#include "validate/equivalence/Generator.h"

#include "runtime/launch/Data.h"

#include <cmath>
#include <cstring>

using namespace spvflow::runtime;

namespace spvflow::equivalence {
namespace {

constexpr uint64_t kMaxBufferBytes = 4 << 20;
constexpr size_t kMaxKept = 32;

ElementType elementTypeOf(const Type &type) {
  if (type.kind == Type::Float && type.hasOtherEncoding && type.width == 16)
    return ElementType::BF16;
  for (char kind : {type.kind == Type::Float ? 'f' : 'i', 'i'})
    for (const ElementInfo &info : elementTypes())
      if (info.kind == kind && info.bytes == type.size)
        return info.type;
  return ElementType::I8;
}

bool isModerateFloat(double value) {
  return (value == 0 && !std::signbit(value)) ||
         (std::fabs(value) >= 0x1p-10 && std::fabs(value) <= 0x1p10);
}

template <typename T>
void sortUnique(std::vector<T> &values) {
  llvm::sort(values);
  values.erase(llvm::unique(values), values.end());
}

} // namespace

Generator::Generator(const Runner &runner) : runner(runner) {
  for (Side side : kSides)
    addConstants(runner.routine(side));
  sortUnique(integers);
  sortUnique(floats);
  findTypes();
}

void Generator::addConstants(const Routine &routine) {
  const Declarations &declarations = routine.declarations();
  for (Id id : routine.entry.uses) {
    const Instruction *inst = declarations.module.definition(id);
    if (!inst || inst->opcode() != spv::Op::OpConstant)
      continue;
    const Type &type = declarations.types[inst->type];
    uint64_t bits = (*inst)[3] | uint64_t{(*inst)[4]} << 32;
    if (type.kind == Type::Int)
      integers.push_back(llvm::SignExtend64(bits, type.width));
    else if (type.kind == Type::Float && type.width > 8)
      if (double value = decodeFloat(elementTypeOf(type), bits);
          !std::isnan(value))
        floats.push_back(value);
  }
  for (const Instruction *inst : routine.entry.code)
    if (inst->opcode() == spv::Op::OpSwitch)
      for (unsigned word = 3; word < inst->size();
           word += declarations.module.caseWords((*inst)[1]) + 1)
        integers.push_back(static_cast<int32_t>((*inst)[word]));
}

void Generator::findTypes() {
  const Routine &routine = runner.routine(kBefore);
  const Declarations &declarations = routine.declarations();
  const Signature &signature = runner.signature(kBefore);
  for (const Instruction *inst :
       declarations.parametersOf(routine.entry.function)) {
    const Type &type = declarations.types[inst->type];
    types.push_back(type.kind == Type::Pointer
                        ? &declarations.types.pointeeOf(type)
                        : &type);
  }
  types.resize(signature.parameters.size() + 1);
  for (const Variable &variable : declarations.variables) {
    if (signature.isKernel || !routine.entry.uses.contains(variable.id()))
      continue;
    if (variable.storage == spv::StorageClass::PushConstant)
      types.back() = variable.type;
    auto find = [&](spv::Decoration kind) {
      return declarations.decorations.find(variable.id(), kind);
    };
    for (auto [parameter, type] : llvm::zip(signature.parameters, types))
      if (find(spv::Decoration::Binding) == parameter.binding &&
          find(spv::Decoration::DescriptorSet).value_or(0) == parameter.set)
        type = variable.type;
  }
}

const Type *Generator::typeOfInput(const Launch &launch, size_t input) const {
  const std::vector<Parameter> &parameters =
      runner.signature(kBefore).parameters;
  if (input < launch.bindings.size()) {
    for (auto [parameter, type] : llvm::zip(parameters, types))
      if (launch.bindings[input] == Binding{parameter.set, parameter.binding})
        return type;
    return nullptr;
  }
  size_t buffers =
      launch.bindings.empty() ? parameters.size() : launch.bindings.size();
  if (input < buffers)
    return types[input];
  return launch.inputs.size() == buffers + 1 ? types.back() : nullptr;
}

std::vector<Generator::Field>
Generator::fieldsOf(const Launch &launch, size_t input, size_t limit) const {
  const Data &data = launch.inputs[input];
  std::vector<Field> fields;
  const Type *type = typeOfInput(launch, input);
  if (!type || !type->hasValues() || !type->size) {
    for (size_t index = 0; index < std::min(elementCount(data), limit); ++index)
      fields.push_back({index * infoOf(data.type).bytes, data.type});
    return fields;
  }
  auto add = [&](const Type &leaf, uint64_t offset) {
    if (offset + leaf.size > data.bytes.size() || fields.size() == limit)
      return false;
    fields.push_back({offset, elementTypeOf(leaf)});
    return true;
  };
  // A kernel's pointer points to an array of its pointee.
  uint64_t start = 0;
  while (forEachLeaf(*type, {}, start, add, data.bytes.size()) &&
         runner.signature(kBefore).isKernel && !fields.empty())
    start += type->size;
  return fields;
}

bool Generator::isModerate(const Launch &launch) const {
  for (auto [input, data] : llvm::enumerate(launch.inputs))
    for (Field field : fieldsOf(launch, input, SIZE_MAX)) {
      uint64_t bits = 0;
      std::memcpy(&bits, &data.bytes[field.offset], infoOf(field.type).bytes);
      if (isFloat(field.type) &&
          !isModerateFloat(decodeFloat(field.type, bits)))
        return false;
    }
  return true;
}

/// Each launch favours one value, so that every value soon reaches every field.
uint64_t Generator::drawBoundary(ElementType type) {
  return boundaryValue(type, below(3) ? count : random());
}

uint64_t Generator::drawFloat(ElementType type, Style style) {
  double eighths = (static_cast<double>(below(64)) - 32) / 8;
  uint64_t bits = encodeFloat(type, style == Tiny ? below(4) : eighths);
  uint64_t special = bits;
  if (style == Bits && allowsAnyFloat && below(2))
    special = random() & llvm::maxUIntN(8 * infoOf(type).bytes);
  else if (style == Bits)
    special = encodeFloat(type, (static_cast<double>(below(20001)) - 1e4) / 97);
  else if (style == Boundary && !floats.empty() && below(2))
    special = encodeFloat(type, floats[below(floats.size())]) +
              (below(2) ? below(3) - 1 : 0);
  else if (style == Boundary)
    special = drawBoundary(type);
  // The text of a launch has only one NaN.
  double value = decodeFloat(type, special);
  if (std::isnan(value))
    special = encodeFloat(type, NAN);
  return allowsAnyFloat || isModerateFloat(value) ? special : bits;
}

uint64_t Generator::draw(ElementType type, Style style) {
  if (style == Sprinkled)
    style = below(6) ? Small : Boundary;
  if (isFloat(type))
    return drawFloat(type, style);
  if (style == Small || style == Tiny)
    return below(style == Small ? 16 : 4);
  if (style == Bits)
    return random() >> (below(2) ? 0 : below(64));
  if (integers.empty() || below(3))
    return drawBoundary(type);
  uint64_t value = integers[below(integers.size())];
  value += below(3) - 1;
  return below(8) ? value : -value;
}

Launch Generator::makeBlank(uint64_t openBytes) const {
  const Signature &signature = runner.signature(kBefore);
  Launch launch;
  auto add = [&](const Parameter &parameter, uint64_t bytes, bool isValue) {
    ElementType type = parameter.element.value_or(
        isValue && bytes % 4 ? ElementType::I8 : ElementType::I32);
    uint64_t count = llvm::divideCeil(
        std::clamp<uint64_t>(bytes, 1, kMaxBufferBytes), infoOf(type).bytes);
    launch.inputs.push_back(llvm::cantFail(makeData(type, {count})));
    if (isValue && count == 1)
      launch.inputs.back().shape.clear();
  };
  for (auto [parameter, type] : llvm::zip(signature.parameters, types)) {
    bool isValue = parameter.kind == ParameterKind::Value;
    // A kernel's pointer to a small type is taken for a pointer to an array.
    bool isOpen = !isValue && type &&
                  (signature.isKernel ? type->size <= 128 : !type->cells);
    uint64_t bytes = std::max(parameter.bytes, type ? type->extent : 0);
    add(parameter, isValue ? parameter.bytes : bytes + (isOpen ? openBytes : 0),
        isValue);
  }
  if (signature.pushConstantBytes)
    add(signature.pushConstants,
        std::max(signature.pushConstantBytes,
                 types.back() ? types.back()->extent : 0),
        /*isValue=*/true);
  return launch;
}

Launch Generator::makeFresh() {
  const Signature &signature = runner.signature(kBefore);
  Extent groups = {1, 1, 1}, size = signature.groupSize.value_or(groups);
  if (!signature.groupSize)
    size = std::array<Extent, 6>{{{1, 1, 1},
                                  {4, 1, 1},
                                  {1, 1, 1},
                                  {8, 1, 1},
                                  {64, 1, 1},
                                  {2, 2, 2}}}[count ? below(6) : 0];
  if (count && !below(4))
    groups[below(2) ? 0 : below(3)] = 2;
  // Large buffers are slow, so they are tried mainly while nothing else works.
  uint64_t bytes = std::max<uint64_t>(volumeOf(size) * 32, 256);
  if (!below(defined.empty() && count ? 2 : 16))
    bytes *= 128;
  Launch launch = makeBlank(bytes);
  launch.groups = groups;
  if (!signature.groupSize)
    launch.groupSize = size;

  auto style = static_cast<Style>(count < kStyles ? count
                                  : below(3)      ? below(kStyles)
                                                  : uint64_t{Boundary});
  bool isMixed = count >= kStyles && below(2);
  for (auto [input, data] : llvm::enumerate(launch.inputs)) {
    if (isMixed)
      style = static_cast<Style>(below(kStyles));
    for (Field field : fieldsOf(launch, input, SIZE_MAX)) {
      uint64_t bits = draw(field.type, style);
      std::memcpy(&data.bytes[field.offset], &bits, infoOf(field.type).bytes);
    }
  }
  // A constant may give the size of a group or an array, so it stays small.
  if (count >= kStyles && !below(3))
    for (auto [id, type] : signature.specConstants)
      if (below(2) && (!signature.isKernel ||
                       runner.signature(kAfter).specConstants.contains(id))) {
        Data &value = launch.specConstants[id] =
            llvm::cantFail(makeData(type, {}));
        setElement(value, 0, draw(type, Small));
      }
  runner.makePortable(launch);
  return launch;
}

void Generator::mutate(Launch &launch) {
  for (uint64_t changes = 1 + below(4); changes; --changes) {
    size_t input = below(launch.inputs.size());
    // Most programs are steered by the first few elements of an input.
    std::vector<Field> fields = fieldsOf(launch, input, 4 << 2 * below(4));
    if (fields.empty())
      continue;
    Field field = fields[below(fields.size())];
    Field other = fields[below(fields.size())];
    std::vector<uint8_t> &bytes = launch.inputs[input].bytes;
    uint64_t bits =
        draw(field.type, below(2) ? Boundary : Style(below(kStyles)));
    if (other.type == field.type && !below(6))
      std::memcpy(&bits, &bytes[other.offset], infoOf(other.type).bytes);
    std::memcpy(&bytes[field.offset], &bits, infoOf(field.type).bytes);
  }
}

Launch Generator::next() {
  allowsAnyFloat = !runner.isInexact();
  Launch launch;
  if (count >= kStyles && !defined.empty() && below(2)) {
    launch = defined[below(defined.size())];
    mutate(launch);
  } else {
    launch = makeFresh();
  }
  ++count;
  return launch;
}

void Generator::keep(const Launch &launch) {
  if (launch.inputs.empty())
    return;
  if (defined.size() < kMaxKept)
    defined.push_back(launch);
  else // The first ones stay, since they include the user's.
    defined[kMaxKept / 2 + below(kMaxKept / 2)] = launch;
}

} // namespace spvflow::equivalence
