//===- Terminators.cpp - Branches, switches and returns -------------------===//

#include "cfg/rules/Joins.h"
#include "cfg/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace spvflow::binary;
using llvm::utostr;

namespace spvflow::cfg::rules {
namespace {
/// Whether `value` is defined, and has no type or one that is not `wanted`.
bool hasOtherType(const Module &module, Id value, Op wanted) {
  const Instruction *type = module.typeOf(value);
  return module.definition(value) && (!type || type->opcode() != wanted);
}

void checkWeights(const Instruction &inst, Report &report) {
  llvm::ArrayRef<uint32_t> weights = inst.from(4);
  if (weights.empty())
    return;
  if (weights.size() != 2)
    report.error(Rule::BranchWeights, inst,
                 {"a conditional branch takes two weights or none, not {}",
                  {utostr(weights.size())}});
  else if (weights[0] == 0 && weights[1] == 0)
    report.warning(Rule::BranchWeights, inst, "both branch weights are zero");
  else if (weights[0] + weights[1] < weights[0])
    report.warning(Rule::BranchWeights, inst,
                   "the sum of the branch weights does not fit 32 bits");
}

void checkConditional(const Module &module, const Instruction &inst,
                      unsigned demands, Report &report) {
  if (hasOtherType(module, inst[1], Op::OpTypeBool))
    report
        .error(Rule::BranchCondition, inst,
               {"the condition {} is not a scalar Boolean", {inst[1]}})
        .note(*module.definition(inst[1]), {"{} is defined here", {inst[1]}});
  checkWeights(inst, report);
  bool isNew = module.version() >= versionWord(6);
  if (inst.size() >= 4 && inst[2] == inst[3] &&
      (isNew || demands & MaximalReconvergence))
    report.error(Rule::DistinctLabels, inst,
                 {"both edges lead to {}, which {} forbids; use OpBranch, or "
                  "give one edge a block of its own",
                  {inst[2], isNew ? "SPIR-V 1.6" : "MaximallyReconvergesKHR"}});
}

void checkLiterals(const Instruction &inst, const Instruction &type,
                   unsigned width, Report &report) {
  uint32_t bits = type[2];
  llvm::SmallVector<std::pair<uint64_t, unsigned>> literals;
  auto spell = [&](unsigned word) {
    return binary::printNumber(inst.words().slice(word, width), &type);
  };
  for (unsigned word = 3; word < inst.size(); word += width + 1) {
    uint32_t low = inst[word];
    literals.emplace_back(width == 2 ? llvm::Make_64(inst[word + 1], low) : low,
                          word);
    if (bits > 0 && bits < 32 &&
        !(type[3] ? llvm::isIntN(bits, static_cast<int32_t>(low))
                  : llvm::isUIntN(bits, low)))
      report.error(Rule::SwitchLiterals, inst,
                   {"case {} is not a value of {}: its high bits must be {}",
                    {spell(word), type.result,
                     type[3] ? "copies of the sign" : "zero"}});
  }
  llvm::sort(literals);
  for (size_t i = 1; i < literals.size(); ++i)
    if (literals[i].first == literals[i - 1].first)
      report.warning(Rule::SwitchLiterals, inst,
                     {"case {} is repeated", {spell(literals[i].second)}});
}

void checkSwitch(const Module &module, const Instruction &inst,
                 Report &report) {
  const Instruction *selector = module.definition(inst[1]);
  if (!selector || inst.size() < 3)
    return;
  if (hasOtherType(module, inst[1], Op::OpTypeInt)) {
    report
        .error(Rule::SwitchSelector, inst,
               {"the selector {} is not a scalar integer", {inst[1]}})
        .note(*selector, {"{} is defined here", {inst[1]}});
    return;
  }
  unsigned width = module.caseWords(inst[1]);
  size_t words = inst.from(3).size();
  if (words % (width + 1) != 0) {
    report.error(Rule::SwitchLiterals, inst,
                 {"the cases are not pairs of a label and a literal as wide as "
                  "{}",
                  {selector->type}});
    return;
  }
  if (words / (width + 1) > kMaxSwitchCases)
    report.error(Rule::SwitchSize, inst,
                 {"the switch has {} cases, but SPIR-V's limit is {}",
                  {utostr(words / (width + 1)), utostr(kMaxSwitchCases)}});
  checkLiterals(inst, *module.definition(selector->type), width, report);
}

void checkReturn(const Function &function, const Instruction &inst, Mode mode,
                 Report &report) {
  const Module &module = function.module();
  const Instruction *due = module.definition(function.declaration().type);
  const Instruction *value = module.definition(inst[1]);
  if (!due)
    return;
  bool isVoid = due->opcode() == Op::OpTypeVoid;
  if (inst.opcode() == Op::OpReturn && !isVoid)
    report.error(Rule::ReturnType, inst,
                 {"nothing is returned, but the function's return type is {}",
                  {due->result}});
  else if (value && isVoid)
    report.error(Rule::ReturnType, inst,
                 {"{} is returned, but the function's return type is void",
                  {value->result}});
  else if (value && value->type != due->result)
    report.error(
        Rule::ReturnType, inst,
        {"{} is returned, but does not have the function's return type, {}",
         {value->result, due->result}});
  else if (value && isPointerType(due) && !mode.hasFreePointers)
    report.error(
        Rule::ReturnType, inst,
        "returning a pointer under Logical addressing needs the "
        "VariablePointers or VariablePointersStorageBuffer capability");
  else
    return;
  report.note(function.declaration(), "the return type is declared here");
}

void checkStage(const Instruction &inst, bool isOutside, const char *stage,
                Report &report) {
  if (isOutside)
    report.error(Rule::TerminatorStage, inst,
                 {"{} is for {} shaders only, but an entry point of another "
                  "kind reaches it",
                  {opcodeName(inst.opcode()), stage}});
}

void checkJoins(const Function &function, Report &report) {
  JoinFinder finder(function.size());
  for (BlockIndex index = 0; index < function.size(); ++index) {
    const Block &block = function[index];
    if (block.isHeader())
      finder.addHeader(index, block.merge,
                       block.isLoopHeader() ? block.continueTarget : kNoBlock);
    for (BlockIndex target : function.graph().successors(index))
      finder.addEdge(index, target, block.endsIn(Op::OpSwitch));
  }
  for (auto [block, first, last] : finder.illegalJoins())
    report.error(
        Rule::MaximalReconvergence, function[block].label(),
        {"{} and {} meet at {}, but under MaximallyReconvergesKHR paths may "
         "meet only at a loop header, merge, continue target or case",
         {function[first], function[last], function[block]}});
}
} // namespace

bool isPointerType(const Instruction *type) {
  constexpr auto kUntypedPointer = static_cast<Op>(4417);
  return type && (type->opcode() == Op::OpTypePointer ||
                  type->opcode() == kUntypedPointer);
}

void checkTerminators(const Function &function, Mode mode, unsigned demands,
                      Report &report) {
  for (const Block &block : function.blocks()) {
    if (!block.terminator)
      continue;
    const Instruction &inst = *block.terminator;
    switch (inst.opcode()) {
    case Op::OpBranchConditional:
      checkConditional(function.module(), inst, demands, report);
      break;
    case Op::OpSwitch:
      checkSwitch(function.module(), inst, report);
      break;
    case Op::OpReturn:
    case Op::OpReturnValue:
      checkReturn(function, inst, mode, report);
      break;
    case Op::OpKill:
    case Op::OpTerminateInvocation:
      checkStage(inst, demands & OutsideFragment, "fragment", report);
      break;
    case Op::OpIgnoreIntersectionKHR:
    case Op::OpTerminateRayKHR:
      checkStage(inst, demands & OutsideAnyHit, "any-hit", report);
      break;
    default:
      break;
    }
  }
  if (demands & MaximalReconvergence)
    checkJoins(function, report);
}

} // namespace spvflow::cfg::rules
