//===- Mutator.cpp - Plants one fault in a binary -------------------------===//

#include "test/unit/prover/Mutator.h"

#include "cfg/Function.h"

#include "llvm/ADT/STLExtras.h"

using namespace spvflow::binary;
using spv::Op;

namespace spvflow::test {
namespace {
/// The places in `inst` of the words that the fault may change.
std::vector<unsigned> placesFor(Fault fault, const Module &module,
                                const Instruction &inst) {
  std::vector<unsigned> places;
  Op opcode = inst.opcode();
  llvm::SmallVector<Operand> operands;
  switch (fault) {
  case Fault::JoinEdges:
  case Fault::ExchangeLabels:
    cfg::forEachTarget(module, inst,
                       [&](Id, unsigned word) { places.push_back(word); });
    return places.size() > 1 ? places : std::vector<unsigned>();
  case Fault::ExchangePhiValues:
    for (unsigned word = 3; opcode == Op::OpPhi && word < inst.size();
         word += 2)
      places.push_back(word);
    return places.size() > 1 ? places : std::vector<unsigned>();
  case Fault::AlterConstant:
    return opcode == Op::OpConstant ? std::vector{3U} : places;
  case Fault::DropStoreOrCall:
    return opcode == Op::OpStore || opcode == Op::OpFunctionCall
               ? std::vector{0U}
               : places;
  case Fault::DropDecoration:
    return opcode == Op::OpDecorate || opcode == Op::OpMemberDecorate
               ? std::vector{0U}
               : places;
  case Fault::MoveMerge:
  case Fault::MoveAcrossMerge:
    return places;
  case Fault::AlterLiteral:
  case Fault::AlterOperand:
    break;
  }
  if (opcode == Op::OpName || opcode == Op::OpConstant ||
      module.decode(inst.words(), operands))
    return places;
  for (const Operand &operand : operands)
    if (fault == Fault::AlterOperand
            ? operand.operandClass == OperandClass::Id &&
                  module.typeOf(inst[operand.offset])
            : operand.operandClass == OperandClass::Literal ||
                  operand.operandClass == OperandClass::Number)
      places.push_back(operand.offset);
  return places;
}

/// A value of the same type as `value`; most often one that is near `user`.
Id otherValue(const Module &module, const Instruction &user, Id value,
              std::mt19937 &random) {
  std::vector<Id> earlier;
  // A function has a result type but is no value, which spirv-val overlooks.
  for (const Instruction &inst : module.instructions())
    if (inst.type == module.definition(value)->type && inst.result != value &&
        inst.opcode() != Op::OpFunction &&
        (&inst < &user || user.opcode() == Op::OpPhi))
      earlier.push_back(inst.result);
  size_t reach =
      random() % 2 ? earlier.size() : std::min<size_t>(earlier.size(), 4);
  return reach ? earlier[earlier.size() - 1 - random() % reach] : value;
}

/// An unconditional branch into or out of the merge block of `header`.
struct MergeEdge {
  const cfg::Block *header, *from, *to;
};

std::vector<MergeEdge> findMergeEdges(const cfg::Function &function) {
  std::vector<MergeEdge> edges;
  for (const cfg::Block &header : function.blocks())
    for (cfg::BlockIndex from = 0; from < function.size(); ++from)
      for (cfg::BlockIndex to : function.graph().successors(from))
        if (function[from].endsIn(Op::OpBranch) &&
            (from == header.merge || to == header.merge))
          edges.push_back({&header, &function[from], &function[to]});
  return edges;
}

Words moveMerge(const Module &module, MergeEdge edge) {
  Words words(module.words());
  uint32_t &merge = words[module.offsetOf(*edge.header->mergeInst) + 1];
  merge = merge == edge.to->id() ? edge.from->id() : edge.to->id();
  return words;
}

/// Hoists the ballot of the edge's target. If that has none, sinks the ballot
/// of its source with the code that follows. Either keeps the order of steps.
Words moveBallot(const Module &module, MergeEdge edge) {
  auto ballotOf = [](const cfg::Block &block) {
    return llvm::find_if(block.instructions, [](const Instruction &inst) {
      return inst.opcode() == Op::OpGroupNonUniformBallot;
    });
  };
  Words words(module.words());
  auto at = [&](const Instruction &inst) {
    return words.begin() + module.offsetOf(inst);
  };
  const Instruction &branch = *edge.from->terminator;
  const Instruction *start = &edge.to->label() + 1;
  while (start->opcode() == Op::OpPhi)
    ++start;
  if (start < &branch)
    return {};
  if (start == ballotOf(*edge.to))
    std::rotate(at(branch), at(*start), at(start[1]));
  else if (const Instruction *ballot = ballotOf(*edge.from); ballot < &branch)
    std::rotate(at(*ballot), at(branch), at(*start));
  return words;
}

Words plantAtMerge(Fault fault, const Module &module, std::mt19937 &random) {
  std::vector<cfg::Instructions> functions = cfg::splitFunctions(module);
  const cfg::Function function(module, functions.back());
  std::vector<MergeEdge> edges = findMergeEdges(function);
  if (edges.empty())
    return {};
  MergeEdge edge = edges[random() % edges.size()];
  if (fault == Fault::MoveMerge)
    return moveMerge(module, edge);
  return edge.to == &function[edge.header->merge] ? moveBallot(module, edge)
                                                  : Words();
}
} // namespace

Words plant(Fault fault, const Module &module, std::mt19937 &random) {
  if (isFaultOfConvergence(fault))
    return plantAtMerge(fault, module, random);
  std::vector<const Instruction *> sites;
  for (const Instruction &inst : module.instructions())
    if (!placesFor(fault, module, inst).empty())
      sites.push_back(&inst);
  if (sites.empty())
    return {};
  const Instruction &inst = *sites[random() % sites.size()];
  std::vector<unsigned> places = placesFor(fault, module, inst);

  Words words(module.words());
  uint32_t *start = &words[module.offsetOf(inst)];
  uint32_t &one = start[places[random() % places.size()]];
  uint32_t &another = start[places[random() % places.size()]];
  switch (fault) {
  case Fault::JoinEdges:
    one = another;
    break;
  case Fault::ExchangePhiValues:
  case Fault::ExchangeLabels:
    std::swap(one, another);
    break;
  case Fault::AlterLiteral:
  case Fault::AlterConstant:
    one ^= 1U << random() % 4;
    break;
  case Fault::AlterOperand:
    one = otherValue(module, inst, one, random);
    break;
  case Fault::DropStoreOrCall:
  case Fault::DropDecoration:
    words.erase(start, start + inst.size());
    break;
  case Fault::MoveMerge:
  case Fault::MoveAcrossMerge:
    llvm_unreachable("planted above");
  }
  return words;
}

} // namespace spvflow::test
