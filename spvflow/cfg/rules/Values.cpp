//===- Values.cpp - Definitions and their uses ----------------------------===//

#include "spvflow/cfg/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

using namespace spvflow::binary;

namespace spvflow::cfg::rules {
namespace {
/// The sizes at which an instruction is well formed and all its operands are
/// ids. Most instructions are, and need no decoding.
struct PlainSizes {
  uint16_t least = 1, most = 0;
};

PlainSizes plainSizesOf(const InstructionInfo &info) {
  uint16_t size = 1;
  for (auto [index, spec] : llvm::enumerate(info.operands)) {
    bool isId = spec.operandClass == OperandClass::Id ||
                spec.operandClass == OperandClass::ResultType ||
                spec.operandClass == OperandClass::Result;
    if (spec.quantifier == Quantifier::One && !isId)
      return {};
    if (spec.quantifier == Quantifier::One) {
      ++size;
      continue;
    }
    // An odd phi is for its own rule to report.
    bool takesMoreIds = spec.quantifier == Quantifier::Any &&
                        index + 1 == info.operands.size() &&
                        (isId || info.opcode == uint16_t(Op::OpPhi));
    return {size, takesMoreIds ? uint16_t{kMaxInstructionWords} : size};
  }
  return {size, size};
}

/// By opcode, for those of SPIR-V's core.
llvm::ArrayRef<PlainSizes> plainSizes() {
  static const auto kSizes = [] {
    std::array<PlainSizes, 512> sizes;
    for (auto [opcode, entry] : llvm::enumerate(sizes))
      if (const InstructionInfo *info =
              findInstruction(static_cast<Op>(opcode)))
        entry = plainSizesOf(*info);
    return sizes;
  }();
  return kSizes;
}

/// Checks what holds for any instruction, and hands over the definition of
/// each id that it uses.
class UseWalker {
public:
  UseWalker(const Module &module, Report &report)
      : module(module), report(report) {}

  template <typename Visit>
  void walk(const Instruction &inst, Visit visit) {
    if (inst.result && module.definition(inst.result) != &inst)
      report
          .error(Rule::SingleDefinition, inst,
                 {"{} is defined a second time", {inst.result}})
          .note(*module.definition(inst.result),
                "the first definition is here");
    auto use = [&](Id id) {
      if (const Instruction *definition = module.definition(id))
        visit(*definition);
      else
        reportUndefined(inst, id);
    };
    if (isPlain(inst)) {
      if (inst.type)
        use(inst.type);
      for (Id id : inst.from(1 + bool(inst.type) + bool(inst.result)))
        use(id);
      return;
    }
    if (const char *problem = module.decode(inst.words(), operands))
      reportShape(inst, problem);
    for (const Operand &operand : operands)
      if (operand.operandClass == OperandClass::Id ||
          operand.operandClass == OperandClass::ResultType)
        use(inst.first[operand.offset]);
  }

private:
  bool isPlain(const Instruction &inst) const {
    auto opcode = static_cast<size_t>(inst.opcode());
    // A result type of zero is no type to `inst`, but a fault to report.
    return opcode < sizes.size() && inst.size() >= sizes[opcode].least &&
           inst.size() <= sizes[opcode].most && (inst.size() == 1 || inst[1]);
  }
  void reportShape(const Instruction &inst, const char *problem);
  void reportUndefined(const Instruction &inst, Id id);

  const Module &module;
  Report &report;
  llvm::ArrayRef<PlainSizes> sizes = plainSizes();
  llvm::SmallVector<Operand, 16> operands;
};

void UseWalker::reportShape(const Instruction &inst, const char *problem) {
  // These have rules that say more.
  if (inst.opcode() == Op::OpPhi ||
      (inst.opcode() == Op::OpLoopMerge && inst.size() >= 4) ||
      (inst.opcode() == Op::OpSwitch && inst.size() > 3))
    return;
  report.error(Rule::InstructionShape, inst,
               {"{} is malformed: {}", {opcodeName(inst.opcode()), problem}});
}

void UseWalker::reportUndefined(const Instruction &inst, Id id) {
  report.error(Rule::UndefinedId, inst,
               {"{} uses {}, which nothing defines; was its definition erased "
                "while it still had uses?",
                {opcodeName(inst.opcode()), id}});
  report.noteTraceOf(id, inst);
}

class LocalUses {
public:
  LocalUses(const Function &function, llvm::ArrayRef<Instructions> functions,
            Report &report)
      : function(function), functions(functions), report(report) {}

  void check(const Instruction &use, const Instruction &definition) {
    if (&definition < functions.front().begin())
      return;
    Op opcode = definition.opcode();
    if (opcode == Op::OpFunction || opcode == Op::OpLabel)
      return;
    if (!function.contains(definition))
      checkForeign(use, definition);
    else if (use.opcode() != Op::OpPhi)
      checkLocal(use, definition);
  }

private:
  void checkForeign(const Instruction &use, const Instruction &definition) {
    const Instructions &owner =
        llvm::partition_point(functions, [&](Instructions other) {
          return other.begin() <= &definition;
        })[-1];
    if (&definition < owner.end())
      report
          .error(Rule::ForeignId, use,
                 {"{} belongs to another function, {}; pass it as an argument",
                  {definition.result, owner.front().result}})
          .note(definition, {"{} is defined here", {definition.result}});
  }

  void checkLocal(const Instruction &use, const Instruction &definition) {
    BlockIndex home = function.blockOf(definition);
    BlockIndex here = function.blockOf(use);
    if (home != here && home != kNoBlock && here != kNoBlock) {
      if (definition.opcode() == Op::OpSampledImage)
        report
            .error(Rule::SampledImageBlock, use,
                   {"the sampled image {} is used outside the block that made "
                    "it; repeat its OpSampledImage here",
                    {definition.result}})
            .note(definition, {"{} is made here", {definition.result}});
      const DominatorTree &tree = function.dominators();
      if (tree.dominates(home, here))
        return;
      if (tree.isReachable(here)) {
        report
            .error(Rule::DefinitionDominatesUse, use,
                   {"the definition of {} does not dominate this use in {}; "
                    "carry the value in a phi",
                    {definition.result, function[here]}})
            .notePathAround(function, definition, here);
        return;
      }
    }
    if (&definition >= &use)
      report
          .error(Rule::DefinitionDominatesUse, use,
                 {"{} is used before its definition", {definition.result}})
          .note(definition, {"{} is defined here", {definition.result}});
  }

  const Function &function;
  llvm::ArrayRef<Instructions> functions;
  Report &report;
};
} // namespace

void checkGlobalValues(const Module &module, Instructions instructions,
                       Report &report) {
  UseWalker walker(module, report);
  for (const Instruction &inst : instructions)
    walker.walk(inst, [](const Instruction &) {});
}

void checkValues(const Function &function,
                 llvm::ArrayRef<Instructions> allFunctions, Report &report) {
  UseWalker walker(function.module(), report);
  LocalUses uses(function, allFunctions, report);
  for (const Instruction &inst : function.instructions())
    walker.walk(inst, [&](const Instruction &definition) {
      uses.check(inst, definition);
    });
}

} // namespace spvflow::cfg::rules
