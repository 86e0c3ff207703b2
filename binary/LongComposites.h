//===- LongComposites.h - SPV_INTEL_long_composites -------------*- C++ -*-===//
//
// A struct type or a composite with too many constituents for one instruction
// lists the rest in the "Continued" instructions that directly follow it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_BINARY_LONGCOMPOSITES_H
#define SPVFLOW_BINARY_LONGCOMPOSITES_H

#include "binary/Module.h"

namespace spvflow::binary {

/// LongCompositesINTEL, which older SPIRV-Headers know by another name.
constexpr auto kLongComposites = static_cast<spv::Capability>(6089);

/// The opcode that continues `opcode`, or OpNop if none does.
constexpr spv::Op continuationOpcode(spv::Op opcode) {
  switch (opcode) {
  case spv::Op::OpTypeStruct:
    return spv::Op::OpTypeStructContinuedINTEL;
  case spv::Op::OpConstantComposite:
    return spv::Op::OpConstantCompositeContinuedINTEL;
  case spv::Op::OpSpecConstantComposite:
    return spv::Op::OpSpecConstantCompositeContinuedINTEL;
  default:
    return spv::Op::OpNop;
  }
}

/// The instructions that continue `inst`, which must belong to `module`.
inline llvm::ArrayRef<Instruction> continuationsOf(const Module &module,
                                                   const Instruction &inst) {
  spv::Op opcode = continuationOpcode(inst.opcode());
  if (opcode == spv::Op::OpNop)
    return {};
  return module.instructions()
      .drop_front(module.indexOf(inst) + 1)
      .take_while(
          [&](const Instruction &next) { return next.opcode() == opcode; });
}

inline size_t countConstituents(const Module &module, const Instruction &inst) {
  size_t count = inst.from(inst.type ? 3 : 2).size();
  for (const Instruction &continuation : continuationsOf(module, inst))
    count += continuation.size() - 1;
  return count;
}

/// All members of a struct type, or all constituents of a composite.
inline llvm::SmallVector<Id> constituentsOf(const Module &module,
                                            const Instruction &inst) {
  llvm::SmallVector<Id> ids(inst.from(inst.type ? 3 : 2));
  for (const Instruction &continuation : continuationsOf(module, inst))
    llvm::append_range(ids, continuation.from(1));
  return ids;
}

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_LONGCOMPOSITES_H
