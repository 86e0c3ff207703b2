//===- TypeUses.cpp - The capabilities that types need --------------------===//

#include "input/UseFinder.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using spirv::Capability;
using spirv::StorageClass;
using spvflow::dialect::RawOperand;

namespace spvflow::input {
using spv::Op;

void UseFinder::addNarrowStorage(unsigned width, StorageClass storage) {
  using enum Capability;
  bool isByte = width == 8;
  switch (storage) {
  case StorageClass::StorageBuffer:
  case StorageClass::PhysicalStorageBuffer:
    return needs.require(isByte ? StorageBuffer8BitAccess
                                : StorageBuffer16BitAccess);
  case StorageClass::Uniform:
    // A BufferBlock is a storage buffer in this class.
    return isByte ? needs.require(UniformAndStorageBuffer8BitAccess)
                  : needs.require({StorageUniform16, StorageBuffer16BitAccess});
  case StorageClass::PushConstant:
    return needs.require(isByte ? StoragePushConstant8 : StoragePushConstant16);
  case StorageClass::Input:
  case StorageClass::Output:
    if (!isByte)
      needs.require(StorageInputOutput16);
    return;
  default:
    return;
  }
}

void UseFinder::addNumber(bool isFloat, unsigned width, Storage storage) {
  using enum Capability;
  if (width == 1 || width == 32)
    return;
  if (width == 64)
    return needs.require(isFloat ? Float64 : Int64);
  if (width != 8 && width != 16)
    return needs.require(ArbitraryPrecisionIntegersINTEL);
  if (storage)
    addNarrowStorage(width, *storage);
  // The storage capabilities do not cover a shader's own variables.
  Capability arithmetic = width == 8 ? Int8 : isFloat ? Float16 : Int16;
  if (!isKernel() && storage == StorageClass::Workgroup)
    return needs.requireFirst(
        {arithmetic, width == 8 ? WorkgroupMemoryExplicitLayout8BitAccessKHR
                                : WorkgroupMemoryExplicitLayout16BitAccessKHR});
  if (!isKernel() &&
      (storage == StorageClass::Function || storage == StorageClass::Private))
    return needs.require(arithmetic);
  // A module that only loads, converts and stores these needs no arithmetic.
  if (width == 8)
    needs.requireFirst({Int8, StorageBuffer8BitAccess, StoragePushConstant8});
  else
    needs.requireFirst({isFloat ? Float16 : Int16,
                        isFloat ? Float16Buffer : Int16,
                        StorageBuffer16BitAccess, StoragePushConstant16,
                        StorageInputOutput16});
}

/// A value of this type is not merely loaded, converted or stored.
void UseFinder::addArithmetic(Type type) {
  Type scalar = getElementTypeOrSelf(type);
  if (scalar.isF16())
    needs.require(Capability::Float16);
  else if (scalar.isInteger(8))
    needs.require(Capability::Int8);
  else if (scalar.isInteger(16))
    needs.require(Capability::Int16);
}

void UseFinder::addAtomic(Op opcode, Type pointer) {
  using enum Capability;
  Type value = cast<spirv::PointerType>(pointer).getPointeeType();
  if (value.isInteger(64))
    needs.require(Int64Atomics);
  if (opcode == Op::OpAtomicFAddEXT)
    needs.require(value.isF64()   ? AtomicFloat64AddEXT
                  : value.isF32() ? AtomicFloat32AddEXT
                                  : AtomicFloat16AddEXT);
}

/// A value of this type is chosen at run time, or comes from another function.
void UseFinder::addVariablePointer(Type type) {
  using enum Capability;
  auto pointer = dyn_cast<spirv::PointerType>(type);
  if (!pointer || isKernel())
    return;
  if (pointer.getStorageClass() == StorageClass::StorageBuffer)
    needs.require({VariablePointersStorageBuffer, VariablePointers});
  else if (pointer.getStorageClass() == StorageClass::Workgroup)
    needs.require(VariablePointers);
}

void UseFinder::addVector(uint64_t length) {
  if (length == 8 || length == 16)
    needs.requireFirst({Capability::Vector16, Capability::VectorAnyINTEL});
  else if (length < 2 || length > 4)
    needs.require(Capability::VectorAnyINTEL);
}

/// `operands` are those of OpTypeImage.
void UseFinder::addImage(ArrayRef<RawOperand> operands) {
  using enum Capability;
  if (operands.size() < 7 || !operands[0].type)
    return;
  auto dim = static_cast<spirv::Dim>(operands[1].word);
  bool isArrayed = operands[3].word, isMultisampled = operands[4].word;
  bool isStorage = operands[5].word == 2;
  auto keepIf = [&](bool condition, ArrayRef<Capability> capabilities) {
    if (condition)
      needs.keep(capabilities);
  };
  needs.keep({ImageBasic, ImageReadWrite, ImageMipmap});
  keepIf(isStorage && dim == spirv::Dim::Dim1D, Image1D);
  keepIf(isStorage && dim == spirv::Dim::Rect, ImageRect);
  keepIf(isStorage && dim == spirv::Dim::Buffer, ImageBuffer);
  keepIf(isArrayed && dim == spirv::Dim::Cube,
         isStorage ? ImageCubeArray : SampledCubeArray);
  keepIf(isStorage && isMultisampled, StorageImageMultisample);
  keepIf(isStorage && isMultisampled && isArrayed, ImageMSArray);
  keepIf(operands[0].type.isInteger(64), Int64ImageEXT);
  keepIf(operands[0].type.isF16(), Float16ImageAMD);
}

void UseFinder::addPointer(StorageClass storage, Type pointee) {
  using enum Capability;
  needs.use("StorageClass", word(storage));
  addType(pointee, storage);
  auto block = dyn_cast<spirv::StructType>(pointee);
  if (storage == StorageClass::Workgroup && block &&
      block.hasDecoration(spirv::Decoration::Block))
    needs.keep({WorkgroupMemoryExplicitLayoutKHR,
                WorkgroupMemoryExplicitLayout8BitAccessKHR,
                WorkgroupMemoryExplicitLayout16BitAccessKHR});
}

void UseFinder::addType(Type type, Storage storage) {
  if (!seenTypes.insert({type, storage ? word(*storage) + 1ULL : 0}).second)
    return;
  if (Operation *op = placeholders.lookup(type))
    return addRawOp(op, storage);
  if (auto pointer = dyn_cast<spirv::PointerType>(type))
    return addPointer(pointer.getStorageClass(), pointer.getPointeeType());
  if (auto sampled = dyn_cast<spirv::SampledImageType>(type))
    return addType(sampled.getImageType());
  if (auto image = dyn_cast<spirv::ImageType>(type)) {
    SmallVector<RawOperand> operands{
        {RawOperand::Kind::Type, 0, {}, {}, image.getElementType()}};
    for (uint32_t each :
         {word(image.getDim()), word(image.getDepthInfo()),
          word(image.getArrayedInfo()), word(image.getSamplingInfo()),
          word(image.getSamplerUseInfo()), word(image.getImageFormat())})
      operands.push_back(RawOperand::ofWord(each));
    return addInstruction(Op::OpTypeImage, operands);
  }
  if (auto members = dyn_cast<spirv::StructType>(type)) {
    for (Type member : members.getElementTypes())
      addType(member, storage);
    dialect::Decorations decorations;
    quietly([&] {
      return dialect::readStructDecorations(needs.current, members,
                                            decorations);
    });
    return addDecorations(decorations);
  }
  if (auto composite = dyn_cast<spirv::CompositeType>(type))
    addType(composite.getElementType(0), storage);
  if (auto vector = dyn_cast<VectorType>(type)) {
    addType(vector.getElementType(), storage);
    addVector(vector.getNumElements());
  } else if (isa<spirv::RuntimeArrayType>(type)) {
    needs.use(binary::kCoreOpcodes, word(Op::OpTypeRuntimeArray));
  } else if (isa<spirv::MatrixType>(type)) {
    needs.use(binary::kCoreOpcodes, word(Op::OpTypeMatrix));
  } else if (auto matrix = dyn_cast<spirv::CooperativeMatrixType>(type)) {
    needs.require(Capability::CooperativeMatrixKHR);
    if (matrix.getElementType().isBF16())
      needs.require(Capability::BFloat16CooperativeMatrixKHR);
    addInstruction(Op(spirv::Opcode::OpTypeCooperativeMatrixKHR), {});
  } else if (isa<spirv::TensorArmType>(type)) {
    needs.require(Capability::TensorsARM);
  } else if (type.isBF16()) {
    needs.require(Capability::BFloat16TypeKHR);
    if (storage)
      addNarrowStorage(16, *storage);
  } else if (type.isIntOrFloat()) {
    addNumber(isa<FloatType>(type), type.getIntOrFloatBitWidth(), storage);
  }
}

} // namespace spvflow::input
