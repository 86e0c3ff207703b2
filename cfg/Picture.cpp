//===- Picture.cpp - A function as a drawing shows it ---------------------===//

#include "cfg/Picture.h"

using namespace llvm;
using namespace spvflow::binary;

namespace spvflow::cfg {
namespace {
/// What the phis of one block take from another. There is one list of
/// arguments, unless a phi repeats the parent.
struct Incoming {
  SmallVector<std::vector<Picture::Argument>, 1> lists;
  size_t edgesSeen = 0;
};
using IncomingMap = DenseMap<std::pair<BlockIndex, BlockIndex>, Incoming>;

void addPhi(const Function &function, BlockIndex to, const Instruction &phi,
            const Names &names, IncomingMap &incoming) {
  SmallDenseMap<BlockIndex, size_t> seen;
  for (size_t word = 3; word + 1 < phi.size(); word += 2) {
    BlockIndex from = function.blockWithLabel(phi[word + 1]);
    if (from == kNoBlock)
      continue;
    auto &lists = incoming[{from, to}].lists;
    size_t turn = seen[from]++;
    lists.resize(std::max(lists.size(), turn + 1));
    lists[turn].push_back({names(phi[word]), names(phi.result)});
  }
}
} // namespace

Picture pictureOf(const Function &function, const Names &names,
                  const DenseSet<Id> &addedLabels) {
  Picture picture;
  IncomingMap incoming;
  for (auto [index, block] : enumerate(function.blocks())) {
    picture.nodes.push_back({.label = names(block.id()),
                             .isAdded = addedLabels.contains(block.id())});
    for (const Instruction &inst : block.instructions)
      if (inst.opcode() == spv::Op::OpPhi)
        addPhi(function, index, inst, names, incoming);
  }
  for (BlockIndex from = 0; from < function.size(); ++from) {
    const Instruction *branch = function[from].terminator;
    if (!branch)
      continue;
    forEachTarget(function.module(), *branch, [&](Id label, unsigned word) {
      BlockIndex to = function.blockWithLabel(label);
      if (to == kNoBlock)
        return;
      Picture::Edge edge{from, to, edgeName(function.module(), *branch, word)};
      if (auto found = incoming.find({from, to}); found != incoming.end()) {
        auto &[lists, edgesSeen] = found->second;
        edge.arguments = lists[std::min(edgesSeen++, lists.size() - 1)];
        edge.isAtFault = lists.size() > 1;
      }
      picture.edges.push_back(std::move(edge));
    });
  }
  return picture;
}

} // namespace spvflow::cfg
