//===- BuiltIns.cpp - The values of built-in variables --------------------===//

#include "runtime/interpreter/Workgroup.h"

#include <cstring>

namespace spvflow::interpreter {
namespace {

using enum spv::BuiltIn;

/// Word `word` of a ballot with the bits from `first` up to `end`.
uint64_t ballotWord(unsigned first, unsigned end, unsigned word) {
  auto below = [&](unsigned bit) {
    return llvm::maskTrailingOnes<uint64_t>(
        std::clamp(bit, 32 * word, 32 * word + 32) - 32 * word);
  };
  return below(end) & ~below(first);
}

/// Component `axis` of the built-in, for the lane with the id `localId`.
uint64_t valueOf(const Subgroup &subgroup, spv::BuiltIn builtIn, unsigned axis,
                 unsigned lane, const runtime::Extent &localId) {
  const Dispatch &dispatch = subgroup.workgroup.dispatch;
  const runtime::Extent &groupId = subgroup.workgroup.id;
  const runtime::Extent &groups = dispatch.executable.launch.groups;
  const runtime::Extent &size = dispatch.groupSize;
  uint32_t subgroupSize = dispatch.subgroupSize;
  auto globalId = [&](unsigned axis) {
    return uint64_t{groupId[axis]} * size[axis] + localId[axis];
  };
  auto globalSize = [&](unsigned axis) {
    return uint64_t{groups[axis]} * size[axis];
  };

  switch (builtIn) {
  case LocalInvocationId:
    return localId[axis];
  case LocalInvocationIndex:
    return subgroup.firstInvocation + lane;
  case WorkgroupId:
    return groupId[axis];
  case NumWorkgroups:
    return groups[axis];
  case WorkgroupSize:
  case EnqueuedWorkgroupSize:
    return size[axis];
  case GlobalInvocationId:
    return globalId(axis);
  case GlobalSize:
    return globalSize(axis);
  case GlobalLinearId:
    return (globalId(2) * globalSize(1) + globalId(1)) * globalSize(0) +
           globalId(0);
  case WorkDim:
    return globalSize(2) > 1 ? 3 : 1 + (globalSize(1) > 1);
  case SubgroupMaxSize:
    return subgroupSize;
  case SubgroupSize:
    // Only a kernel is told that its subgroup is a partial one.
    return dispatch.executable.signature.isKernel ? subgroup.laneCount
                                                  : subgroupSize;
  case NumSubgroups:
  case NumEnqueuedSubgroups:
    return llvm::divideCeil(dispatch.groupInvocations, subgroupSize);
  case SubgroupId:
    return subgroup.firstInvocation / subgroupSize;
  case SubgroupLocalInvocationId:
    return lane;
  case SubgroupEqMask:
    return ballotWord(lane, lane + 1, axis);
  case SubgroupGeMask:
    return ballotWord(lane, subgroupSize, axis);
  case SubgroupGtMask:
    return ballotWord(lane + 1, subgroupSize, axis);
  case SubgroupLeMask:
    return ballotWord(0, lane + 1, axis);
  case SubgroupLtMask:
    return ballotWord(0, lane, axis);
  default:
    assert(builtIn == GlobalOffset && "componentsOf lists another built-in");
    return 0;
  }
}

} // namespace

unsigned componentsOf(spv::BuiltIn builtIn) {
  switch (builtIn) {
  case LocalInvocationIndex:
  case GlobalLinearId:
  case WorkDim:
  case SubgroupMaxSize:
  case SubgroupSize:
  case NumSubgroups:
  case NumEnqueuedSubgroups:
  case SubgroupId:
  case SubgroupLocalInvocationId:
    return 1;
  case LocalInvocationId:
  case WorkgroupId:
  case NumWorkgroups:
  case WorkgroupSize:
  case EnqueuedWorkgroupSize:
  case GlobalInvocationId:
  case GlobalSize:
  case GlobalOffset:
    return 3;
  case SubgroupEqMask:
  case SubgroupGeMask:
  case SubgroupGtMask:
  case SubgroupLeMask:
  case SubgroupLtMask:
    return 4;
  default:
    return 0;
  }
}

void writeBuiltIn(const Subgroup &subgroup, spv::BuiltIn builtIn,
                  const Type &type, Object &object) {
  const runtime::Extent &size = subgroup.workgroup.dispatch.groupSize;
  runtime::Extent localId = coordinatesOf(subgroup.firstInvocation, size);
  bool isWide = type.scalar().size == sizeof(uint64_t);
  for (unsigned lane = 0; lane < subgroup.laneCount; ++lane) {
    for (unsigned axis = 0; axis < type.cells; ++axis) {
      uint64_t value = valueOf(subgroup, builtIn, axis, lane, localId);
      uint8_t *bytes = &object.bytes[object.indexOf(lane, axis * type.stride)];
      if (isWide)
        std::memcpy(bytes, &value, sizeof(uint64_t));
      else
        std::memcpy(bytes, &value, sizeof(uint32_t));
    }
    for (unsigned axis = 0; axis < 3 && ++localId[axis] == size[axis]; ++axis)
      localId[axis] = 0;
  }
  llvm::fill(object.undefined, 0);
  object.undefinedCount = 0;
}

} // namespace spvflow::interpreter
