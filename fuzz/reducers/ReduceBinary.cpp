//===- ReduceBinary.cpp - The passes that shrink a binary -----------------===//
//
// These work on words, since the deserializer may be what fails. Each pass
// edits a list of instructions, in which an empty one is erased; `mendPhis`
// and `assemble` then remove what refers to an id or an edge that is gone.
//
//===----------------------------------------------------------------------===//

#include "fuzz/reducers/Reduce.h"

using namespace llvm;
using spv::Op;
using spvflow::binary::Id;
using spvflow::binary::Instruction;

namespace spvflow::fuzz {
namespace {

using Line = SmallVector<uint32_t, 6>;

struct Draft {
  explicit Draft(const binary::Module &module) : module(module) {
    for (const Instruction &inst : module.instructions())
      lines.emplace_back(inst.words());
  }
  Op opcodeAt(size_t index) const {
    return lines[index].empty() ? Op::OpNop : binary::opcodeOf(lines[index][0]);
  }
  void replace(size_t index, Op opcode, ArrayRef<uint32_t> operands) {
    Line line;
    binary::appendInstruction(line, opcode, operands);
    lines[index] = std::move(line);
  }
  /// The labels that the instruction branches to, if it is a branch.
  SmallVector<Id> targetsAt(size_t index) const;
  /// The lines from each `opener` up to the next one, or to the function's end.
  SmallVector<std::pair<size_t, size_t>> runsFrom(Op opener) const;
  void erase(size_t begin, size_t end) {
    for (; begin < end; ++begin)
      lines[begin].clear();
  }

  const binary::Module &module;
  std::vector<Line> lines;
  /// New constants, which go before the first function.
  binary::Words constants;
};

SmallVector<Id> Draft::targetsAt(size_t index) const {
  const Line &line = lines[index];
  Op opcode = opcodeAt(index);
  if (opcode == Op::OpBranch && line.size() > 1)
    return {line[1]};
  if (opcode == Op::OpBranchConditional && line.size() > 3)
    return {line[2], line[3]};
  SmallVector<Id> targets;
  for (size_t at = 2; opcode == Op::OpSwitch && at < line.size();
       at += module.caseWords(line[1]) + 1)
    targets.push_back(line[at]);
  return targets;
}

SmallVector<std::pair<size_t, size_t>> Draft::runsFrom(Op opener) const {
  SmallVector<std::pair<size_t, size_t>> runs;
  std::optional<size_t> start;
  for (size_t index = 0; index < lines.size(); ++index) {
    Op opcode = opcodeAt(index);
    if (start && (opcode == opener || opcode == Op::OpFunctionEnd))
      runs.emplace_back(*std::exchange(start, std::nullopt), index);
    if (opcode == opener)
      start = index;
  }
  return runs;
}

void eraseFunctions(Draft &draft, Window &window) {
  for (auto [begin, end] : draft.runsFrom(Op::OpFunction))
    if (window.takesNext())
      draft.erase(begin, end + 1);
}

Op typeOpcodeOf(const binary::Module &module, const Instruction &inst) {
  const Instruction *type = module.definition(inst.type);
  return type ? type->opcode() : Op::OpNop;
}

void cutBranches(Draft &draft, Window &window) {
  bool isVoid = false;
  for (size_t index = 1; index < draft.lines.size(); ++index) {
    if (const Instruction &inst = draft.module.instructions()[index];
        inst.opcode() == Op::OpFunction)
      isVoid = typeOpcodeOf(draft.module, inst) == Op::OpTypeVoid;
    SmallVector<Id> targets = draft.targetsAt(index);
    if (targets.empty())
      continue;
    // Zero stands for leaving the function.
    targets.push_back(0);
    for (Id target : targets) {
      if (!window.takesNext())
        continue;
      if (target)
        draft.replace(index, Op::OpBranch, target);
      else
        draft.replace(index, isVoid ? Op::OpReturn : Op::OpUnreachable, {});
      Op merge = draft.opcodeAt(index - 1);
      if (merge == Op::OpSelectionMerge ||
          (merge == Op::OpLoopMerge && !target))
        draft.lines[index - 1].clear();
      break;
    }
  }
}

void eraseBlocks(Draft &draft, Window &window) {
  for (auto [begin, end] : draft.runsFrom(Op::OpLabel))
    if (window.takesNext())
      draft.erase(begin, end);
}

/// Sends a block's predecessors to its only target.
void skipBlocks(Draft &draft, Window &window) {
  for (auto [begin, end] : draft.runsFrom(Op::OpLabel)) {
    SmallVector<Id> targets = draft.targetsAt(end - 1);
    if (targets.size() != 1 || !window.takesNext())
      continue;
    Id label = draft.lines[begin][1];
    draft.erase(begin, end);
    for (auto [index, line] : enumerate(draft.lines))
      if (is_contained(draft.targetsAt(index), label))
        std::replace(line.begin() + 1, line.end(), label, targets[0]);
  }
}

/// The id that a decoration or an execution mode applies to, or else zero. Such
/// an instruction goes only with that id: without it a client API may refuse
/// the module, or a driver may rightly compute something else.
Id qualifiedBy(const Instruction &inst) {
  return is_contained({Op::OpDecorate, Op::OpDecorateId, Op::OpDecorateString,
                       Op::OpMemberDecorate, Op::OpMemberDecorateString,
                       Op::OpExecutionMode, Op::OpExecutionModeId},
                      inst.opcode())
             ? inst[1]
             : 0;
}

void eraseInstructions(Draft &draft, Window &window) {
  ArrayRef<Instruction> all = draft.module.instructions();
  for (auto [index, inst] : enumerate(all)) {
    Op next = index + 1 < all.size() ? all[index + 1].opcode() : Op::OpNop;
    bool isFrame = is_contained({Op::OpLabel, Op::OpFunctionEnd}, next) ||
                   is_contained({Op::OpLabel, Op::OpFunction, Op::OpFunctionEnd,
                                 Op::OpFunctionParameter, Op::OpMemoryModel},
                                inst.opcode());
    if (!isFrame && !draft.module.definition(qualifiedBy(inst)) &&
        window.takesNext())
      draft.lines[index].clear();
  }
}

/// Replaces a result by zero or, for an integer, by one. Unlike OpUndef, which
/// is left for the types without constants, these keep the module defined.
void replaceValue(Draft &draft, const Instruction &inst, Window &window) {
  size_t index = draft.module.indexOf(inst);
  Op type = typeOpcodeOf(draft.module, inst);
  Line operands = {inst.type, inst.result};
  if (!is_contained({Op::OpTypeBool, Op::OpTypeInt, Op::OpTypeFloat,
                     Op::OpTypeVector, Op::OpTypeMatrix, Op::OpTypeArray,
                     Op::OpTypeStruct},
                    type)) {
    if (window.takesNext())
      draft.replace(index, Op::OpUndef, operands);
    return;
  }
  if (window.takesNext()) {
    binary::appendInstruction(draft.constants, Op::OpConstantNull, operands);
  } else if (type == Op::OpTypeInt && window.takesNext()) {
    operands.push_back(1);
    operands.resize(2 + draft.module.caseWords(inst.result));
    binary::appendInstruction(draft.constants, Op::OpConstant, operands);
  } else {
    return;
  }
  draft.lines[index].clear();
}

void replaceValues(Draft &draft, Window &window) {
  for (auto [begin, end] : draft.runsFrom(Op::OpLabel))
    for (size_t index = begin; index < end; ++index)
      if (const Instruction &inst = draft.module.instructions()[index];
          inst.type && inst.size() > 3)
        replaceValue(draft, inst, window);
}

void mendPhis(Draft &draft) {
  auto blocks = draft.runsFrom(Op::OpLabel);
  DenseSet<std::pair<uint64_t, uint64_t>> edges;
  for (auto [begin, end] : blocks)
    for (size_t index = begin; index < end; ++index)
      for (Id target : draft.targetsAt(index))
        edges.insert({draft.lines[begin][1], target});
  for (auto [begin, end] : blocks) {
    for (size_t index = begin; index < end; ++index) {
      if (draft.opcodeAt(index) != Op::OpPhi)
        continue;
      const Line &phi = draft.lines[index];
      Line kept = {phi[1], phi[2]};
      for (size_t at = 3; at + 1 < phi.size(); at += 2)
        if (edges.contains({phi[at + 1], draft.lines[begin][1]}))
          kept.append({phi[at], phi[at + 1]});
      draft.replace(index, kept.size() > 2 ? Op::OpPhi : Op::OpUndef, kept);
    }
  }
}

binary::Words assemble(Draft &draft) {
  const binary::Module &module = draft.module;
  auto isGone = [&](Id id) {
    const Instruction *definition = module.definition(id);
    return definition && draft.lines[module.indexOf(*definition)].empty();
  };
  binary::Words words(module.words().take_front(binary::kHeaderWords));
  for (auto [inst, line] : zip_equal(module.instructions(), draft.lines)) {
    Op opcode = inst.opcode();
    if (opcode == Op::OpFunction)
      append_range(words, std::exchange(draft.constants, {}));
    bool isName = opcode == Op::OpName || opcode == Op::OpMemberName;
    if (line.empty() || isGone(isName ? inst[1] : qualifiedBy(inst)))
      continue;
    if (opcode != Op::OpEntryPoint) {
      append_range(words, line);
    } else if (!isGone(inst[2])) {
      size_t interface = 3 + binary::stringWords(inst.stringAt(3).size());
      Line operands(inst.words().take_front(interface).drop_front());
      append_range(operands, make_filter_range(inst.from(interface),
                                               std::not_fn(isGone)));
      binary::appendInstruction(words, opcode, operands);
    }
  }
  return words;
}

/// An instruction weighs more in a function, so that any may give way to a
/// constant.
size_t weightOf(const binary::Module &module) {
  ArrayRef<Instruction> code = module.instructions().drop_until(
      [](const Instruction &inst) { return inst.opcode() == Op::OpFunction; });
  return module.words().size() + 2 * code.size();
}

} // namespace

binary::Module reduceBinary(binary::Module module,
                            function_ref<bool(ArrayRef<uint32_t>)> stillFails) {
  struct Pass {
    void (*run)(Draft &, Window &);
    bool removesEdges;
  };
  constexpr Pass kPasses[] = {
      {eraseFunctions, false},    {cutBranches, true},    {eraseBlocks, true},
      {eraseInstructions, false}, {replaceValues, false}, {skipBlocks, true}};
  searchWindows(std::size(kPasses), [&](size_t pass, Window &window) {
    Draft draft(module);
    kPasses[pass].run(draft, window);
    if (kPasses[pass].removesEdges)
      mendPhis(draft);
    auto candidate = expectedToOptional(binary::Module::parse(assemble(draft)));
    if (!candidate || weightOf(*candidate) >= weightOf(module) ||
        !stillFails(candidate->words()))
      return false;
    module = std::move(*candidate);
    return true;
  });
  return module;
}

} // namespace spvflow::fuzz
