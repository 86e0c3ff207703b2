//===- Limits.cpp - SPIR-V's limits on types and indices ------------------===//

#include "binary/LongComposites.h"
#include "cfg/rules/Rules.h"

#include "llvm/ADT/StringExtras.h"

using namespace spvflow::binary;

namespace spvflow::cfg::rules {

static void checkLimit(const Instruction &inst, size_t count, uint32_t limit,
                       const char *what, Report &report) {
  if (count > limit)
    report.error(
        Rule::SizeLimit, inst,
        {"{} has {} {}, but SPIR-V's limit is {}",
         {inst.result, llvm::utostr(count), what, llvm::utostr(limit)}});
}

void checkIndexLimit(const Instruction &inst, Report &report) {
  checkLimit(inst, countIndices(*inst.first), kMaxIndices,
             "indices or arguments", report);
}

void checkTypeLimits(Instructions preamble, Report &report) {
  llvm::SmallDenseMap<uint64_t, uint32_t, 16> depths;
  bool hasLongComposites = false;
  for (const Instruction &inst : preamble) {
    hasLongComposites |= inst.opcode() == Op::OpCapability &&
                         spv::Capability(inst[1]) == kLongComposites;
    if (inst.opcode() == Op::OpTypeFunction)
      checkLimit(inst, inst.from(3).size(), kMaxParameters, "parameters",
                 report);
    if (inst.opcode() != Op::OpTypeStruct)
      continue;
    if (!hasLongComposites)
      checkLimit(inst, inst.from(2).size(), kMaxStructMembers, "members",
                 report);
    uint32_t depth = 1;
    for (Id member : inst.from(2))
      depth = std::max(depth, depths.lookup(member) + 1);
    depths[inst.result] = depth;
    // The structs around this one would only say it again.
    if (depth == kMaxStructDepth + 1)
      checkLimit(inst, depth, kMaxStructDepth, "levels of nested structs",
                 report);
  }
}

} // namespace spvflow::cfg::rules
