//===- Types.cpp - Declares each type once --------------------------------===//
//
// Types are told apart by their words and decorations, not by their MLIR
// identity: vector<2xi32> and vector<2xui32> are one SPIR-V type. A named
// struct is distinct from all others.
//
// A recursive type always passes through a pointer. Meeting a pointer again
// while its pointee is being declared gives it an OpTypeForwardPointer.
//
//===----------------------------------------------------------------------===//

#include "serializer/Declarations.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::dialect::RawOperand;

namespace spvflow::serializer {

template <typename Enum>
static uint32_t word(Enum value) {
  return static_cast<uint32_t>(value);
}

Id Declarations::declareType(Type type) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep())
    return newId();
  Id id = buildType(type);
  types[type] = id;
  return id;
}

Id Declarations::internType(Op opcode, ArrayRef<uint32_t> operands,
                            ArrayRef<dialect::Decoration> decorations) {
  if (decorations.empty())
    return writer.intern(opcode, 0, operands).first;
  Words encoded = encodeDecorations(decorations);
  auto [id, isNew] = writer.intern(opcode, 0, operands, encoded);
  if (isNew)
    emitDecorations(id, encoded);
  return id;
}

Id Declarations::boolType() { return internType(Op::OpTypeBool, {}); }
Id Declarations::integerType() { return type(IntegerType::get(context, 32)); }

Id Declarations::scalarType(Type type) {
  constexpr uint32_t kBFloat16 = 0, kFloat8E4M3 = 4214, kFloat8E5M2 = 4215;
  if (auto integer = dyn_cast<IntegerType>(type); integer && integer.getWidth())
    return integer.getWidth() == 1
               ? boolType()
               : internType(Op::OpTypeInt,
                            {integer.getWidth(), isSigned(type)});
  if (type.isF16() || type.isF32() || type.isF64())
    return internType(Op::OpTypeFloat, type.getIntOrFloatBitWidth());
  if (type.isBF16())
    return internType(Op::OpTypeFloat, {16, kBFloat16});
  if (isa<Float8E4M3FNType, Float8E5M2Type>(type))
    return internType(
        Op::OpTypeFloat,
        {8, isa<Float8E5M2Type>(type) ? kFloat8E5M2 : kFloat8E4M3});
  writer.error() << "type " << type << " has no counterpart in SPIR-V";
  return newId();
}

/// A length of zero makes a runtime array.
Id Declarations::arrayType(Type element, uint32_t length, uint32_t stride) {
  SmallVector<uint32_t, 2> operands{type(element)};
  if (length)
    operands.push_back(integer(length));
  dialect::Decorations decorations;
  if (stride)
    decorations.push_back(
        {spv::Decoration::ArrayStride, {RawOperand::ofWord(stride)}});
  return internType(length ? Op::OpTypeArray : Op::OpTypeRuntimeArray, operands,
                    decorations);
}

/// Types are declared once, so one struct cannot be a Block in one place only.
void Declarations::refuseInnerBlocks(spirv::StructType block) {
  SmallVector<Type> work(block.getElementTypes());
  llvm::SmallDenseSet<Type> seen;
  while (!work.empty()) {
    Type part = work.pop_back_val();
    if (isa<spirv::ArrayType, spirv::RuntimeArrayType>(part))
      work.push_back(cast<spirv::CompositeType>(part).getElementType(0));
    auto inner = dyn_cast<spirv::StructType>(part);
    if (!inner || !seen.insert(inner).second)
      continue;
    if (impliedBlocks.contains(inner))
      writer.error() << inner
                     << " is both a buffer's Block and part of another, which "
                        "SPIR-V forbids; give one of the two a name of its own";
    llvm::append_range(work, inner.getElementTypes());
  }
}

Id Declarations::structType(spirv::StructType type) {
  if (!writer.hasLongComposites &&
      !writer.checkLimit(type.getNumElements(), binary::kMaxStructMembers,
                         "members in one struct"))
    return newId();
  SmallVector<uint32_t> members;
  uint32_t nesting = 1;
  for (Type member : type.getElementTypes()) {
    members.push_back(this->type(member));
    nesting = std::max(nesting, structDepths.lookup(members.back()) + 1);
  }
  // A member may have led back here, and finished the job.
  if (auto found = types.find(type); found != types.end())
    return found->second;
  writer.checkLimit(nesting, binary::kMaxStructDepth,
                    "levels of nested structs");

  dialect::Decorations decorations;
  if (failed(dialect::readStructDecorations(writer.current, type, decorations)))
    writer.fail();
  if (impliedBlocks.contains(type))
    decorations.push_back({spv::Decoration::Block, {}});
  if (any_of(decorations, [](const dialect::Decoration &each) {
        return each.kind == spv::Decoration::Block;
      }))
    refuseInnerBlocks(type);
  Id id = 0;
  if (type.isIdentified()) {
    Words encoded = encodeDecorations(decorations);
    id = declareNew(Op::OpTypeStruct, 0, members);
    emitDecorations(id, encoded);
    StringRef name =
        type.getIdentifier().split(dialect::raw::kNameSuffix).first;
    if (name != "_")
      writer.name(id, name);
  } else {
    id = internType(Op::OpTypeStruct, members, decorations);
  }
  structDepths[id] = nesting;
  return id;
}

Id Declarations::pointerType(Type type, uint32_t storage, Type pointee,
                             bool isDistinct) {
  if (auto [entry, isNew] = openPointers.try_emplace(type); !isNew) {
    // Only the last pointer of a chain may be declared forward.
    if (isa<spirv::PointerType>(pointee) && !isDistinct)
      return internType(Op::OpTypePointer, {storage, this->type(pointee)});
    entry->second = newId();
    writer.emit(Section::Globals, Op::OpTypeForwardPointer,
                {*entry->second, storage});
    return *entry->second;
  }
  Id target = this->type(pointee);
  std::optional<Id> id = openPointers.lookup(type);
  openPointers.erase(type);
  if (!id && !isDistinct)
    return internType(Op::OpTypePointer, {storage, target});
  if (!id)
    id = newId();
  writer.declare(Op::OpTypePointer, 0, *id, {storage, target});
  if (isDistinct)
    decorateFromOp(*id);
  return *id;
}

Id Declarations::tensorType(spirv::TensorArmType type) {
  SmallVector<uint32_t, 3> operands{this->type(type.getElementType())};
  if (type.hasRank())
    operands.push_back(integer(type.getShape().size()));
  if (type.hasStaticShape()) {
    SmallVector<uint32_t> sizes;
    for (int64_t size : type.getShape())
      if (writer.checkLimit(size, UINT32_MAX, "elements in one dimension"))
        sizes.push_back(integer(size));
    Id shape = arrayType(IntegerType::get(context, 32), sizes.size(), 0);
    operands.push_back(
        writer.intern(Op::OpConstantComposite, shape, sizes).first);
  }
  return internType(Op(spirv::Opcode::OpTypeTensorARM), operands);
}

Id Declarations::signatureType(Op opcode, uint32_t first, TypeRange inputs,
                               TypeRange outputs) {
  SmallVector<uint32_t> operands{first};
  for (TypeRange range : {inputs, outputs})
    for (Type each : range) {
      if (isa<NoneType, FunctionType>(each))
        writer.error() << "no value can have type " << each;
      operands.push_back(type(each));
    }
  return internType(opcode, operands);
}

Id Declarations::placeholderType(Type type) {
  Operation *op = placeholderTypes.lookup(type);
  if (!op) {
    writer.error() << "no raw op declares the placeholder type " << type;
    return newId();
  }
  llvm::SaveAndRestore at(writer.current, op);
  FailureOr<dialect::RawInstruction> raw = dialect::readRawInstruction(op);
  if (failed(raw))
    writer.fail();
  else if (!raw->info->name.starts_with("Type") || !raw->info->hasResult)
    writer.error()
        << "only an instruction that declares a type has a placeholder type";
  if (writer.failed())
    return newId();

  ArrayRef<RawOperand> given = raw->operands;
  if (raw->opcode() == Op::OpTypePointer && given.size() == 2 &&
      given[0].kind == RawOperand::Kind::Word &&
      given[1].kind == RawOperand::Kind::Type)
    return pointerType(type, given[0].word, given[1].type, /*isDistinct=*/true);

  SmallVector<uint32_t> words{0, 0};
  for (const RawOperand &operand : given)
    appendOperand(words, operand);
  if (auto found = types.find(type); found != types.end())
    return found->second;
  writer.closeDeclaration(words, raw->opcode());
  checkLayout(words, count_if(given, std::mem_fn(&RawOperand::isId)));
  ArrayRef<uint32_t> operands = ArrayRef(words).drop_front(2);
  if (llvm::is_contained(
          {Op::OpTypeArray, Op::OpTypeRuntimeArray, Op::OpTypeStruct},
          raw->opcode()) ||
      raw->info->name == "TypeUntypedPointerKHR") {
    Words encoded = encodeOpDecorations();
    Id id = declareNew(raw->opcode(), 0, operands);
    emitDecorations(id, encoded);
    return id;
  }
  dialect::Decorations decorations;
  if (failed(dialect::readDecorations(op, decorations)))
    writer.fail();
  return internType(raw->opcode(), operands, decorations);
}

Id Declarations::buildType(Type type) {
  if (isa<IntegerType, Float32Type>(type))
    return scalarType(type);
  if (isa<NoneType>(type))
    return internType(Op::OpTypeVoid, {});
  if (auto vector = dyn_cast<VectorType>(type);
      vector && vector.getRank() == 1 && !vector.isScalable() &&
      vector.getNumElements() <= UINT32_MAX &&
      (vector.getNumElements() > 1 ||
       hasCapability(spv::Capability::VectorAnyINTEL)))
    return internType(Op::OpTypeVector, {this->type(vector.getElementType()),
                                         word(vector.getNumElements())});
  if (auto pointer = dyn_cast<spirv::PointerType>(type))
    return pointerType(type, word(pointer.getStorageClass()),
                       pointer.getPointeeType(), /*isDistinct=*/false);
  if (auto array = dyn_cast<spirv::ArrayType>(type))
    return arrayType(array.getElementType(), array.getNumElements(),
                     array.getArrayStride());
  if (auto array = dyn_cast<spirv::RuntimeArrayType>(type))
    return arrayType(array.getElementType(), 0, array.getArrayStride());
  if (auto members = dyn_cast<spirv::StructType>(type))
    return dialect::isPlaceholder(type) ? placeholderType(type)
                                        : structType(members);
  if (auto matrix = dyn_cast<spirv::MatrixType>(type))
    return internType(Op::OpTypeMatrix, {this->type(matrix.getColumnType()),
                                         matrix.getNumColumns()});
  if (auto image = dyn_cast<spirv::ImageType>(type))
    return internType(Op::OpTypeImage,
                      {this->type(image.getElementType()), word(image.getDim()),
                       word(image.getDepthInfo()), word(image.getArrayedInfo()),
                       word(image.getSamplingInfo()),
                       word(image.getSamplerUseInfo()),
                       word(image.getImageFormat())});
  if (auto sampled = dyn_cast<spirv::SampledImageType>(type))
    return internType(Op::OpTypeSampledImage,
                      this->type(sampled.getImageType()));
  if (auto matrix = dyn_cast<spirv::CooperativeMatrixType>(type))
    return internType(Op(spirv::Opcode::OpTypeCooperativeMatrixKHR),
                      {this->type(matrix.getElementType()),
                       integer(word(matrix.getScope())),
                       integer(matrix.getRows()), integer(matrix.getColumns()),
                       integer(word(matrix.getUse()))});
  if (auto tensor = dyn_cast<spirv::TensorArmType>(type))
    return tensorType(tensor);
  if (auto graph = dyn_cast<GraphType>(type))
    return signatureType(Op(spirv::Opcode::OpTypeGraphARM),
                         graph.getNumInputs(), graph.getInputs(),
                         graph.getResults());
  if (auto function = dyn_cast<FunctionType>(type);
      function && function.getNumResults() <= 1) {
    writer.checkLimit(function.getNumInputs(), binary::kMaxParameters,
                      "parameters");
    Type result = function.getNumResults() ? function.getResult(0)
                                           : NoneType::get(context);
    return signatureType(Op::OpTypeFunction, this->type(result),
                         function.getInputs(), {});
  }
  return scalarType(type);
}

} // namespace spvflow::serializer
