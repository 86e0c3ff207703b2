//===- KnownFaults.cpp - Faults that we have seen in drivers --------------===//
//
// Each fault has a reproducer in docs/driver-faults. A trigger is a necessary
// condition that is cheap to test, so a match makes the fault a suspect and
// proves nothing.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/KnownFaults.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using spv::Op;
using spvflow::binary::Instruction;
using spvflow::binary::Module;

namespace spvflow::runtime {
namespace {

template <Op Opcode>
bool has(const Module &module) {
  return llvm::any_of(module.instructions(), [](const Instruction &inst) {
    return inst.opcode() == Opcode;
  });
}

template <Op Type>
bool hasPhiOf(const Module &module) {
  return llvm::any_of(module.instructions(), [&](const Instruction &inst) {
    const Instruction *type = module.definition(inst.type);
    return inst.opcode() == Op::OpPhi && type && type->opcode() == Type;
  });
}

template <Op Type>
bool hasLoopAndPhiOf(const Module &module) {
  return has<Op::OpLoopMerge>(module) && hasPhiOf<Type>(module);
}

bool hasEqualLabels(const Module &module) {
  return llvm::any_of(module.instructions(), [](const Instruction &inst) {
    return inst.opcode() == Op::OpBranchConditional && inst[2] == inst[3];
  });
}

/// A selection that every path leaves by a return has an unreachable merge.
bool hasUnreachableMerge(const Module &module) {
  return has<Op::OpSelectionMerge>(module) && has<Op::OpUnreachable>(module);
}

/// Whether a loop's header is also the merge block or the continue target of
/// another construct.
bool hasLoopHeaderWithSecondRole(const Module &module) {
  llvm::DenseSet<uint32_t> loopHeaders, targets;
  uint32_t block = 0;
  for (const Instruction &inst : module.instructions()) {
    if (inst.opcode() == Op::OpLabel)
      block = inst.result;
    if (inst.opcode() == Op::OpSelectionMerge ||
        inst.opcode() == Op::OpLoopMerge)
      targets.insert(inst[1]);
    if (inst.opcode() == Op::OpLoopMerge) {
      loopHeaders.insert(block);
      if (inst[2] != block)
        targets.insert(inst[2]);
    }
  }
  return llvm::set_intersects(loopHeaders, targets);
}

struct KnownFault {
  /// The start of the driver's name and version.
  llvm::StringLiteral driver;
  Symptom symptom;
  bool (*isTriggeredBy)(const Module &);
  llvm::StringLiteral description;
  llvm::StringLiteral reproducer;
};

constexpr llvm::StringLiteral kLavapipe = "llvmpipe Mesa 22.3.";
constexpr llvm::StringLiteral kNvidia = "NVIDIA 580.";
constexpr llvm::StringLiteral kIntelCpu = "Intel(R) OpenCL 2026.";

constexpr KnownFault kKnownFaults[] = {
    // The driver turns local variables into phis, so any loop will do.
    {kLavapipe, Symptom::WrongResult, has<Op::OpLoopMerge>,
     "a value that is used after its loop can be wrong",
     "lavapipe-phi-after-loop.mlir"},
    {kLavapipe, Symptom::WrongResult, hasLoopAndPhiOf<Op::OpTypePointer>,
     "a load through a loop's pointer phi can be wrong",
     "lavapipe-pointer-phi.spvasm"},
    {kLavapipe, Symptom::Failure, hasUnreachableMerge,
     "it cannot build a selection whose arms join and return before its merge",
     "lavapipe-arms-join-and-return.spvasm"},
    {kNvidia, Symptom::WrongResult, hasEqualLabels,
     "a phi can get the wrong value if both edges of a branch lead to it",
     "nvidia-equal-labels.spvasm"},
    {kNvidia, Symptom::WrongResult, hasLoopHeaderWithSecondRole,
     "invocations may not reconverge at a merge block that is a loop header",
     "nvidia-merge-is-loop-header.spvasm"},
    {kNvidia, Symptom::Failure, hasLoopHeaderWithSecondRole,
     "it crashes on a continue target that is the header of an inner loop",
     "nvidia-continue-is-loop-header.spvasm"},
    {kNvidia, Symptom::Failure, hasUnreachableMerge,
     "it crashes on a selection whose arms join and return before its merge",
     "nvidia-arms-join-and-return.spvasm"},
    {kNvidia, Symptom::Failure, hasLoopAndPhiOf<Op::OpTypeBool>,
     "it crashes on a loop in which one Boolean phi takes another's value",
     "nvidia-boolean-phis.spvasm"},
    {kIntelCpu, Symptom::Failure, hasPhiOf<Op::OpTypeStruct>,
     "it crashes on a loop with struct phis and two exits",
     "intel-cpu-struct-phis.spvasm"},
};

} // namespace

std::string describeKnownFaults(llvm::StringRef driver, const Module &module,
                                Symptom symptom) {
  std::vector<std::string> faults;
  for (const KnownFault &fault : kKnownFaults)
    if (driver.starts_with(fault.driver) && fault.symptom == symptom &&
        fault.isTriggeredBy(module))
      faults.push_back(llvm::formatv("{0} (docs/driver-faults/{1})",
                                     fault.description, fault.reproducer));
  if (faults.empty())
    return {};
  return llvm::formatv("a known bug of the driver {0} may be the cause: {1}",
                       driver, llvm::join(faults, "; or "));
}

} // namespace spvflow::runtime
