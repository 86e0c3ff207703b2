//===- Decorations.cpp - The decorations of a binary's ids ----------------===//

#include "validate/equivalence/Decorations.h"

using spv::Op;

namespace spvflow::equivalence {

Decorations::Decorations(const binary::Module &module) {
  auto applyGroup = [&](Id group, Id target, uint32_t member) {
    for (Decoration decoration : llvm::to_vector(of(group))) {
      decoration.member = member;
      byTarget[target].push_back(decoration);
    }
  };
  for (const Instruction &inst : module.instructions()) {
    switch (inst.opcode()) {
    case Op::OpDecorate:
    case Op::OpDecorateId:
    case Op::OpDecorateString:
      byTarget[inst[1]].push_back(
          {spv::Decoration{inst[2]}, Decoration::kWhole, inst.from(3)});
      break;
    case Op::OpMemberDecorate:
    case Op::OpMemberDecorateString:
      byTarget[inst[1]].push_back(
          {spv::Decoration{inst[3]}, inst[2], inst.from(4)});
      break;
    case Op::OpGroupDecorate:
      for (Id target : inst.from(2))
        applyGroup(inst[1], target, Decoration::kWhole);
      break;
    case Op::OpGroupMemberDecorate:
      for (unsigned word = 2; word + 1 < inst.size(); word += 2)
        applyGroup(inst[1], inst[word], inst[word + 1]);
      break;
    default:
      break;
    }
  }
}

llvm::ArrayRef<Decoration> Decorations::of(Id id) const {
  auto found = byTarget.find(id);
  if (found == byTarget.end())
    return {};
  return found->second;
}

std::optional<uint32_t> Decorations::find(Id id, spv::Decoration kind,
                                          uint32_t member) const {
  for (const Decoration &decoration : of(id))
    if (decoration.kind == kind && decoration.member == member)
      return decoration.operands.empty() ? 0 : decoration.operands[0];
  return std::nullopt;
}

bool Decorations::hasAnywhere(spv::Decoration kind) const {
  for (const auto &[id, decorations] : byTarget)
    for (const Decoration &decoration : decorations)
      if (decoration.kind == kind)
        return true;
  return false;
}

std::optional<Id> Decorations::findContradiction() const {
  using enum spv::Decoration;
  for (const auto &[id, decorations] : byTarget)
    for (const Decoration &each : decorations)
      if (!each.operands.empty() &&
          llvm::is_contained({DescriptorSet, Binding, Location, Component,
                              Index, BuiltIn, SpecId, Offset, ArrayStride,
                              MatrixStride},
                             each.kind) &&
          find(id, each.kind, each.member) != each.operands[0])
        return id;
  return std::nullopt;
}

} // namespace spvflow::equivalence
