//===- TypeSizes.cpp - Hides unusual lengths and widths from spirv-val ----===//
//
// In the copy, a vector of unusual length has two components, and an integer of
// unusual width the next of 16, 32 and 64 bits. A resized type keeps its id, so
// spirv-val still tells it from other types. The rules that depend on its true
// size are checked here, and an instruction that would break them in the copy
// keeps only its type.
//
//===----------------------------------------------------------------------===//

#include "binary/LongComposites.h"
#include "binary/amend/Amendment.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;
using spv::Capability;
using spv::Op;

namespace spvflow::binary {
namespace {

constexpr uint32_t kAmendedLength = 2;

bool isBetween(Op opcode, Op first, Op last) {
  return first <= opcode && opcode <= last;
}

/// Whether a module may declare a type of this kind only once.
bool mustBeUnique(Op opcode) {
  // Debian 12's SPIRV-Headers lacks these names.
  constexpr auto kUntypedPointer = static_cast<Op>(4417),
                 kNodePayloadArray = static_cast<Op>(5076);
  return !is_contained({Op::OpTypeArray, Op::OpTypeRuntimeArray,
                        Op::OpTypeStruct, Op::OpTypePointer, kUntypedPointer,
                        kNodePayloadArray},
                       opcode);
}

bool isShift(Op opcode) {
  return isBetween(opcode, Op::OpShiftRightLogical, Op::OpShiftLeftLogical);
}

/// Whether the result and the operands, but for a shift's amount, must have
/// components of one width.
bool needsEqualWidths(Op opcode) {
  return isBetween(opcode, Op::OpSNegate, Op::OpFMod) ||
         isBetween(opcode, Op::OpIEqual, Op::OpSLessThanEqual) ||
         isBetween(opcode, Op::OpShiftRightLogical, Op::OpNot);
}

/// Whether all vectors among the operands and the result have one length.
bool isComponentWise(Op opcode) {
  return isBetween(opcode, Op::OpConvertFToU, Op::OpSatConvertUToS) ||
         isBetween(opcode, Op::OpSNegate, Op::OpVectorTimesScalar) ||
         isBetween(opcode, Op::OpDot, Op::OpFUnordGreaterThanEqual) ||
         isBetween(opcode, Op::OpShiftRightLogical, Op::OpBitCount);
}

/// A type as so many components. Anything but a vector has one.
struct Shape {
  Id component = 0;
  uint64_t length = 1;
  /// Zero unless the component is a number.
  uint64_t width = 0;
  bool isVector = false, isInteger = false, isResized = false;
};

class SizeAmender {
public:
  explicit SizeAmender(Amendment &amendment)
      : amendment(amendment), module(amendment.module) {}

  void amend(const Instruction &inst);
  void declareRequirements();

private:
  Shape shapeOf(Id type) const;
  Shape shapeOfValue(Id value) const {
    return shapeOf(amendment.typeOf(value));
  }

  void amendType(const Instruction &inst);
  void amendConstant(const Instruction &inst);
  void amendComposite(const Instruction &inst);
  void amendIndices(const Instruction &inst, Id composite, size_t first);
  void amendShuffle(const Instruction &inst);
  void amendCast(const Instruction &inst);
  void amendSwitch(const Instruction &inst);
  void checkComponentWise(const Instruction &inst, ArrayRef<Id> operands);
  void checkExtInst(const Instruction &inst);

  Amendment &amendment;
  const Module &module;
  DenseSet<uint64_t> resized;
  std::set<Capability> neededCapabilities;
  /// The declarations of the types that must be unique, less their ids.
  std::set<std::vector<uint32_t>> uniqueTypes;
};

Shape SizeAmender::shapeOf(Id type) const {
  Shape shape{type};
  const Instruction *inst = module.definition(type);
  if (inst && inst->opcode() == Op::OpTypeVector) {
    shape = {.component = (*inst)[2], .length = (*inst)[3], .isVector = true};
    inst = module.definition(shape.component);
  }
  if (inst && isBetween(inst->opcode(), Op::OpTypeInt, Op::OpTypeFloat)) {
    shape.width = (*inst)[2];
    shape.isInteger = inst->opcode() == Op::OpTypeInt;
    shape.isResized = resized.contains(type) || resized.contains(inst->result);
  } else if (inst) {
    shape.isResized = resized.contains(type);
  }
  return shape;
}

void SizeAmender::amendType(const Instruction &inst) {
  Op opcode = inst.opcode();
  if (mustBeUnique(opcode)) {
    std::vector<uint32_t> key = inst.words();
    key[1] = 0;
    amendment.require(uniqueTypes.insert(std::move(key)).second, inst,
                      "this type is already declared");
  }
  if (inst.size() != 4)
    return;
  if (opcode == Op::OpTypeVector &&
      amendment.declared.contains(Capability::VectorAnyINTEL) &&
      !is_contained({0U, 2U, 3U, 4U}, inst[3])) {
    if (is_contained({8U, 16U}, inst[3]) &&
        amendment.declared.contains(Capability::Kernel)) {
      neededCapabilities.insert(Capability::Vector16);
      return;
    }
    amendment.wordsOf(inst)[3] = kAmendedLength;
    resized.insert(inst.result);
  } else if (opcode == Op::OpTypeInt &&
             amendment.declared.contains(
                 Capability::ArbitraryPrecisionIntegersINTEL) &&
             !is_contained({0U, 8U, 16U, 32U, 64U}, inst[2])) {
    amendment.wordsOf(inst)[2] = inst[2] < 16 ? 16 : inst[2] < 32 ? 32 : 64;
    if (inst[2] > 32)
      neededCapabilities.insert(Capability::Int64);
    resized.insert(inst.result);
  }
}

void SizeAmender::amendConstant(const Instruction &inst) {
  constexpr size_t kWordsOf64Bits = 5;
  Shape shape = shapeOf(inst.type);
  if (!shape.isResized || shape.isVector)
    return;
  amendment.require(inst.from(3).size() == divideCeil(shape.width, 32), inst,
                    "the value is not as wide as its type");
  if (unsigned bits = shape.width % 32) {
    uint32_t last = inst.words().back();
    bool isSigned = (*module.definition(inst.type))[3] != 0;
    amendment.require(
        isSigned ? isIntN(bits, static_cast<int32_t>(last))
                 : isUIntN(bits, last),
        inst, formatv("the value does not fit in {0} bits", shape.width));
  }
  amendment.wordsOf(inst).truncate(
      std::min<size_t>(inst.size(), kWordsOf64Bits));
}

void SizeAmender::amendComposite(const Instruction &inst) {
  Shape shape = shapeOf(inst.type);
  if (!shape.isVector)
    return;
  uint64_t length = 0;
  bool involvesResized = shape.isResized, isUniform = true;
  for (Id constituent : constituentsOf(module, inst)) {
    Shape part = shapeOfValue(constituent);
    length += part.length;
    involvesResized |= part.isResized;
    isUniform &= part.component == shape.component &&
                 (!part.isVector || inst.opcode() == Op::OpCompositeConstruct);
  }
  if (!involvesResized)
    return;
  for (Id constituent : constituentsOf(module, inst))
    amendment.requireConstant(inst, constituent);
  amendment.require(isUniform, inst,
                    "a constituent is not of the component type");
  amendment.require(
      length == shape.length, inst,
      formatv("the constituents have {0} components, but the vector has {1}",
              length, shape.length));
  amendment.makeOpaque(inst);
}

/// Follows the literal indices from word `first` on into `composite`.
void SizeAmender::amendIndices(const Instruction &inst, Id composite,
                               size_t first) {
  const Instruction *type = module.typeOf(composite);
  for (size_t at = first; type && at < amendment.wordsOf(inst).size(); ++at) {
    if (type->opcode() == Op::OpTypeVector && resized.contains(type->result)) {
      amendment.require(
          inst[at] < (*type)[3], inst,
          formatv("index {0} is out of bounds for a vector of {1}", inst[at],
                  (*type)[3]));
      amendment.wordsOf(inst)[at] = 0;
    }
    bool isStruct = type->opcode() == Op::OpTypeStruct;
    type = module.definition((*type)[2 + (isStruct ? size_t{inst[at]} : 0)]);
  }
}

void SizeAmender::amendShuffle(const Instruction &inst) {
  constexpr uint32_t kUndefinedComponent = ~0U;
  Shape result = shapeOf(inst.type), left = shapeOfValue(inst[3]),
        right = shapeOfValue(inst[4]);
  if (!result.isResized && !left.isResized && !right.isResized)
    return;
  for (const Shape &shape : {result, left, right})
    amendment.require(
        shape.isVector && shape.component == result.component, inst,
        "the operands and the result must be vectors of one component "
        "type");
  amendment.require(inst.from(5).size() == result.length, inst,
                    formatv("it selects {0} components, but the result has {1}",
                            inst.from(5).size(), result.length));
  for (uint32_t index : inst.from(5))
    amendment.require(index == kUndefinedComponent ||
                          index < left.length + right.length,
                      inst, formatv("component {0} is out of bounds", index));
  amendment.makeOpaque(inst);
}

void SizeAmender::amendCast(const Instruction &inst) {
  Shape to = shapeOf(inst.type), from = shapeOfValue(inst[3]);
  if ((!to.isResized && !from.isResized) || !to.width || !from.width)
    return;
  if (inst.opcode() == Op::OpBitcast)
    amendment.require(
        to.length * to.width == from.length * from.width, inst,
        formatv("the operand has {0} bits, but the result has {1}",
                from.length * from.width, to.length * to.width));
  else
    amendment.require(
        to.isInteger && from.isInteger && to.width != from.width &&
            to.length == from.length && to.isVector == from.isVector,
        inst,
        "the operand and the result must be integers that differ only in "
        "width");
  amendment.makeOpaque(inst);
}

/// Cuts the case literals down to 64 bits.
void SizeAmender::amendSwitch(const Instruction &inst) {
  Shape selector = shapeOfValue(inst[1]);
  if (!selector.isResized || selector.width <= 64)
    return;
  size_t step = divideCeil(selector.width, 32) + 1;
  amendment.require(inst.from(3).size() % step == 0, inst,
                    "a case literal is not as wide as the selector");
  SmallVector<uint32_t> words(inst.words().take_front(3));
  for (size_t at = 3; at < inst.size(); at += step)
    words.append({inst[at], inst[at + 1], inst[at + step - 1]});
  amendment.wordsOf(inst).assign(words);
}

void SizeAmender::checkComponentWise(const Instruction &inst,
                                     ArrayRef<Id> operands) {
  SmallVector<Shape> shapes{shapeOf(inst.type)};
  for (Id operand : operands)
    shapes.push_back(shapeOfValue(operand));
  if (none_of(shapes, std::mem_fn(&Shape::isResized)))
    return;
  if (needsEqualWidths(inst.opcode()))
    for (const Shape &shape :
         ArrayRef(shapes).take_front(isShift(inst.opcode()) ? 2 : 3))
      amendment.require(!shape.width ||
                            shape.width == shapeOfValue(inst[3]).width,
                        inst, "its types differ in width");
  erase_if(shapes, [](const Shape &shape) { return !shape.isVector; });
  for (const Shape &shape : shapes)
    amendment.require(shape.length == shapes[0].length, inst,
                      "its vectors differ in length");
}

/// OpenCL's instructions work on each component, apart from the shuffles and
/// those that access memory.
void SizeAmender::checkExtInst(const Instruction &inst) {
  constexpr uint32_t kVloadn = 171, kPrefetch = 185;
  if (module.extSet(inst[3]) == ExtSet::OpenCL &&
      (inst[4] < kVloadn || inst[4] > kPrefetch))
    checkComponentWise(inst, inst.from(5));
}

void SizeAmender::amend(const Instruction &inst) {
  switch (inst.opcode()) {
  case Op::OpConstant:
  case Op::OpSpecConstant:
    return amendConstant(inst);
  case Op::OpConstantComposite:
  case Op::OpSpecConstantComposite:
  case Op::OpCompositeConstruct:
    return amendComposite(inst);
  case Op::OpCompositeExtract:
    return amendIndices(inst, inst[3], 4);
  case Op::OpCompositeInsert:
    return amendIndices(inst, inst[4], 5);
  case Op::OpVectorShuffle:
    return amendShuffle(inst);
  case Op::OpBitcast:
  case Op::OpSConvert:
  case Op::OpUConvert:
    return amendCast(inst);
  case Op::OpSwitch:
    return amendSwitch(inst);
  case Op::OpExtInst:
    return checkExtInst(inst);
  default:
    if (isType(inst))
      amendType(inst);
    else if (isComponentWise(inst.opcode()))
      checkComponentWise(inst, inst.from(3));
  }
}

void SizeAmender::declareRequirements() {
  // The extension declares these implicitly, but the grammar does not say so.
  if (amendment.declared.contains(Capability::ArbitraryPrecisionIntegersINTEL))
    neededCapabilities.insert({Capability::Int8, Capability::Int16});
  SmallVector<EditedModule::Entry, 3> added;
  for (Capability capability : neededCapabilities)
    added.push_back(
        {0, {firstWord(Op::OpCapability, 2), to_underlying(capability)}});
  if (!resized.empty()) {
    // A resized type may now equal another. `amendType` finds true duplicates.
    added.push_back({0, {firstWord(Op::OpExtension, 0)}});
    appendString(added.back().words, "SPV_VALIDATOR_ignore_type_decl_unique");
  }
  const Instruction *next =
      find_if(module.instructions(), [](const Instruction &inst) {
        return inst.opcode() != Op::OpCapability;
      });
  amendment.copy.entries.insert(amendment.copy.entries.begin() +
                                    (next - module.instructions().begin()),
                                added.begin(), added.end());
}

} // namespace

void amendTypeSizes(Amendment &amendment) {
  SizeAmender amender(amendment);
  for (const Instruction &inst : amendment.module.instructions())
    amender.amend(inst);
  amender.declareRequirements();
}

} // namespace spvflow::binary
