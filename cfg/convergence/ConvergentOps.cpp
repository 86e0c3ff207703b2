//===- ConvergentOps.cpp - Instructions that observe convergence ----------===//

#include "cfg/convergence/ConvergentOps.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using spv::Op;

namespace spvflow::cfg {

/// Extensions add such instructions all the time, so they are known by name.
static bool isConvergentExtension(Op opcode) {
  const binary::InstructionInfo *info = binary::findInstruction(opcode);
  if (!info || info->name.starts_with("CooperativeMatrixLength"))
    return false;
  static constexpr StringLiteral kPrefixes[] = {
      "ControlBarrier",       "CooperativeMatrix", "Group",
      "ImageSampleFootprint", "JointMatrix",       "Subgroup",
      "UntypedGroup"};
  return any_of(kPrefixes, [&](StringRef prefix) {
    return info->name.starts_with(prefix);
  });
}

bool isConvergent(Op opcode) {
  auto isBetween = [&](Op first, Op last) {
    return opcode >= first && opcode <= last;
  };
  switch (opcode) {
  // What these two call is unknown.
  case Op::OpFunctionPointerCallINTEL:
  case Op::OpAsmCallINTEL:
  case Op::OpControlBarrier:
  case Op::OpMemoryNamedBarrier:
  case Op::OpImageQueryLod:
  case Op::OpImageSampleImplicitLod:
  case Op::OpImageSampleDrefImplicitLod:
  case Op::OpImageSampleProjImplicitLod:
  case Op::OpImageSampleProjDrefImplicitLod:
  case Op::OpImageSparseSampleImplicitLod:
  case Op::OpImageSparseSampleDrefImplicitLod:
  case Op::OpImageSparseSampleProjImplicitLod:
  case Op::OpImageSparseSampleProjDrefImplicitLod:
    return true;
  default:
    constexpr Op kFirstExtension{4096};
    if (opcode >= kFirstExtension)
      return isConvergentExtension(opcode);
    return isBetween(Op::OpDPdx, Op::OpFwidthCoarse) ||
           isBetween(Op::OpGroupAsyncCopy, Op::OpGroupSMax) ||
           isBetween(Op::OpGroupReserveReadPipePackets,
                     Op::OpGroupCommitWritePipe) ||
           isBetween(Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap);
  }
}

bool isConvergentSet(StringRef name) { return name == "SPV_AMD_shader_ballot"; }

static bool isConvergent(const binary::Module &module,
                         const binary::Instruction &inst) {
  if (inst.opcode() != Op::OpExtInst)
    return isConvergent(inst.opcode());
  const binary::Instruction *set = module.definition(inst[3]);
  return set && isConvergentSet(set->stringAt(2));
}

DenseSet<binary::Id> findConvergentFunctions(const binary::Module &module) {
  DenseMap<binary::Id, SmallVector<binary::Id, 2>> callers;
  SmallVector<binary::Id> work;
  binary::Id function = 0;
  bool hasBody = false;
  for (const binary::Instruction &inst : module.instructions()) {
    Op opcode = inst.opcode();
    hasBody = opcode == Op::OpLabel || (hasBody && opcode != Op::OpFunction);
    if (opcode == Op::OpFunction)
      function = inst.result;
    else if (opcode == Op::OpFunctionCall)
      callers[inst[3]].push_back(function);
    else if (isConvergent(module, inst) ||
             (opcode == Op::OpFunctionEnd && !hasBody))
      work.push_back(function);
  }
  DenseSet<binary::Id> found;
  while (!work.empty())
    if (binary::Id callee = work.pop_back_val(); found.insert(callee).second)
      append_range(work, callers.lookup(callee));
  return found;
}

} // namespace spvflow::cfg
