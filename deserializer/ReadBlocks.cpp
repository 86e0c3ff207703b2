//===- ReadBlocks.cpp - A function's words to a graph ---------------------===//

#include "deserializer/ReadBlocks.h"

#include "cfg/ConstructTree.h"

using namespace llvm;
using namespace spvflow::cfg;

namespace spvflow::deserializer {

void BlockReader::readBranch(const Instruction &inst, FlatBranch &branch) {
  auto addEdge = [&](Id label, uint64_t literal) {
    FlatEdge &edge = branch.edges.emplace_back();
    edge.target = blockOfLabel[label];
    edge.literal = literal;
    isEntered[edge.target] = true;
  };
  if (inst.opcode() == Op::OpBranch) {
    branch.kind = BranchKind::Plain;
    return addEdge(inst[1], 0);
  }
  branch.condition = inst[1];
  if (inst.opcode() == Op::OpBranchConditional) {
    branch.kind = BranchKind::Conditional;
    // Weights are a hint, and the dialect takes only those that SPIR-V allows.
    uint64_t total = uint64_t(inst[4]) + inst[5];
    branch.hasWeights = inst.size() == 6 && total != 0 && total <= UINT32_MAX;
    hasParallelEdges |= inst[2] == inst[3];
    addEdge(inst[2], inst[4]);
    return addEdge(inst[3], inst[5]);
  }
  branch.kind = BranchKind::Switch;
  branch.caseWords = source.module.caseWords(inst[1]);
  hasParallelEdges = true;
  addEdge(inst[2], 0);
  for (size_t at = 3; at < inst.size(); at += branch.caseWords + 1)
    addEdge(inst[at + branch.caseWords],
            inst[at] |
                (branch.caseWords == 2 ? uint64_t(inst[at + 1]) << 32 : 0));
}

void BlockReader::readPhis(FlatFunction &flat) {
  // One phi entry serves all edges from its parent. A switch may have too many
  // to search, so it gets them sorted by target.
  DenseMap<BlockIndex, SmallVector<FlatEdge *, 0>> sortedEdges;
  for (auto [block, phi] : phis) {
    flat[block].parameters.push_back({phi->result, phi->type});
    for (size_t at = 3; at < phi->size(); at += 2) {
      BlockIndex parent = blockOfLabel[phi->first[at + 1]];
      MutableArrayRef<FlatEdge> edges = flat[parent].branch.edges;
      if (edges.size() <= 2) {
        for (FlatEdge &edge : edges)
          if (edge.target == block)
            edge.arguments.push_back(phi->first[at]);
        continue;
      }
      auto &sorted = sortedEdges[parent];
      if (sorted.empty()) {
        append_range(sorted, make_pointer_range(edges));
        sort(sorted,
             [](FlatEdge *a, FlatEdge *b) { return a->target < b->target; });
      }
      for (FlatEdge **edge = partition_point(
               sorted, [&](FlatEdge *each) { return each->target < block; });
           edge != sorted.end() && (*edge)->target == block; ++edge)
        (*edge)->arguments.push_back(phi->first[at]);
    }
  }
}

void BlockReader::dropDeadCode(FlatFunction &flat) {
  SmallVector<bool, 64> isLive(flat.size());
  SmallVector<BlockIndex, 32> work{0};
  isLive[0] = true;
  size_t liveCount = 0;
  for (; !work.empty(); ++liveCount)
    for (const FlatEdge &edge : flat[work.pop_back_val()].branch.edges)
      if (!std::exchange(isLive[edge.target], true))
        work.push_back(edge.target);
  if (liveCount == flat.size())
    return;

  for (BlockIndex block = 0; block < flat.size(); ++block)
    if (!isLive[block])
      flat[block] = {.origin = flat[block].origin};
  for (BlockIndex block = 0; block < flat.size(); ++block) {
    const FlatMerge &merge = flat[block].merge;
    if (merge.isDeclared() && !isLive[merge.block]) {
      flat[merge.block].isDead = true;
      flat.setUnreachable(merge.block);
    }
    if (merge.isLoop() && !isLive[merge.continueTarget]) {
      flat[merge.continueTarget].isDead = true;
      flat[merge.continueTarget].body = {};
      flat.setPlainBranch(merge.continueTarget, flat.undefEdge(block, source));
    }
  }
}

void BlockReader::read(ArrayRef<Instruction> function, bool keepMerges,
                       FlatFunction &flat) {
  const uint32_t *base = function.front().first;
  auto offsetOf = [&](const Instruction &inst) {
    return uint32_t(inst.first - base);
  };
  flat.code.assign(base, function.back().first);
  phis.clear();
  hasMerges = hasParallelEdges = false;
  BlockIndex count = 0;
  for (const Instruction &inst : function)
    if (inst.opcode() == Op::OpLabel)
      blockOfLabel[inst.result] = count++;
  flat.blocks.clear();
  flat.blocks.resize(count);
  isEntered.assign(count, false);
  isEntered[0] = true;
  // No block is dead if each has an edge from an earlier one.
  bool allAreLive = true;

  FlatBlock *block = flat.blocks.data();
  for (const Instruction &inst : function) {
    switch (inst.opcode()) {
    case Op::OpFunctionParameter:
      flat[0].parameters.push_back({inst.result, inst.type});
      break;
    case Op::OpLabel:
      block = &flat[blockOfLabel[inst.result]];
      allAreLive &= isEntered[blockOfLabel[inst.result]];
      block->body.begin = offsetOf(inst) + inst.size();
      break;
    case Op::OpPhi:
      phis.emplace_back(block - flat.blocks.data(), &inst);
      block->body.begin = offsetOf(inst) + inst.size();
      break;
    case Op::OpSelectionMerge:
    case Op::OpLoopMerge: {
      block->body.end = offsetOf(inst);
      if (!keepMerges)
        break;
      hasMerges = true;
      bool isLoop = inst.opcode() == Op::OpLoopMerge;
      block->merge = {
          blockOfLabel[inst[1]],
          isLoop ? blockOfLabel[inst[2]] : kNoBlock,
          {offsetOf(inst) + 2 + isLoop, offsetOf(inst) + inst.size()}};
      break;
    }
    case Op::OpBranch:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
      block->origin = offsetOf(inst);
      if (block->body.end == 0)
        block->body.end = offsetOf(inst);
      readBranch(inst, block->branch);
      break;
    default:
      if (binary::isTerminator(inst.opcode())) {
        block->origin = offsetOf(inst);
        block->body.end = offsetOf(inst) + inst.size();
      }
    }
  }
  readPhis(flat);
  if (!allAreLive)
    dropDeadCode(flat);
}

} // namespace spvflow::deserializer
