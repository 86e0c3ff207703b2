//===- Terms.cpp - One numbering for both sides' globals ------------------===//

#include "validate/prover/Terms.h"

#include <numeric>

using namespace llvm;

namespace spvflow::validate::prover {
namespace {
/// The first word of a key, where that is no opcode.
enum Tag : uint32_t { kSymbolTag = 1 << 16, kCyclicTag, kDecorationsTag };
/// The terms of local nodes count down from here.
constexpr Term kLastTerm = ~0U;

template <typename Visit>
void forEachPart(const Node &node, Visit visit) {
  visit(node.type);
  for (Operand operand : node.operands)
    if (operand.isNode)
      visit(operand.value);
  for (NodeId decoration : node.decorations)
    visit(decoration);
}
} // namespace

uint32_t Numbering::number(ArrayRef<uint32_t> key) {
  if (auto found = numbers.find(key); found != numbers.end())
    return found->second;
  return numbers.try_emplace(key.copy(keys), numbers.size() + 1).first->second;
}

Terms::Terms(Both<const ProgramModel *> programs, const Pairing &pairing)
    : programs(programs) {
  Term unpaired = numbering.number({kSymbolTag});
  for (Side side : kSides) {
    terms[side].resize(program(side).nodes.size());
    for (NodeId node = 1; node < terms[side].size(); ++node) {
      if (program(side)[node].isLocal)
        terms[side][node] = kLastTerm - (2 * node + side);
      else if (program(side)[node].isSymbol())
        terms[side][node] = unpaired;
    }
    for (uint32_t index = 0; index < pairing.size(); ++index)
      if (NodeId node = pairing[index][side])
        terms[side][node] = numbering.number({kSymbolTag, index});
  }
  numberCyclic(numberAcyclic());
}

void Terms::spellDecorations(Side side, const Node &node) {
  size_t start = key.size();
  for (NodeId decoration : node.decorations)
    key.push_back(of(side, decoration));
  std::sort(key.begin() + start, key.end());
  key.erase(std::unique(key.begin() + start, key.end()), key.end());
}

/// Appends to `key`.
void Terms::spell(Side side, const Node &node, bool withOperands) {
  ArrayRef<Operand> operands = node.operands;
  if (node.opcode == Op::OpConstantComposite &&
      all_of(operands, [&](Operand part) {
        return part.isNode && of(side, part.value) == of(side, node[0]);
      }))
    operands = operands.take_front();
  key.append({static_cast<uint32_t>(node.opcode), of(side, node.type),
              static_cast<uint32_t>(operands.size())});
  for (Operand operand : operands)
    key.append({operand.isNode, !operand.isNode ? operand.value
                                : withOperands  ? of(side, operand.value)
                                                : 0});
  spellDecorations(side, node);
}

Term Terms::contents(Side side, const Node &node) {
  key.clear();
  spell(side, node, /*withOperands=*/true);
  return numbering.number(key);
}

Term Terms::head(Side side, const Node &node) {
  key.clear();
  spell(side, node, /*withOperands=*/false);
  return numbering.number(key);
}

Term Terms::decorations(Side side, const Node &node) {
  if (node.decorations.empty())
    return 0;
  key = {kDecorationsTag};
  spellDecorations(side, node);
  return numbering.number(key);
}

/// Numbers each node after its parts, and returns those that lead to a cycle.
std::vector<Terms::Ref> Terms::numberAcyclic() {
  std::vector<Ref> cyclic;
  for (Side side : kSides) {
    std::vector<Term> &own = terms[side];
    cfg::Graph parts;
    for (NodeId node = 0; node < own.size(); ++node) {
      parts.addBlock();
      if (node && !own[node])
        forEachPart(program(side)[node],
                    [&](NodeId part) { parts.addSuccessor(part); });
    }
    parts.addBlock();
    for (NodeId node = 1; node < own.size(); ++node)
      if (!own[node])
        parts.addSuccessor(node);
    for (NodeId node : parts.postOrder(own.size())) {
      if (node == 0 || node == own.size() || own[node])
        continue;
      if (all_of(parts.successors(node),
                 [&](NodeId part) { return part == 0 || own[part]; }))
        own[node] = contents(side, program(side)[node]);
      else
        cyclic.push_back({side, node});
    }
  }
  return cyclic;
}

/// Recursive types. They start in one class, which is split until the members
/// of each are spelled alike. If that takes too long, all count as different.
void Terms::numberCyclic(ArrayRef<Ref> nodes) {
  constexpr size_t kMaxWork = 10000000;
  std::vector<uint32_t> classes(nodes.size());
  auto publish = [&] {
    for (auto [ref, index] : zip(nodes, classes))
      terms[ref.side][ref.node] = numbering.number({kCyclicTag, index});
  };
  for (size_t count = 0, work = 0; work < kMaxWork;) {
    publish();
    Numbering finer;
    for (auto [ref, index] : zip(nodes, classes)) {
      key = {index};
      spell(ref.side, program(ref.side)[ref.node], /*withOperands=*/true);
      index = finer.number(key);
      work += key.size();
    }
    if (std::exchange(count, finer.size()) == finer.size())
      return;
  }
  std::iota(classes.begin(), classes.end(), 0);
  publish();
}

} // namespace spvflow::validate::prover
