//===- FlatFunction.cpp - Edits of a flat function ------------------------===//

#include "cfg/FlatFunction.h"

using namespace llvm;

namespace spvflow::cfg {

CodeRange FlatFunction::append(ArrayRef<uint32_t> words) {
  auto begin = static_cast<uint32_t>(code.size());
  code.append(words.begin(), words.end());
  return {begin, static_cast<uint32_t>(code.size())};
}

Graph FlatFunction::graph() const {
  Graph result;
  for (const FlatBlock &block : blocks) {
    result.addBlock();
    for (const FlatEdge &edge : block.branch.edges)
      result.addSuccessor(edge.target);
  }
  return result;
}

std::vector<SmallVector<EdgeRef, 2>> FlatFunction::incomingEdges() const {
  std::vector<SmallVector<EdgeRef, 2>> incoming(size());
  for (BlockIndex block = 0; block < size(); ++block)
    for (uint32_t index = 0; index < blocks[block].branch.edges.size(); ++index)
      incoming[blocks[block].branch.edges[index].target].push_back(
          {block, index});
  return incoming;
}

BlockIndex FlatFunction::addBlock(BlockIndex near) {
  uint32_t origin = blocks[near].origin;
  FlatBlock &block = blocks.emplace_back();
  block.origin = origin;
  block.isAdded = true;
  return size() - 1;
}

void FlatFunction::setPlainBranch(BlockIndex block, FlatEdge edge) {
  FlatBranch &branch = blocks[block].branch = {BranchKind::Plain};
  branch.edges.push_back(std::move(edge));
}

void FlatFunction::setConditionalBranch(BlockIndex block, Id condition,
                                        FlatEdge ifTrue, FlatEdge ifFalse) {
  FlatBranch &branch = blocks[block].branch = {BranchKind::Conditional};
  branch.condition = condition;
  branch.edges.push_back(std::move(ifTrue));
  branch.edges.push_back(std::move(ifFalse));
}

void FlatFunction::setUnreachable(BlockIndex block) {
  blocks[block].branch = {};
  blocks[block].body = append(binary::firstWord(spv::Op::OpUnreachable, 1));
}

FlatEdge FlatFunction::undefEdge(BlockIndex target, FlatModule &module) const {
  FlatEdge edge{target};
  for (const Parameter &parameter : blocks[target].parameters)
    edge.arguments.push_back(module.undef(parameter.type));
  return edge;
}

BlockIndex FlatFunction::splitEdge(EdgeRef ref) {
  BlockIndex middle = addBlock(ref.source);
  FlatEdge &edge = (*this)[ref];
  setPlainBranch(middle, std::exchange(edge, {middle, edge.literal}));
  return middle;
}

BlockIndex FlatFunction::splitBeforeBranch(BlockIndex block) {
  BlockIndex tail = addBlock(block);
  blocks[tail].branch = std::move(blocks[block].branch);
  if (blocks[block].merge.isSelection())
    blocks[tail].merge = std::exchange(blocks[block].merge, {});
  setPlainBranch(block, {tail});
  return tail;
}

BlockIndex FlatFunction::addDeadContinue(BlockIndex header,
                                         FlatModule &module) {
  BlockIndex block = addBlock(header);
  blocks[block].isDead = true;
  setPlainBranch(block, undefEdge(header, module));
  return block;
}

BlockIndex FlatFunction::addForwarder(BlockIndex target, FlatModule &module) {
  BlockIndex forwarder = addBlock(target);
  FlatEdge edge{target};
  for (const Parameter &parameter : blocks[target].parameters) {
    edge.arguments.push_back(module.newId());
    blocks[forwarder].parameters.push_back(
        {edge.arguments.back(), parameter.type});
  }
  setPlainBranch(forwarder, std::move(edge));
  return forwarder;
}

} // namespace spvflow::cfg
