//===- PointerOps.cpp - Untyped and generic pointers, and copies ----------===//

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/Executable.h"
#include "runtime/interpreter/Subgroup.h"
#include "runtime/interpreter/ops/Extensions.h"

using spv::StorageClass;

namespace spvflow::interpreter {
namespace {

/// Makes the instruction the typed one with this name, by giving `pointer` the
/// pointee that the untyped instruction names.
void becomeTyped(Preparation &op, llvm::StringRef name, Slot &pointer) {
  if (op.inst.types.empty() || pointer.type->kind != Type::Pointer)
    return op.malformed();
  pointer.type =
      &op.executable.types.withPointee(*pointer.type, *op.inst.types[0]);
  op.inst.semantics = findSemantics(name);
  prepare(op);
}

void becomeTyped(Preparation &op, llvm::StringRef name) {
  if (!op.operandCount())
    return op.malformed();
  becomeTyped(op, name, op.inst.operands[0]);
}

/// The storage class of what a generic pointer points at; none if it is null.
std::optional<StorageClass> storageOf(const Lane &lane) {
  const Object *object = lane.subgroup.objectAt(lane.cell(0).bits);
  if (!object)
    return std::nullopt;
  if (object->sharing == Sharing::Launch)
    return StorageClass::CrossWorkgroup;
  return object->sharing == Sharing::Workgroup ? StorageClass::Workgroup
                                               : StorageClass::Function;
}

void runExplicitCast(const Lane &lane) {
  if (!lane.propagateUndef())
    lane.set(0, storageOf(lane) == lane.resultType().storage ? lane.cell(0)
                                                             : Cell());
}

void runMemorySemantics(const Lane &lane) {
  using enum spv::MemorySemanticsMask;
  if (lane.propagateUndef())
    return;
  std::optional<StorageClass> storage = storageOf(lane);
  spv::MemorySemanticsMask mask = MaskNone;
  if (storage == StorageClass::Workgroup)
    mask = WorkgroupMemory;
  else if (storage == StorageClass::CrossWorkgroup)
    mask = CrossWorkgroupMemory;
  lane.set(0, {static_cast<uint32_t>(mask)});
}

/// The copy is done at once. Its operands are the target, the source, a number
/// of elements, the stride on the side of global memory, and an event. The
/// untyped form has the size of an element before their number, and its stride
/// counts bytes.
template <bool isUntyped>
void runAsyncCopy(const Group &group) {
  constexpr size_t kCount = isUntyped ? 3 : 2, kStride = kCount + 1;
  const Lane &leader = group.leader();
  uint64_t size =
      isUntyped ? leader.cell(2).bits : leader.type(0).pointee->size;
  if ((!size && !isUntyped) || leader.operandCount() < kStride + 2)
    return void(leader.malformed());
  if (!checkUniform(group, 0, kStride + 1))
    return;
  uint64_t stride = llvm::SaturatingMultiply<uint64_t>(
      isUntyped ? 1 : size, leader.cell(kStride).bits);
  bool gathers = leader.type(0).storage == StorageClass::Workgroup;
  auto count = static_cast<int64_t>(
      std::min<uint64_t>(leader.cell(kCount).bits, INT64_MAX));
  for (int64_t index = 0; index < count && leader.charge(1); ++index)
    copyBytes(leader, advance(leader.cell(0), index, gathers ? size : stride),
              advance(leader.cell(1), index, gathers ? stride : size), size);
  for (const Lane *lane : group.lanes)
    if (lane)
      lane->set(0, {1});
}

} // namespace

llvm::ArrayRef<Semantics> pointerSemantics() {
  static constexpr Semantics table[] = {
      {"UntypedVariableKHR", nullptr,
       [](Preparation &op) { becomeTyped(op, "Variable", op.inst.result); }},
      {"UntypedAccessChainKHR UntypedInBoundsAccessChainKHR", nullptr,
       [](Preparation &op) { becomeTyped(op, "AccessChain"); }},
      {"UntypedPtrAccessChainKHR UntypedInBoundsPtrAccessChainKHR", nullptr,
       [](Preparation &op) { becomeTyped(op, "PtrAccessChain"); }},
      {"UntypedArrayLengthKHR", nullptr,
       [](Preparation &op) { becomeTyped(op, "ArrayLength"); }},
      {"GenericCastToPtrExplicit", runExplicitCast},
      {"GenericPtrMemSemantics", runMemorySemantics},
      collective("GroupAsyncCopy", runAsyncCopy<false>),
      collective("UntypedGroupAsyncCopyKHR", runAsyncCopy<true>),
  };
  return table;
}

} // namespace spvflow::interpreter
