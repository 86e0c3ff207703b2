//===- ProgramModel.cpp - One side of a proof -----------------------------===//

#include "validate/prover/ProgramModel.h"

#include "dialect/OpTable.h"

using namespace llvm;

namespace spvflow::validate::prover {

bool Node::isSymbol() const {
  const binary::InstructionInfo *info = binary::findInstruction(opcode);
  if (isLocal || !info || !info->hasResult || binary::isExtInst(opcode))
    return false;
  StringRef name = info->name;
  if (opcode == Op::OpConstantPipeStorage)
    return true;
  return !name.starts_with("Type") && !name.starts_with("Constant") &&
         !name.starts_with("SpecConstant") &&
         !is_contained({Op::OpUndef, Op::OpString, Op::OpExtInstImport,
                        Op::OpDecorationGroup},
                       opcode);
}

const Body *ProgramModel::bodyOf(NodeId function) const {
  auto found = bodies.find(function);
  return found == bodies.end() ? nullptr : &found->second;
}

std::optional<uint64_t> ProgramModel::scalar(NodeId id) const {
  const Node &node = nodes[id];
  if (!is_contained({Op::OpTypeInt, Op::OpTypeBool}, nodes[node.type].opcode))
    return std::nullopt;
  if (node.opcode == Op::OpConstantNull || node.opcode == Op::OpConstantTrue)
    return node.opcode == Op::OpConstantTrue;
  if (node.opcode == Op::OpConstant && node.operands.size() <= 2)
    return Make_64(node[1], node[0]);
  return std::nullopt;
}

NodeId ProgramModel::add(Node node) {
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

void ProgramModel::refuse(NodeId node, const Twine &why) {
  if (!obstacle)
    obstacle = {node, why.str()};
}

void ProgramModel::decorate(NodeId target, uint32_t member,
                            ArrayRef<Operand> operands) {
  Node decoration{Op::OpDecorate, 0, false, {Operand::word(member)}};
  append_range(decoration.operands, operands);
  NodeId id = add(std::move(decoration));
  nodes[target].decorations.push_back(id);
}

bool ProgramModel::tryDecoration(Op opcode, ArrayRef<Operand> operands) {
  if (operands.size() < 2 || !operands[0].isNode)
    return false;
  if (is_contained({Op::OpDecorate, Op::OpDecorateId, Op::OpDecorateString},
                   opcode))
    decorate(operands[0].value, Node::kWhole, operands.drop_front());
  else if (is_contained({Op::OpMemberDecorate, Op::OpMemberDecorateString},
                        opcode))
    decorate(operands[0].value, operands[1].value, operands.drop_front(2));
  else
    return false;
  return true;
}

void ProgramModel::addFact(NodeId id) {
  Node fact = nodes[id];
  if (tryDecoration(fact.opcode, fact.operands)) {
    nodes[id] = {};
    return;
  }
  if (StringRef(binary::opcodeName(fact.opcode)).contains("Continued"))
    refuse(id, "it does not support continued instructions");
  facts.push_back(id);
  if (fact.opcode != Op::OpEntryPoint)
    return;
  // The order of the interface means nothing.
  Operands interface;
  while (fact.operands.size() > 2 && fact.operands.back().isNode)
    interface.push_back(fact.operands.pop_back_val());
  nodes[id] = fact;
  for (Operand variable : interface) {
    facts.push_back(add(fact));
    nodes.back().operands.push_back(variable);
  }
}

/// Whether every bit of a constant is zero. Its constituents are normal.
static bool isZero(const ProgramModel &program, const Node &node) {
  if (node.opcode == Op::OpConstant)
    return all_of(node.operands, [](Operand word) { return word.value == 0; });
  if (node.opcode == Op::OpConstantComposite)
    return all_of(node.operands, [&](Operand part) {
      return part.isNode && program[part.value].opcode == Op::OpConstantNull &&
             program[part.value].decorations.empty();
    });
  return node.opcode == Op::OpConstantFalse;
}

/// Replaces a specialization constant vector that repeats one Boolean by that
/// Boolean, as the condition of an OpSelect.
static NodeId unsplat(const ProgramModel &program, NodeId condition) {
  const Node &node = program[condition];
  bool isSplat = node.opcode == Op::OpSpecConstantComposite &&
                 node.decorations.empty() && !node.operands.empty() &&
                 all_of(node.operands, [&](Operand part) {
                   return part.isNode && part.value == node[0];
                 });
  return isSplat ? node[0] : condition;
}

/// One set of memory operands applies to both of a copy's pointers.
static void dropRepeatedMemoryOperands(Node &copy) {
  // Volatile, Aligned with its literal, and Nontemporal.
  constexpr uint32_t kPlainBits = 7, kAligned = 2;
  size_t size = copy[2] & kAligned ? 2 : 1;
  if (copy.operands.size() == 2 + 2 * size && !(copy[2] & ~kPlainBits) &&
      copy[2] == copy[2 + size] && copy[1 + size] == copy[1 + 2 * size])
    copy.operands.truncate(2 + size);
}

/// Whether only the value of the operand counts, and not its type, as with a
/// length or a scope. The dialect holds those as plain numbers.
static bool isPlainNumber(Op opcode, size_t operand) {
  if (opcode == Op::OpTypeArray || opcode == Op::OpExecutionModeId ||
      opcode == Op(mlir::spirv::Opcode::OpTypeCooperativeMatrixKHR))
    return true;
  const dialect::OpRow *row = dialect::findRow(opcode);
  return row && operand < row->slots.size() &&
         row->slots[operand].kind == dialect::SlotKind::EnumId;
}

void ProgramModel::normalizeNumbers() {
  NodeId word =
      add({Op::OpTypeInt, 0, false, {Operand::word(32), Operand::word(0)}});
  for (NodeId id = 1; id < word; ++id) {
    for (size_t index = 0; index < nodes[id].operands.size(); ++index) {
      Operand operand = nodes[id].operands[index];
      std::optional<uint64_t> value =
          operand.isNode ? scalar(operand.value) : std::nullopt;
      if (!value || *value > UINT32_MAX ||
          !isPlainNumber(nodes[id].opcode, index))
        continue;
      NodeId number =
          add({Op::OpConstant, word, false, {Operand::word(*value)}});
      nodes[id].operands[index].value = number;
    }
  }
}

void ProgramModel::normalize() {
  using mlir::spirv::Opcode;
  isKernel = any_of(facts, [&](NodeId fact) {
    // The memory model shows it where other capabilities imply Kernel.
    const Node &node = nodes[fact];
    return (node.opcode == Op::OpCapability &&
            node[0] == static_cast<uint32_t>(spv::Capability::Kernel)) ||
           (node.opcode == Op::OpMemoryModel &&
            node[1] == static_cast<uint32_t>(spv::MemoryModel::OpenCL));
  });
  for (Node &node : nodes) {
    if (node.opcode == Op::OpTypeInt && isKernel && node[1] == 1)
      node.operands[1].value = 0;
    if (node.opcode == Op(Opcode::OpConstantCompositeReplicateEXT))
      node.opcode = Op::OpConstantComposite;
    if ((node.opcode == Op::OpConstant || node.opcode == Op::OpSpecConstant) &&
        !node.operands.empty() && !node.operands[0].isNode &&
        nodes[node.type][0] < 32)
      node.operands[0].value &= maskTrailingOnes<uint32_t>(nodes[node.type][0]);
    if (isZero(*this, node)) {
      node.opcode = Op::OpConstantNull;
      node.operands.clear();
    }
    if (node.opcode == Op::OpCopyMemory)
      dropRepeatedMemoryOperands(node);
    if (node.opcode == Op::OpSpecConstantOp &&
        node[0] == uint32_t(Op::OpSelect) && node.operands.size() > 1 &&
        node.operands[1].isNode)
      node.operands[1].value = unsplat(*this, node[1]);
  }
  normalizeNumbers();
}

} // namespace spvflow::validate::prover
