//===- Program.cpp - An entry point with its calls inlined ----------------===//

#include "validate/equivalence/symbolic/Program.h"

#include "cfg/Function.h"

#include "llvm/ADT/Sequence.h"

using llvm::Error;
using spv::Op;

namespace spvflow::equivalence {

constexpr size_t kMaxInstructions = 500'000, kMaxBlocks = 20'000;

class Inliner {
public:
  Inliner(const Routine &routine, Program &program)
      : routine(routine), module(routine.declarations().module),
        program(program) {}

  Error run();

private:
  /// A frame whose blocks are yet to be added.
  struct Call {
    Id function;
    const Instruction *inst;
    /// The block that ends in the call.
    BlockIndex from;
  };

  bool isInlined(const Instruction &inst) const;
  llvm::ArrayRef<Instruction> bodyOf(Id function) const;
  const llvm::DenseMap<Id, Register> &findRegisters(Id function);
  Error addFrame(const Call &call);
  Error refuse(const Instruction *inst, const char *problem) const {
    return llvm::make_error<LocatedError>(routine.subject.placeOf(inst),
                                          problem);
  }

  const Routine &routine;
  const binary::Module &module;
  Program &program;
  std::vector<Call> calls;
  size_t instructions = 0;
};

/// From the first label up to OpFunctionEnd.
llvm::ArrayRef<Instruction> Inliner::bodyOf(Id function) const {
  const Instruction *start = module.definition(function);
  if (!start || start->opcode() != Op::OpFunction)
    return {};
  return llvm::ArrayRef(start, module.instructions().end())
      .take_until([](auto &inst) { return inst.opcode() == Op::OpFunctionEnd; })
      .drop_until([](auto &inst) { return inst.opcode() == Op::OpLabel; });
}

bool Inliner::isInlined(const Instruction &inst) const {
  return inst.opcode() == Op::OpFunctionCall && !bodyOf(inst[3]).empty();
}

const llvm::DenseMap<Id, Register> &Inliner::findRegisters(Id function) {
  auto [entry, isNew] = program.offsetsByFunction.try_emplace(function);
  llvm::DenseMap<Id, Register> &offsets = entry->second;
  if (!isNew)
    return offsets;
  auto add = [&](Id id) { offsets.try_emplace(id, offsets.size()); };
  for (const Instruction *parameter :
       routine.declarations().parametersOf(function))
    add(parameter->result);
  llvm::ArrayRef<Instruction> body = bodyOf(function);
  const Instruction *blockStart = nullptr;
  llvm::SmallVector<binary::Operand> operands;
  for (const Instruction &inst : body) {
    if (inst.opcode() == Op::OpLabel || isInlined(inst))
      blockStart = &inst;
    (void)module.decode(inst.words(), operands);
    for (const binary::Operand &operand : operands) {
      if (operand.operandClass != binary::OperandClass::Id)
        continue;
      const Instruction *value = module.definition(inst[operand.offset]);
      if (value >= body.begin() && value < body.end() && value->type &&
          (value < blockStart || value >= &inst))
        add(value->result);
    }
    if (inst.opcode() == Op::OpPhi || inst.opcode() == Op::OpVariable ||
        isInlined(inst))
      add(inst.result);
    if (isInlined(inst))
      blockStart = &inst + 1;
  }
  return offsets;
}

Error Inliner::addFrame(const Call &call) {
  std::vector<Block> &blocks = program.blocks;
  uint32_t frame = program.frames.size();
  uint32_t caller = call.inst ? blocks[call.from].frame : 0;
  for (uint32_t outer = caller; call.inst;
       outer = program.frames[outer].caller) {
    if (program.frames[outer].function == call.function)
      return refuse(call.inst, "the proof does not follow recursive calls");
    if (!outer)
      break;
  }
  llvm::ArrayRef<Instruction> body = bodyOf(call.function);
  if (body.empty())
    return refuse(routine.entry.inst, "the entry point has no body");
  instructions += body.size();
  if (instructions > kMaxInstructions || blocks.size() > kMaxBlocks)
    return refuse(call.inst, "the entry point is too large once its calls are "
                             "inlined");
  const auto &offsets = findRegisters(call.function);
  program.frames.push_back(
      {&offsets, program.registerCount, call.function, call.inst, caller});
  program.registerCount += offsets.size();

  BlockIndex first = blocks.size();
  if (call.inst)
    blocks[call.from].successors = {first};
  llvm::DenseMap<Id, BlockIndex> starts;
  const Instruction *start = nullptr;
  Id label = 0;
  for (const Instruction &inst : body) {
    if (inst.opcode() == Op::OpLabel) {
      starts[label = inst.result] = blocks.size();
      start = &inst + 1;
    } else if (isInlined(inst) || binary::isTerminator(inst.opcode())) {
      // A block can open only one construct, and its first may open a loop.
      if (isInlined(inst) && starts[label] == blocks.size()) {
        BlockIndex next = blocks.size() + 1;
        blocks.push_back({frame, label, {start, &inst}, nullptr, {next}});
        start = &inst;
      }
      blocks.push_back({frame, label, {start, &inst}, &inst});
      start = &inst + 1;
    }
  }
  for (BlockIndex index : llvm::seq<BlockIndex>(first, blocks.size())) {
    Block &block = blocks[index];
    if (!block.end)
      continue;
    const Instruction &last = *block.end;
    cfg::forEachTarget(module, last, [&](Id target, unsigned) {
      block.successors.push_back(starts.lookup(target));
    });
    if (last.opcode() == Op::OpFunctionCall) {
      block.isConstruct = true;
      block.merge = index + 1;
      calls.push_back({last[3], &last, index});
    } else if (call.inst && (last.opcode() == Op::OpReturn ||
                             last.opcode() == Op::OpReturnValue)) {
      block.successors = {call.from + 1};
    }
    for (const Instruction &inst : block.code) {
      bool isLoop = inst.opcode() == Op::OpLoopMerge;
      if (!isLoop && inst.opcode() != Op::OpSelectionMerge)
        continue;
      Block &header = isLoop ? blocks[starts.lookup(block.label)] : block;
      header.isConstruct = true;
      header.isLoopConstruct = isLoop;
      header.merge = starts.lookup(inst[1]);
      if (isLoop)
        header.continueTarget = starts.lookup(inst[2]);
    }
  }
  return Error::success();
}

Error Inliner::run() {
  calls.push_back({routine.entry.function, nullptr, 0});
  for (size_t next = 0; next < calls.size(); ++next)
    if (Error error = addFrame(Call(calls[next])))
      return error;
  program.sortBlocks();
  return Error::success();
}

llvm::Expected<Program> Program::inlineCalls(const Routine &routine) {
  Program program;
  if (Error error = Inliner(routine, program).run())
    return error;
  return program;
}

cfg::Graph Program::graph() const {
  cfg::Graph result;
  for (const Block &block : blocks) {
    result.addBlock();
    for (BlockIndex successor : block.successors)
      result.addSuccessor(successor);
  }
  return result;
}

/// Sorts by the reverse post-order numbers of the enclosing loops' headers,
/// outermost first, and then by the block's own.
void Program::sortBlocks() {
  cfg::Graph edges = graph(), reversed = edges.reversed();
  std::vector<BlockIndex> order = edges.postOrder();
  std::reverse(order.begin(), order.end());
  std::vector<BlockIndex> number(blocks.size(), kNoBlock);
  for (auto [position, block] : llvm::enumerate(order))
    number[block] = position;

  std::vector<llvm::SmallVector<BlockIndex, 4>> keys(blocks.size());
  for (BlockIndex header : order) {
    BlockIndex own = number[header];
    keys[header].push_back(own);
    // A loop is what reaches its header without going back before it.
    llvm::SmallVector<BlockIndex> work(reversed.successors(header));
    while (!work.empty()) {
      BlockIndex block = work.pop_back_val();
      if (number[block] == kNoBlock || number[block] <= own ||
          (!keys[block].empty() && keys[block].back() == own))
        continue;
      keys[block].push_back(own);
      llvm::append_range(work, reversed.successors(block));
    }
  }
  llvm::sort(order,
             [&](BlockIndex a, BlockIndex b) { return keys[a] < keys[b]; });
  for (auto [position, block] : llvm::enumerate(order))
    number[block] = position;

  std::vector<Block> sorted;
  for (BlockIndex index : order) {
    Block &block = sorted.emplace_back(std::move(blocks[index]));
    for (BlockIndex &successor : block.successors)
      successor = number[successor];
    for (BlockIndex *target : {&block.merge, &block.continueTarget})
      if (*target != kNoBlock)
        *target = number[*target];
  }
  blocks = std::move(sorted);
  for (auto [index, block] : llvm::enumerate(blocks))
    for (BlockIndex successor : block.successors)
      if (successor <= index)
        blocks[successor].loopEnd = index;
}

BlockIndex Program::findBodyStart(BlockIndex header) const {
  BlockIndex end = blocks[header].loopEnd;
  auto isInside = [&](BlockIndex block) {
    return block >= header && block <= end;
  };
  // The furthest block that an edge seen so far leads to.
  BlockIndex reach = header;
  for (BlockIndex index = header; index <= end; ++index) {
    llvm::ArrayRef<BlockIndex> successors = blocks[index].successors;
    if (blocks[index].isLoopHeader() && index != header)
      break;
    if (llvm::is_contained(successors, header))
      break;
    if (reach == index && successors.size() == 2 &&
        isInside(successors[0]) != isInside(successors[1])) {
      BlockIndex start = successors[isInside(successors[0]) ? 0 : 1];
      // Blocks that only branch on make no body.
      BlockIndex next = start;
      while (next != header && blocks[next].code.empty() &&
             blocks[next].successors.size() == 1 &&
             !blocks[next].isLoopHeader() && isInside(next))
        next = blocks[next].successors[0];
      return next == header ? header : start;
    }
    for (BlockIndex successor : successors)
      if (isInside(successor))
        reach = std::max(reach, successor);
  }
  return header;
}

} // namespace spvflow::equivalence
