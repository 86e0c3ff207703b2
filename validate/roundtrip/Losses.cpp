//===- Losses.cpp - Lost names and debug information ----------------------===//

#include "validate/roundtrip/Losses.h"

#include "binary/DebugSets.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

#include <set>
#include <unordered_map>

using namespace llvm;
using spv::Op;
using spvflow::binary::Instruction;
using spvflow::binary::Module;

namespace spvflow::validate {
namespace {
/// What an instruction says, and its index.
using Statements = std::vector<std::pair<size_t, size_t>>;

Statements listNames(const Module &module) {
  Statements names;
  DenseSet<ArrayRef<uint32_t>> seen;
  for (const Instruction &inst : module.instructions()) {
    if (inst.opcode() == Op::OpFunction)
      break;
    const Instruction *bearer = module.definition(inst[1]);
    if (!is_contained({Op::OpName, Op::OpMemberName}, inst.opcode()) ||
        !bearer || !seen.insert(inst.words()).second)
      continue;
    // A null may come back as a plain zero.
    Op kind = is_contained({Op::OpConstantNull, Op::OpConstantComposite,
                            Op::OpConstantFalse},
                           bearer->opcode())
                  ? Op::OpConstant
                  : bearer->opcode();
    names.emplace_back(hash_combine(inst.opcode(), kind, inst.from(2)),
                       module.indexOf(inst));
  }
  return names;
}

hash_code hashOperands(const Module &module, const Instruction &inst,
                       unsigned depth);

/// Values, types and functions all hash alike.
hash_code hashId(const Module &module, binary::Id id, unsigned depth) {
  const Instruction *inst = module.definition(id);
  bool isDebugInfo = inst && !binary::debugSetOf(module, *inst).empty();
  // glslang writes the id 0 for a type that it cannot describe.
  if (!inst ||
      (isDebugInfo && (*inst)[4] == to_underlying(binary::DebugOp::InfoNone)))
    return hash_value(binary::DebugOp::InfoNone);
  if (inst->opcode() == Op::OpString)
    return hash_value(inst->stringAt(2));
  if (isDebugInfo)
    return hashOperands(module, *inst, depth - 1);
  return inst->opcode() == Op::OpConstant ? (*inst)[3] : 0;
}

/// Of a debug instruction. Those that it refers to are followed to `depth`, but
/// only by their first operand, which is their name if they have one.
hash_code hashOperands(const Module &module, const Instruction &inst,
                       unsigned depth) {
  constexpr unsigned kNested = 1;
  StringRef set = binary::debugSetOf(module, inst);
  ArrayRef<uint32_t> operands = inst.from(binary::kFirstExtOperand);
  hash_code hash = hash_combine(set, inst[4]);
  auto layout = binary::DebugLayout::of(module, inst);
  if (!layout || depth == 0)
    return hash;
  for (auto [index, word] :
       enumerate(depth == kNested ? operands.take_front() : operands))
    hash = hash_combine(hash, layout->isId(index) ? hashId(module, word, depth)
                                                  : hash_code(word));
  return hash;
}

/// Whether the OpLine is the line of some instruction that does anything.
bool coversCode(const Module &module, const Instruction &line) {
  for (const Instruction &inst :
       module.instructions().drop_front(module.indexOf(line) + 1)) {
    if (inst.opcode() == Op::OpLine || inst.opcode() == Op::OpNoLine)
      break;
    if (!is_contained({Op::OpLabel, Op::OpNop, Op::OpUndef}, inst.opcode()))
      return true;
  }
  return false;
}

/// spirv-opt ends a function's last scope after its last block.
bool followsAllCode(const Module &module, size_t index) {
  ArrayRef<Instruction> rest = module.instructions().drop_front(index + 1);
  return !rest.empty() && rest.front().opcode() == Op::OpFunctionEnd;
}

Statements listDebugInfo(const Module &module) {
  Statements list;
  // An OpLine that repeats the line in effect says nothing.
  std::set<size_t> lines;
  for (const Instruction &inst : module.instructions()) {
    Op opcode = inst.opcode();
    size_t index = module.indexOf(inst);
    if (opcode == Op::OpLine) {
      size_t line = hash_combine(hashId(module, inst[1], 1), inst.from(2));
      if (coversCode(module, inst) && lines.insert(line).second)
        list.emplace_back(line, index);
    } else if (opcode == Op::OpSource) {
      list.emplace_back(hash_combine(inst[1], inst[2],
                                     hashId(module, inst[3], 1), inst.from(4)),
                        index);
    } else if (binary::describesSource(opcode)) {
      list.emplace_back(hash_value(inst.words()), index);
    } else if (!binary::debugSetOf(module, inst).empty() &&
               !followsAllCode(module, index)) {
      list.emplace_back(hashOperands(module, inst, /*depth=*/2), index);
    }
  }
  return list;
}

std::optional<Finding> findLoss(const Inspection &before, const Module &after,
                                Statements list(const Module &), StringRef noun,
                                StringRef rule) {
  constexpr size_t kMaxNotes = 3;
  const Statements given = list(before.module());
  std::unordered_map<size_t, size_t> left;
  if (!given.empty())
    for (const auto &statement : list(after))
      ++left[statement.first];
  std::vector<size_t> lost;
  for (auto [statement, index] : given) {
    if (size_t &count = left[statement])
      --count;
    else
      lost.push_back(index);
  }
  if (lost.empty())
    return std::nullopt;
  std::string message = "the round trip loses this " + noun.str();
  if (lost.size() > 1)
    message +=
        " and " + utostr(lost.size() - 1) + " more, of " + utostr(given.size());
  Finding finding{
      {before.placeOf(lost[0]), message}, Severity::Warning, rule.str()};
  for (size_t index : ArrayRef(lost).drop_front().take_front(kMaxNotes))
    finding.notes.push_back({before.placeOf(index), "this is lost too"});
  return finding;
}
} // namespace

DebugContents::DebugContents(const Module &module) {
  for (const Instruction &inst : module.instructions()) {
    StringRef set = binary::debugSetOf(module, inst);
    bool isAboutCode = !set.empty() || inst.opcode() == Op::OpLine;
    if (!isAboutCode && !binary::describesSource(inst.opcode()))
      continue;
    describesCode |= isAboutCode;
    std::string kind =
        set.empty() ? binary::opcodeName(inst.opcode()) : "of " + set.str();
    auto *known =
        find_if(counts, [&](const auto &each) { return each.first == kind; });
    if (known == counts.end())
      counts.emplace_back(kind, 1);
    else
      ++known->second;
  }
}

std::string DebugContents::describe() const {
  std::string text;
  for (auto [index, each] : enumerate(counts)) {
    if (index)
      text += index + 1 == counts.size() ? " and " : ", ";
    text += utostr(each.second) + " " + each.first;
  }
  return text;
}

std::optional<Finding> findLostNames(const Inspection &before,
                                     const Module &after) {
  return findLoss(before, after, listNames, "name", "lost-name");
}

std::optional<Finding> findLostDebugInfo(const Inspection &before,
                                         const Module &after) {
  return findLoss(before, after, listDebugInfo, "debug instruction",
                  "lost-debug-info");
}

} // namespace spvflow::validate
