//===- Types.cpp - SPIR-V types to MLIR types -----------------------------===//
//
// A type is the dialect's own wherever stock MLIR can also parse it back, and a
// placeholder type otherwise.
//
//===----------------------------------------------------------------------===//

#include "binary/LongComposites.h"
#include "deserializer/Globals.h"

#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using spvflow::dialect::RawOperand;

namespace spvflow::deserializer {
namespace raw = dialect::raw;

namespace {
/// A struct's decorations, sorted into those that its type can hold and the
/// rest.
struct StructBody {
  StructBody(Builder &builder, const dialect::Decorations &all,
             size_t memberCount);

  SmallVector<Type> members;
  SmallVector<uint32_t> offsets;
  SmallVector<spirv::StructType::MemberDecorationInfo> ofMembers;
  SmallVector<spirv::StructType::StructDecorationInfo> ofWhole;
  dialect::Decorations others;
};

StructBody::StructBody(Builder &builder, const dialect::Decorations &all,
                       size_t memberCount) {
  auto keyOf = [](const dialect::Decoration &each) {
    return std::pair<uint64_t, uint64_t>(each.member,
                                         static_cast<uint32_t>(each.kind));
  };
  llvm::SmallDenseMap<std::pair<uint64_t, uint64_t>, unsigned, 8> counts;
  for (const dialect::Decoration &each : all)
    ++counts[keyOf(each)];
  bool hasOffsets =
      llvm::all_of(llvm::seq<uint32_t>(memberCount), [&](uint32_t member) {
        return counts.lookup(keyOf({spv::Decoration::Offset, {}, member})) == 1;
      });
  offsets.resize(hasOffsets ? memberCount : 0);

  for (const dialect::Decoration &each : all) {
    auto kind = spirv::symbolizeDecoration(static_cast<uint32_t>(each.kind));
    bool isMember = each.member != dialect::Decoration::kWhole;
    if (!kind || memberCount == 0 || counts[keyOf(each)] > 1 ||
        each.operands.size() > 1 ||
        any_of(each.operands, std::mem_fn(&RawOperand::isId))) {
      others.push_back(each);
      continue;
    }
    Attribute value =
        each.operands.empty()
            ? builder.getUnitAttr()
            : dialect::spellRawOperand(builder.getContext(), each.operands[0]);
    if (isMember && hasOffsets && kind == spirv::Decoration::Offset)
      offsets[each.member] = each.operands[0].word;
    else if (isMember)
      ofMembers.emplace_back(each.member, *kind, value);
    else
      ofWhole.emplace_back(*kind, value);
  }
  llvm::sort(ofMembers);
  llvm::sort(ofWhole);
}

/// What MLIR's parser takes as a struct's name; "_" for none.
std::string structBaseName(StringRef name) {
  std::string base = name.str();
  for (char &character : base)
    if (!llvm::isAlnum(character) && character != '.')
      character = '_';
  if (base.empty() || (!llvm::isAlpha(base[0]) && base[0] != '_') ||
      StringRef(base).starts_with(raw::kPlaceholderPrefix))
    base.insert(0, "_");
  return base;
}

bool isScalar(Type type) { return type.isIntOrFloat(); }
} // namespace

Type Globals::valueType(Id id) {
  Type result = type(id);
  if (!isa<NoneType, FunctionType, GraphType>(result))
    return result;
  source.error() << "no value can have type " << result;
  return builder.getI32Type();
}

/// Whether the dialect's parser takes the type as a part of another.
bool Globals::isComposable(Id id) {
  const Instruction *inst = source.global(id);
  if (!inst || inst->opcode() == Op::OpTypeVoid ||
      inst->opcode() == Op::OpTypeFunction ||
      inst->opcode() == Op(spirv::Opcode::OpTypeGraphARM))
    return false;
  return inst->opcode() != Op::OpTypeVector || (*inst)[3] <= 4 ||
         !isa<VectorType>(type(id));
}

/// Whether the text of a type whose parts are translated is short enough to be
/// written out at each use. Parts that repeat could make it exponentially long.
bool Globals::weigh(const Instruction &inst) {
  constexpr uint64_t kMaxWeight = 20000;
  SmallVector<Id> parts =
      inst.opcode() == Op::OpTypeStruct
          ? constituentsOf(source.module, inst)
          : SmallVector<Id>{inst[inst.opcode() == Op::OpTypePointer ? 3 : 2]};
  uint64_t weight = 1;
  for (Id part : parts)
    weight += typeWeights.lookup_or(part, 1);
  typeWeights[inst.result] = weight <= kMaxWeight ? weight : 1;
  return weight <= kMaxWeight;
}

Type Globals::scalarType(const Instruction &inst) {
  uint32_t width = inst[2];
  if (inst.opcode() == Op::OpTypeInt) {
    if (!llvm::is_contained({8U, 16U, 32U, 64U}, width) || inst[3] > 1)
      return {};
    return inst[3] ? builder.getIntegerType(width, /*isSigned=*/true)
                   : builder.getIntegerType(width);
  }
  if (inst.size() > 3)
    return width == 16 && inst[3] == 0 ? builder.getBF16Type() : Type();
  return width == 16   ? builder.getF16Type()
         : width == 32 ? builder.getF32Type()
         : width == 64 ? builder.getF64Type()
                       : Type();
}

Type Globals::imageType(const Instruction &inst) {
  constexpr unsigned kWordsWithoutAccess = 9;
  auto dim = spirv::symbolizeDim(inst[3]);
  auto depthInfo = spirv::symbolizeImageDepthInfo(inst[4]);
  auto arrayed = spirv::symbolizeImageArrayedInfo(inst[5]);
  auto sampling = spirv::symbolizeImageSamplingInfo(inst[6]);
  auto use = spirv::symbolizeImageSamplerUseInfo(inst[7]);
  auto format = spirv::symbolizeImageFormat(inst[8]);
  if (inst.size() != kWordsWithoutAccess || !dim || !depthInfo || !arrayed ||
      !sampling || !use || !format || !isScalar(type(inst[2])))
    return {};
  return spirv::ImageType::get(type(inst[2]), *dim, *depthInfo, *arrayed,
                               *sampling, *use, *format);
}

Type Globals::arrayType(const Instruction &inst) {
  bool isRuntime = inst.opcode() == Op::OpTypeRuntimeArray;
  uint32_t stride = 0, length = isRuntime ? 1 : number(inst[3]).value_or(0);
  for (const Annotation &each : source.annotationsOf(inst.result)) {
    if (each.kind() != spv::Decoration::ArrayStride || each.words[1] == 0 ||
        (stride && stride != each.words[1]))
      return {};
    stride = each.words[1];
  }
  if (length == 0 || !isComposable(inst[2]))
    return {};
  Type element = type(inst[2]);
  if (types[inst.result] || !weigh(inst))
    return types[inst.result];
  Type array = isRuntime ? Type(spirv::RuntimeArrayType::get(element, stride))
                         : spirv::ArrayType::get(element, length, stride);
  // OpCopyLogical alone can tell two arrays of the same parts apart.
  return aggregates.insert(array).second || !source.usesCopyLogical() ? array
                                                                      : Type();
}

Type Globals::tensorType(const Instruction &inst) {
  constexpr uint32_t kMaxRank = 64;
  SmallVector<int64_t> shape;
  if (inst.size() > 3) {
    uint32_t rank = number(inst[3]).value_or(0);
    if (rank == 0 || rank > kMaxRank)
      return {};
    shape.assign(rank, ShapedType::kDynamic);
  }
  if (inst.size() > 4) {
    const Instruction *sizes = source.global(inst[4]);
    if (!sizes || sizes->opcode() != Op::OpConstantComposite ||
        sizes->from(3).size() != shape.size())
      return {};
    for (auto [size, id] : llvm::zip(shape, sizes->from(3)))
      size = number(id).value_or(0);
    if (llvm::is_contained(shape, 0))
      return {};
  }
  return isScalar(type(inst[2]))
             ? spirv::TensorArmType::get(shape, type(inst[2]))
             : Type();
}

Type Globals::signatureType(const Instruction &inst) {
  SmallVector<Type> parts;
  for (Id part : inst.from(3))
    parts.push_back(valueType(part));
  if (inst.opcode() != Op::OpTypeFunction)
    return inst[2] <= parts.size()
               ? GraphType::get(source.context,
                                ArrayRef(parts).take_front(inst[2]),
                                ArrayRef(parts).drop_front(inst[2]))
               : Type();
  if (isa<NoneType>(type(inst[2])))
    return builder.getFunctionType(parts, {});
  return builder.getFunctionType(parts, valueType(inst[2]));
}

std::string Globals::nextStructName(StringRef base) {
  unsigned number = structNames[base]++ + (base == "_");
  return number ? (base + Twine(raw::kNameSuffix) + Twine(number)).str()
                : base.str();
}

Type Globals::structType(const Instruction &inst) {
  SmallVector<Id> memberIds = constituentsOf(source.module, inst);
  if (!all_of(memberIds, [&](Id member) { return isComposable(member); }))
    return {};
  std::string base = structBaseName(source.nameOf(inst.result));
  // A named struct belongs to the context, which other modules may share. A
  // recursive one is named before its body is known, so by the whole binary.
  spirv::StructType named;
  if (source.isForwardPointee(inst.result)) {
    if (!fingerprint)
      fingerprint = llvm::xxh3_64bits(
          {reinterpret_cast<const uint8_t *>(source.module.words().data()),
           source.module.words().size() * sizeof(uint32_t)});
    types[inst.result] = named = spirv::StructType::getIdentified(
        source.context, nextStructName(base + raw::kNameSuffix +
                                       llvm::utohexstr(*fingerprint >> 16)));
  }
  SmallVector<Type> members;
  for (Id member : memberIds)
    members.push_back(type(member));
  if (!named && (types[inst.result] || !weigh(inst)))
    return types[inst.result];

  StructBody body(builder, decorationsOf(inst.result), members.size());
  auto setBody = [&] {
    return succeeded(
        named.trySetBody(members, body.offsets, body.ofMembers, body.ofWhole));
  };
  if (named && !setBody())
    source.error() << "the context already has another struct named "
                   << named.getIdentifier();
  if (!named && base == "_" && body.others.empty() &&
      !source.hasMemberNames(inst.result)) {
    Type literal = members.empty()
                       ? spirv::StructType::getEmpty(source.context)
                       : spirv::StructType::get(members, body.offsets,
                                                body.ofMembers, body.ofWhole);
    if (aggregates.insert(literal).second)
      return literal;
  }
  if (!named) {
    do
      named = spirv::StructType::getIdentified(source.context,
                                               nextStructName(base));
    while (!setBody());
  }
  decorateType(named, body.others);
  return named;
}

void Globals::decorateType(Type type,
                           ArrayRef<dialect::Decoration> decorations) {
  for (const dialect::Decoration &decoration : decorations)
    addGlobal(
        Operation::create(rawDecoration(TypeAttr::get(type), decoration)));
}

/// Null where the dialect lacks the type.
Type Globals::stockType(const Instruction &inst) {
  switch (inst.opcode()) {
  case Op::OpTypeVoid:
    return builder.getNoneType();
  case Op::OpTypeBool:
    return builder.getI1Type();
  case Op::OpTypeInt:
  case Op::OpTypeFloat:
    return scalarType(inst);
  case Op::OpTypeVector:
    if (!isScalar(type(inst[2])) ||
        !llvm::is_contained({2U, 3U, 4U, 8U, 16U}, inst[3]))
      return {};
    return VectorType::get(inst[3], type(inst[2]));
  case Op::OpTypeMatrix: {
    auto column = dyn_cast<VectorType>(type(inst[2]));
    if (!column || !isa<FloatType>(column.getElementType()) ||
        column.getNumElements() > 4 || inst[3] < 2 || inst[3] > 4)
      return {};
    return spirv::MatrixType::get(column, inst[3]);
  }
  case Op::OpTypeImage:
    return imageType(inst);
  case Op::OpTypeSampledImage: {
    auto image = dyn_cast<spirv::ImageType>(type(inst[2]));
    if (!image || image.getDim() == spirv::Dim::Buffer ||
        image.getDim() == spirv::Dim::SubpassData)
      return {};
    return spirv::SampledImageType::get(image);
  }
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray:
    return arrayType(inst);
  case Op::OpTypeStruct: {
    auto members = cast_or_null<spirv::StructType>(structType(inst));
    if (members && source.isShader() && dialect::impliesBlock(members)) {
      source.needRaw(
          "a struct that has a runtime array but lacks the Block decoration");
      module->setAttr(raw::kNoBlock, builder.getUnitAttr());
    }
    return members;
  }
  case Op::OpTypePointer: {
    auto storage = spirv::symbolizeStorageClass(inst[2]);
    if (!storage || !source.annotationsOf(inst.result).empty() ||
        !isComposable(inst[3]))
      return {};
    Type pointee = type(inst[3]);
    return weigh(inst) ? spirv::PointerType::get(pointee, *storage) : Type();
  }
  case Op::OpTypeFunction:
    return signatureType(inst);
  default:
    break;
  }
  if (inst.opcode() == Op(spirv::Opcode::OpTypeGraphARM))
    return signatureType(inst);
  if (inst.opcode() == Op(spirv::Opcode::OpTypeTensorARM))
    return tensorType(inst);
  if (inst.opcode() != Op(spirv::Opcode::OpTypeCooperativeMatrixKHR))
    return {};
  auto scope = spirv::symbolizeScope(number(inst[3]).value_or(~0U));
  auto use =
      spirv::symbolizeCooperativeMatrixUseKHR(number(inst[6]).value_or(~0U));
  std::optional<uint32_t> rows = number(inst[4]), columns = number(inst[5]);
  if (!scope || !use || !rows || !columns || !isScalar(type(inst[2])))
    return {};
  return spirv::CooperativeMatrixType::get(type(inst[2]), *rows, *columns,
                                           *scope, *use);
}

Type Globals::placeholder(const Instruction &inst) {
  StringRef kind = binary::findInstruction(inst.opcode())->name.drop_front(4);
  Type type = types[inst.result] = spirv::StructType::getEmpty(
      source.context,
      (raw::kPlaceholderPrefix + kind + "." + Twine(++placeholderCount)).str());
  if (inst.opcode() == Op::OpTypeInt && inst[3] != 0)
    signedPlaceholders.insert(type);
  OperationState state = rawState(inst.words());
  appendContinuations(inst, state);
  state.addAttribute(raw::kPlaceholder, TypeAttr::get(type));
  dialect::Decorations decorations = decorationsOf(inst.result);
  bool isStruct = inst.opcode() == Op::OpTypeStruct;
  if (!isStruct)
    state.addAttributes(spellDecorations(decorations));
  addGlobal(Operation::create(state));
  if (isStruct)
    decorateType(type, decorations);
  return type;
}

Type Globals::translateType(Id id) {
  const Instruction *inst = source.global(id);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (!inst || !isType(*inst))
    source.error() << "%" << id << " is not a type";
  if (isTooDeep())
    return builder.getI32Type();
  if (id >= types.size())
    return builder.getI1Type(); // The one type that rewrites make.

  llvm::SaveAndRestore at(source.current, source.module.offsetOf(*inst));
  Type result = stockType(*inst);
  // A part may have led back here, and finished the job.
  if (types[id])
    return types[id];
  if (!result)
    return placeholder(*inst);
  types[id] = result;
  if (!source.annotationsOf(id).empty() &&
      !isa<spirv::StructType, spirv::ArrayType, spirv::RuntimeArrayType>(
          result))
    decorateType(result, decorationsOf(id));
  return result;
}

void Globals::keepUnusedTypes() {
  if (source.options.stockOnly)
    return;
  SmallVector<const Instruction *> unused;
  for (Id id : source.annotatedIds())
    if (const Instruction *inst = source.module.definition(id);
        inst && !types[id] && isType(*inst))
      unused.push_back(inst);
  // From last to first, so that a type within another needs no op of its own.
  llvm::sort(unused, std::greater());
  SmallVector<Type> kept;
  for (const Instruction *inst : unused)
    if (!types[inst->result])
      kept.push_back(type(inst->result));
  for (Type each : llvm::reverse(kept)) {
    OperationState state(builder.getUnknownLoc(), raw::kTypeOp);
    state.addAttribute(raw::kType, TypeAttr::get(each));
    addGlobal(Operation::create(state));
  }
}

} // namespace spvflow::deserializer
