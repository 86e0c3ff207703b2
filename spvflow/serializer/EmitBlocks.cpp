//===- EmitBlocks.cpp - A legal flat function to words --------------------===//

#include "spvflow/serializer/EmitBlocks.h"

using namespace llvm;
using namespace spvflow::cfg;

namespace spvflow::serializer {
namespace {
class Emitter {
public:
  Emitter(const SourceFunction &source, ArrayRef<BlockIndex> order,
          ModuleWriter &writer, Words &words);
  void emit(BlockIndex block);

private:
  /// One predecessor of a block with phis, in a linked list.
  struct Input {
    const Id *arguments;
    Id parent;
    uint32_t next;
  };
  static constexpr uint32_t kEnd = ~0U;
  struct Place {
    Id label = 0;
    uint32_t firstInput = kEnd;
  };

  void emitPhis(BlockIndex block);
  void emitMerge(const FlatMerge &merge);
  void emitBranch(const FlatBranch &branch);

  const SourceFunction &source;
  const FlatFunction &function;
  ModuleWriter &writer;
  Words &words;
  SmallVector<Place, 8> places;
  SmallVector<Input, 8> inputs;
};

Emitter::Emitter(const SourceFunction &source, ArrayRef<BlockIndex> order,
                 ModuleWriter &writer, Words &words)
    : source(source), function(source.flat), writer(writer), words(words),
      places(function.size()) {
  for (BlockIndex block : order)
    places[block].label = writer.newId();
  for (BlockIndex block : reverse(order)) {
    Id label = places[block].label;
    for (const FlatEdge &edge : function[block].branch.edges) {
      uint32_t &first = places[edge.target].firstInput;
      if (edge.arguments.empty() ||
          (first != kEnd && inputs[first].parent == label))
        continue;
      inputs.push_back({edge.arguments.data(), label, first});
      first = inputs.size() - 1;
    }
  }
}

void Emitter::emitPhis(BlockIndex block) {
  size_t index = 0;
  for (const Parameter &parameter : function[block].parameters) {
    if (writer.tracksLocations)
      writer.mark(
          words,
          source.locations.lookup_or(parameter.id, writer.current->getLoc()),
          /*mayBeLine=*/false);
    size_t start = words.size();
    words.append({0, parameter.type, parameter.id});
    for (uint32_t at = places[block].firstInput; at != kEnd;
         at = inputs[at].next) {
      words.push_back(inputs[at].arguments[index]);
      words.push_back(inputs[at].parent);
    }
    writer.close(words, start, Op::OpPhi);
    ++index;
  }
}

void Emitter::emitMerge(const FlatMerge &merge) {
  size_t start = words.size();
  words.push_back(0);
  words.push_back(places[merge.block].label);
  if (merge.isLoop())
    words.push_back(places[merge.continueTarget].label);
  if (merge.control.begin == merge.control.end)
    words.push_back(0);
  else
    append_range(words, function.words(merge.control));
  writer.close(words, start,
               merge.isLoop() ? Op::OpLoopMerge : Op::OpSelectionMerge);
}

void Emitter::emitBranch(const FlatBranch &branch) {
  size_t start = words.size();
  words.push_back(0);
  if (branch.kind != BranchKind::Plain)
    words.push_back(branch.condition);
  words.push_back(places[branch.edges[0].target].label);
  if (branch.kind == BranchKind::Plain)
    return writer.close(words, start, Op::OpBranch);
  if (branch.kind == BranchKind::Conditional) {
    words.push_back(places[branch.edges[1].target].label);
    if (branch.hasWeights)
      for (const FlatEdge &edge : branch.edges)
        words.push_back(edge.literal);
    return writer.close(words, start, Op::OpBranchConditional);
  }
  for (const FlatEdge &edge : drop_begin(branch.edges)) {
    words.push_back(edge.literal);
    if (branch.caseWords == 2)
      words.push_back(edge.literal >> 32);
    words.push_back(places[edge.target].label);
  }
  writer.close(words, start, Op::OpSwitch);
}

void Emitter::emit(BlockIndex block) {
  const FlatBlock &data = function[block];
  writer.current = source.originOf(block);
  writer.mark(words, writer.current->getLoc(), /*mayBeLine=*/false);
  words.push_back(binary::firstWord(Op::OpLabel, 2));
  words.push_back(places[block].label);
  if (data.isAdded)
    writer.noteAddedLabel(places[block].label);
  if (block != 0)
    emitPhis(block);
  words.append(function.code.begin() + data.body.begin,
               function.code.begin() + data.body.end);
  if (data.branch.kind == BranchKind::Exit)
    return;
  // Not even an OpLine may come between a merge and its branch.
  writer.mark(words, writer.current->getLoc(), /*mayBeLine=*/true);
  if (data.merge.isDeclared())
    emitMerge(data.merge);
  emitBranch(data.branch);
}
} // namespace

void emitBlocks(const SourceFunction &function, ArrayRef<BlockIndex> order,
                ModuleWriter &writer, Words &words) {
  Emitter emitter(function, order, writer, words);
  for (BlockIndex block : order)
    emitter.emit(block);
}

} // namespace spvflow::serializer
