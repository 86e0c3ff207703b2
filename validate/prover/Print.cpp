//===- Print.cpp - Nodes as text ------------------------------------------===//

#include "validate/prover/Explain.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using spvflow::binary::OperandClass;

namespace spvflow::validate::prover {
namespace {
constexpr unsigned kMaxDepth = 3;
constexpr size_t kMaxOperands = 12;

std::string printAt(const ProgramModel &program, NodeId id, unsigned depth);

/// The node as words, in which each id is the number of a node.
binary::Words wordsOf(const Node &node) {
  const binary::InstructionInfo *info = binary::findInstruction(node.opcode);
  binary::Words words{0};
  if (info && info->hasType)
    words.push_back(node.type);
  // Labels that the node does not keep, or the result.
  words.append(node.opcode == Op::OpLoopMerge ? 2 : info && info->hasResult, 0);
  for (Operand operand : ArrayRef(node.operands).take_front(1000))
    words.push_back(operand.value);
  words[0] = binary::firstWord(node.opcode, words.size());
  return words;
}

std::string printScalar(const ProgramModel &program, const Node &node) {
  const Node &type = program[node.type];
  if (type.opcode == Op::OpTypeBool)
    return node.opcode == Op::OpConstantTrue ? "true" : "false";
  binary::Words typeWords = wordsOf(type), words{node[0]};
  binary::Instruction view{typeWords.data(), 0, 0};
  if (type[0] > 32)
    words.push_back(node[1]);
  return binary::printNumber(words, &view);
}

std::string mentionAt(const ProgramModel &program, NodeId id, unsigned depth) {
  const Node &node = program[id];
  if (node.isSymbol() && !program.symbolNames.lookup(id).empty())
    return "@" + program.symbolNames.lookup(id).str();
  if (node.opcode == Op::OpUndef)
    return "an undefined value";
  if (is_contained({Op::OpConstant, Op::OpConstantNull, Op::OpConstantTrue},
                   node.opcode) &&
      is_contained({Op::OpTypeInt, Op::OpTypeFloat, Op::OpTypeBool},
                   program[node.type].opcode))
    return printScalar(program, node);
  if (!node.isLocal && !node.isSymbol())
    return depth < kMaxDepth ? "(" + printAt(program, id, depth + 1) + ")"
                             : "...";
  if (std::string name = program.nameOf(id); !name.empty())
    return name;
  std::string kind = node.opcode == Op::OpPhi ? "the block argument"
                     : node.opcode == Op::OpFunctionParameter
                         ? "the parameter"
                         : "the " + binary::opcodeName(node.opcode);
  Place place = program.placeOf(id);
  return place.line
             ? kind + " at " + utostr(place.line) + ":" + utostr(place.column)
             : kind;
}

std::string printAt(const ProgramModel &program, NodeId id, unsigned depth) {
  const Node &node = program[id];
  binary::Words words = wordsOf(node);
  SmallVector<binary::Operand> layout;
  (void)binary::decodeOperands(words, {}, layout);
  size_t first = words.size() - std::min<size_t>(node.operands.size(), 1000);
  bool isDecoration = node.opcode == Op::OpDecorate;

  std::string text = isDecoration ? "" : binary::opcodeName(node.opcode);
  for (const binary::Operand &operand :
       ArrayRef(layout).take_front(kMaxOperands)) {
    // A decoration has its member where the instruction has its target.
    if (operand.offset < first + isDecoration)
      continue;
    text += text.empty() ? "" : " ";
    uint32_t word = words[operand.offset];
    if (node.operands[operand.offset - first].isNode)
      text += mentionAt(program, word, depth);
    else if (operand.operandClass == OperandClass::Number)
      text += printScalar(program, node);
    else
      text += binary::printLiteral({words.data(), 0, 0}, operand);
  }
  if (isDecoration && node[0] != Node::kWhole)
    text += " on member " + utostr(node[0]);
  return layout.size() > kMaxOperands ? text + " ..." : text;
}
} // namespace

std::string print(const ProgramModel &program, NodeId node) {
  return printAt(program, node, 0);
}

std::string mention(const ProgramModel &program, NodeId node) {
  return mentionAt(program, node, 0);
}

} // namespace spvflow::validate::prover
