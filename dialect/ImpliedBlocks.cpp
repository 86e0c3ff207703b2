//===- ImpliedBlocks.cpp - Structs that gain Block ------------------------===//

#include "dialect/ImpliedBlocks.h"

#include "dialect/Raw.h"

using namespace mlir;

namespace spvflow::dialect {

static bool mayGainBlock(spirv::StructType type) {
  return type && type.hasOffset() &&
         !type.hasDecoration(spirv::Decoration::Block) &&
         !type.hasDecoration(spirv::Decoration::BufferBlock);
}

spirv::StructType impliedBlock(spirv::GlobalVariableOp variable) {
  auto pointer = dyn_cast<spirv::PointerType>(variable.getType());
  if (!pointer || variable->hasAttr(raw::kNoBlock) ||
      !llvm::is_contained({spirv::StorageClass::StorageBuffer,
                           spirv::StorageClass::Uniform,
                           spirv::StorageClass::PushConstant},
                          pointer.getStorageClass()))
    return {};
  Type pointee = pointer.getPointeeType();
  if (isa<spirv::ArrayType, spirv::RuntimeArrayType>(pointee))
    pointee = cast<spirv::CompositeType>(pointee).getElementType(0);
  auto block = dyn_cast<spirv::StructType>(pointee);
  return mayGainBlock(block) ? block : nullptr;
}

bool impliesBlock(spirv::StructType type) {
  return mayGainBlock(type) && type.getNumElements() &&
         isa<spirv::RuntimeArrayType>(type.getElementTypes().back());
}

ImpliedBlocks::ImpliedBlocks(spirv::ModuleOp module)
    : countsArrays(module.getMemoryModel() != spirv::MemoryModel::OpenCL &&
                   !module->getDiscardableAttr(raw::kNoBlock)) {}

void ImpliedBlocks::add(spirv::GlobalVariableOp variable) {
  if (Type block = impliedBlock(variable))
    ofVariables.insert(block);
}

} // namespace spvflow::dialect
