//===- EmitBlocks.cpp - A legal flat function to words --------------------===//

#include "serializer/EmitBlocks.h"

using namespace llvm;
using namespace spvflow::cfg;

namespace spvflow::serializer {
namespace {
class Emitter {
public:
  Emitter(const SourceFunction &source, ArrayRef<BlockIndex> order,
          ModuleWriter &writer, WordSink &words);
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
    uint32_t inputCount = 0;
  };

  uint32_t *add(Op opcode, size_t operandCount);
  void emitPhis(BlockIndex block);
  void emitMerge(const FlatMerge &merge);
  void emitBranch(const FlatBranch &branch);

  const SourceFunction &source;
  const FlatFunction &function;
  ModuleWriter &writer;
  WordSink &words;
  SmallVector<Place, 64> places;
  SmallVector<Input, 64> inputs;
};

Emitter::Emitter(const SourceFunction &source, ArrayRef<BlockIndex> order,
                 ModuleWriter &writer, WordSink &words)
    : source(source), function(source.flat), writer(writer), words(words),
      places(function.size()) {
  words.reserve(words.size() + function.code.size() + 12 * order.size());
  inputs.reserve(order.size());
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
      ++places[edge.target].inputCount;
    }
  }
}

/// Adds an instruction, and returns where its operands go.
uint32_t *Emitter::add(Op opcode, size_t operandCount) {
  size_t start = words.size();
  words.resize_for_overwrite(start + 1 + operandCount);
  words[start] = binary::firstWord(opcode, 1 + operandCount);
  return &words[start] + 1;
}

void Emitter::emitPhis(BlockIndex block) {
  size_t index = 0, count = 2 + 2 * places[block].inputCount;
  if (count >= binary::kMaxInstructionWords)
    writer.checkLimit(1 + count, binary::kMaxInstructionWords,
                      "words in one OpPhi");
  for (const Parameter &parameter : function[block].parameters) {
    if (writer.tracksLocations)
      writer.mark(
          words,
          source.locations.lookup_or(parameter.id, writer.current->getLoc()),
          /*mayBeLine=*/false);
    uint32_t *next = add(Op::OpPhi, count);
    *next++ = parameter.type;
    *next++ = parameter.id;
    for (uint32_t at = places[block].firstInput; at != kEnd;
         at = inputs[at].next) {
      *next++ = inputs[at].arguments[index];
      *next++ = inputs[at].parent;
    }
    ++index;
  }
}

void Emitter::emitMerge(const FlatMerge &merge) {
  ArrayRef<uint32_t> control = function.words(merge.control);
  uint32_t *next =
      add(merge.isLoop() ? Op::OpLoopMerge : Op::OpSelectionMerge,
          1 + merge.isLoop() + std::max<size_t>(control.size(), 1));
  *next++ = places[merge.block].label;
  if (merge.isLoop())
    *next++ = places[merge.continueTarget].label;
  *next = 0;
  copy(control, next);
}

void Emitter::emitBranch(const FlatBranch &branch) {
  Id first = places[branch.edges[0].target].label;
  if (branch.kind == BranchKind::Plain) {
    *add(Op::OpBranch, 1) = first;
    return;
  }
  bool isSwitch = branch.kind == BranchKind::Switch;
  uint32_t *next =
      isSwitch ? add(Op::OpSwitch,
                     2 + (branch.edges.size() - 1) * (1 + branch.caseWords))
               : add(Op::OpBranchConditional, branch.hasWeights ? 5 : 3);
  *next++ = branch.condition;
  *next++ = first;
  for (const FlatEdge &edge : drop_begin(branch.edges)) {
    for (unsigned word = 0; isSwitch && word < branch.caseWords; ++word)
      *next++ = edge.literal >> 32 * word;
    *next++ = places[edge.target].label;
  }
  if (branch.hasWeights)
    for (const FlatEdge &edge : branch.edges)
      *next++ = edge.literal;
}

void Emitter::emit(BlockIndex block) {
  const FlatBlock &data = function[block];
  writer.current = source.originOf(block);
  writer.mark(words, writer.current->getLoc(), /*mayBeLine=*/false);
  *add(Op::OpLabel, 1) = places[block].label;
  if (data.isAdded)
    writer.noteAddedLabel(places[block].label);
  if (block != 0 && !data.parameters.empty())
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
                ModuleWriter &writer, WordSink &words) {
  Emitter emitter(function, order, writer, words);
  for (BlockIndex block : order)
    emitter.emit(block);
}

} // namespace spvflow::serializer
