//===- Values.cpp - Definitions and their uses ----------------------------===//

#include "cfg/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

using namespace spvflow::binary;

namespace spvflow::cfg::rules {
namespace {
/// Where an opcode has its ids, in the common case that this does not depend on
/// its other operands. Such an instruction needs no decoding.
struct PlainLayout {
  /// The sizes at which the layout holds, and the instruction is well formed.
  uint16_t least = 1, most = 0;
  /// A mask that must be zero, since its bits may bring operands; or zero.
  uint8_t maskWord = 0;
  /// Whether the words from `least` on are ids.
  bool endsInIds = false;
  /// A bit for each word before `least` that uses an id.
  uint16_t uses = 0;
};

bool bringsOperands(const EnumKind &kind) {
  return llvm::any_of(kind.enumerants, [](const Enumerant &enumerant) {
    return !enumerant.parameters.empty();
  });
}

PlainLayout plainLayoutOf(const InstructionInfo &info) {
  PlainLayout layout;
  for (const OperandSpec &spec : info.operands) {
    OperandClass kind = spec.operandClass;
    bool isUse = kind == OperandClass::Id || kind == OperandClass::ResultType;
    if (spec.quantifier != Quantifier::One) {
      // An odd phi is for its own rule to report.
      layout.endsInIds = isUse || info.opcode == uint16_t(Op::OpPhi);
      if (spec.quantifier == Quantifier::Any &&
          &spec == &info.operands.back() &&
          (layout.endsInIds || kind == OperandClass::Literal))
        layout.most = kMaxInstructionWords;
      break;
    }
    if (kind == OperandClass::Number)
      layout.most = kMaxInstructionWords;
    else if (kind == OperandClass::BitEnum && !layout.maskWord)
      layout.maskWord = layout.least;
    else if (kind == OperandClass::ValueEnum ? bringsOperands(spec.enumKind())
                                             : !isPlainWord(kind))
      return {};
    if (layout.least == std::numeric_limits<uint16_t>::digits)
      return {};
    layout.uses |= isUse << layout.least++;
  }
  layout.most = std::max(layout.most, layout.least);
  return layout;
}

/// By opcode, for those of SPIR-V's core.
using PlainLayouts = std::array<PlainLayout, 512>;

const PlainLayouts &plainLayouts() {
  static const auto kLayouts = [] {
    PlainLayouts layouts;
    for (auto [opcode, entry] : llvm::enumerate(layouts))
      if (const InstructionInfo *info =
              findInstruction(static_cast<Op>(opcode)))
        entry = plainLayoutOf(*info);
    return layouts;
  }();
  return kLayouts;
}

/// Checks what holds for any instruction.
class UseWalker {
public:
  UseWalker(const Module &module, Report &report)
      : module(module), report(report) {}

  /// Returns the ids that `inst` uses, apart from those whose definition (or
  /// null) is `isFine`. They last until the next call.
  template <typename Test>
  llvm::ArrayRef<Id> walk(const Instruction &inst, Test isFine) {
    if (inst.result && module.definition(inst.result) != &inst)
      reportSecondDefinition(inst);
    doubtful.clear();
    auto use = [&](Id id) {
      if (!isFine(module.definition(id)))
        doubtful.push_back(id);
    };
    const PlainLayout *layout = plainLayout(inst);
    if (!layout) {
      for (const Operand &operand : decode(inst))
        if (operand.operandClass == OperandClass::Id ||
            operand.operandClass == OperandClass::ResultType)
          use(inst.first[operand.offset]);
      return doubtful;
    }
    for (unsigned words = layout->uses; words; words &= words - 1)
      use(inst.first[llvm::countr_zero(words)]);
    if (layout->endsInIds)
      for (Id id : inst.words().drop_front(layout->least))
        use(id);
    return doubtful;
  }
  void reportUndefined(const Instruction &inst, Id id);

private:
  const PlainLayout *plainLayout(const Instruction &inst) const {
    auto opcode = static_cast<size_t>(inst.opcode());
    if (opcode >= layouts.size())
      return nullptr;
    const PlainLayout &layout = layouts[opcode];
    bool holds = inst.size() >= layout.least && inst.size() <= layout.most &&
                 (!layout.maskWord || !inst.first[layout.maskWord]);
    return holds ? &layout : nullptr;
  }
  void reportSecondDefinition(const Instruction &inst);
  llvm::ArrayRef<Operand> decode(const Instruction &inst);

  const Module &module;
  Report &report;
  const PlainLayouts &layouts = plainLayouts();
  llvm::SmallVector<Operand, 16> operands;
  llvm::SmallVector<Id, 16> doubtful;
};

void UseWalker::reportSecondDefinition(const Instruction &inst) {
  report
      .error(Rule::SingleDefinition, inst,
             {"{} is defined a second time", {inst.result}})
      .note(*module.definition(inst.result), "the first definition is here");
}

llvm::ArrayRef<Operand> UseWalker::decode(const Instruction &inst) {
  const char *problem = module.decode(inst.words(), operands);
  // These have rules that say more.
  if (problem && inst.opcode() != Op::OpPhi &&
      (inst.opcode() != Op::OpLoopMerge || inst.size() < 4) &&
      (inst.opcode() != Op::OpSwitch || inst.size() <= 3))
    report.error(Rule::InstructionShape, inst,
                 {"{} is malformed: {}", {opcodeName(inst.opcode()), problem}});
  return operands;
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
    if (definition.opcode() == Op::OpFunction)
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
    for (Id id : walker.walk(inst, std::identity()))
      walker.reportUndefined(inst, id);
}

void checkValues(const Function &function,
                 llvm::ArrayRef<Instructions> allFunctions, Report &report) {
  UseWalker walker(function.module(), report);
  LocalUses uses(function, allFunctions, report);
  const Instruction *firstLocal = allFunctions.front().begin();
  const Instruction *blockStart = function.instructions().begin();
  for (const Instruction &inst : function.instructions()) {
    if (inst.opcode() == Op::OpLabel)
      blockStart = &inst;
    if (inst.size() > kMaxIndices)
      checkIndexLimit(inst, report);
    // Most uses are of globals, labels, or what the same block has computed.
    auto isFine = [=, use = &inst](const Instruction *definition) {
      return definition && (definition < firstLocal ||
                            (definition >= blockStart && definition < use) ||
                            definition->opcode() == Op::OpLabel);
    };
    for (Id id : walker.walk(inst, isFine)) {
      if (const Instruction *definition = function.module().definition(id))
        uses.check(inst, *definition);
      else
        walker.reportUndefined(inst, id);
    }
  }
}

} // namespace spvflow::cfg::rules
