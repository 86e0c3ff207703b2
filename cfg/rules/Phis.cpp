//===- Phis.cpp - Phis and the edges that feed them -----------------------===//

#include "cfg/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::utostr;

namespace spvflow::cfg::rules {
namespace {
class PhiChecker {
public:
  PhiChecker(const Function &function, Mode mode, Report &report)
      : function(function), module(function.module()), mode(mode),
        report(report), sources(function.size()) {}

  void checkBlock(BlockIndex block);

private:
  /// What is known of a block as a source of edges into the current one.
  struct Source {
    BlockIndex target = kNoBlock;
    uint32_t edges = 0;
    /// The last phi that named it, and the value given there.
    const Instruction *phi = nullptr;
    Id value = 0;
    /// The last phi that was reported for naming it again.
    const Instruction *repeater = nullptr;
  };

  void findPredecessors();
  void checkPhi(const Instruction &phi);
  void checkResultType(const Instruction &phi);
  bool checkParent(const Instruction &phi, Id value, Id label);
  void checkValue(const Instruction &phi, Id value, BlockIndex parent);
  void reportRepeat(const Instruction &phi, Id value, BlockIndex parent);
  void reportMissing(const Instruction &phi, size_t count);

  const Function &function;
  const binary::Module &module;
  Mode mode;
  Report &report;
  llvm::SmallVector<Source, 4> sources;
  BlockIndex here = kNoBlock;
  llvm::SmallVector<BlockIndex> predecessors;
};

void PhiChecker::checkBlock(BlockIndex block) {
  const Instruction *firstOther = nullptr;
  for (const Instruction &inst : function[block].instructions.drop_front()) {
    if (inst.opcode() != Op::OpPhi) {
      if (!firstOther && !isLineInfo(inst) && !isDebugInfo(module, inst))
        firstOther = &inst;
      continue;
    }
    if (block == 0)
      report.error(Rule::PhiPlacement, inst,
                   {"phi {} is in the entry block", {inst.result}});
    else if (firstOther)
      report
          .error(Rule::PhiPlacement, inst,
                 {"phi {} must be among the first instructions of {}",
                  {inst.result, function[block]}})
          .note(*firstOther, "it comes after this");
    if (std::exchange(here, block) != block)
      findPredecessors();
    checkPhi(inst);
  }
}

void PhiChecker::findPredecessors() {
  predecessors.clear();
  for (BlockIndex from : function.predecessors().successors(here)) {
    if (sources[from].target != here) {
      sources[from] = {here};
      predecessors.push_back(from);
    }
    ++sources[from].edges;
  }
}

void PhiChecker::checkPhi(const Instruction &phi) {
  checkResultType(phi);
  llvm::ArrayRef<uint32_t> pairs = phi.from(3);
  if (pairs.size() % 2 != 0) {
    report.error(Rule::PhiPairs, phi,
                 {"the last value of phi {} has no parent", {phi.result}});
    return;
  }
  size_t covered = 0;
  for (size_t i = 0; i < pairs.size(); i += 2) {
    covered += checkParent(phi, pairs[i], pairs[i + 1]);
    checkValue(phi, pairs[i], function.blockWithLabel(pairs[i + 1]));
  }
  if (covered < predecessors.size())
    reportMissing(phi, predecessors.size() - covered);
}

void PhiChecker::checkResultType(const Instruction &phi) {
  const Instruction *type = module.definition(phi.type);
  if (!type)
    return;
  Op kind = type->opcode();
  if (kind == Op::OpTypeVoid)
    report.error(Rule::PhiType, phi, {"phi {} is void", {phi.result}});
  if (isPointerType(type) && !mode.hasFreePointers)
    report.error(Rule::PhiPointer, phi,
                 {"phi {} is a pointer, which under Logical addressing needs "
                  "the VariablePointers or VariablePointersStorageBuffer "
                  "capability",
                  {phi.result}});
  bool isSampled = kind == Op::OpTypeSampledImage;
  if ((isSampled || kind == Op::OpTypeImage || kind == Op::OpTypeSampler) &&
      !mode.hasBindlessTextures)
    report.add(isSampled || mode.isShader ? Severity::Error : Severity::Warning,
               Rule::PhiImage, phi,
               {"phi {} carries an image or sampler; load it where it is used",
                {phi.result}});
}

/// Returns whether the entry is the first for one of the predecessors.
bool PhiChecker::checkParent(const Instruction &phi, Id value, Id label) {
  BlockIndex parent = function.blockWithLabel(label);
  if (parent == kNoBlock) {
    if (module.definition(label))
      report.error(Rule::PhiPairs, phi,
                   {"the parent {} of phi {} is not a block of this function",
                    {label, phi.result}});
    return false;
  }
  Source &source = sources[parent];
  if (source.target != here) {
    const Block &block = function[parent];
    report
        .error(Rule::PhiParents, phi,
               {"phi {} names {}, which does not branch to {}",
                {phi.result, label, function[here]}})
        .note(block.terminator ? *block.terminator : block.label(),
              {"{} ends here", {label}});
    return false;
  }
  if (source.phi == &phi) {
    if (std::exchange(source.repeater, &phi) != &phi)
      reportRepeat(phi, value, parent);
    return false;
  }
  source.phi = &phi;
  source.value = value;
  return true;
}

void PhiChecker::reportRepeat(const Instruction &phi, Id value,
                              BlockIndex parent) {
  const Source &source = sources[parent];
  const Block &block = function[parent];
  if (source.edges == 1) {
    report.error(Rule::PhiParents, phi,
                 {"phi {} names {} more than once", {phi.result, block}});
    return;
  }
  report.error(Rule::PhiParents, phi,
               {"phi {} names {} more than once, because {} parallel edges "
                "lead from there to {}; a phi takes one value per block, not "
                "per edge",
                {phi.result, block, utostr(source.edges), function[here]}});
  if (value == source.value)
    report.note(
        *block.terminator,
        {"the parallel edges start here; both entries give {}, so check that "
         "the producer has not lost a value before you drop one",
         {value}});
  else
    report.note(*block.terminator,
                {"the parallel edges start here; give each a block of its own, "
                 "since dropping an entry would lose {} or {}",
                 {source.value, value}});
}

void PhiChecker::reportMissing(const Instruction &phi, size_t count) {
  // This search passes no more blocks than the phi has entries.
  const Block &block =
      function[*llvm::find_if(predecessors, [&](BlockIndex from) {
        return sources[from].phi != &phi;
      })];
  report
      .error(Rule::PhiParents, phi,
             {"phi {} has no value for the predecessor {}{}",
              {phi.result, block,
               count > 1 ? ", nor for " + utostr(count - 1) + " more" : ""}})
      .note(*block.terminator,
            {"{} branches to {} here", {block, function[here]}});
}

void PhiChecker::checkValue(const Instruction &phi, Id value,
                            BlockIndex parent) {
  const Instruction *definition = module.definition(value);
  if (!definition || parent == kNoBlock)
    return;
  const DominatorTree &tree = function.dominators();
  if (!definition->type) {
    report.error(Rule::PhiPairs, phi, {"{} is not a value", {value}});
    return;
  }
  if (definition->type != phi.type)
    report
        .error(
            Rule::PhiType, phi,
            {tree.dominates(here, parent)
                 ? "phi {} has type {}, but the loop carries {} of type {} "
                   "back from {}"
                 : "phi {} has type {}, but receives {} of type {} from {}",
             {phi.result, phi.type, value, definition->type, function[parent]}})
        .note(*definition, {"{} gets its type here", {value}});

  if (!function.contains(*definition) || !tree.isReachable(here) ||
      !tree.isReachable(parent))
    return;
  BlockIndex home = function.blockOf(*definition);
  if (home != kNoBlock && !tree.dominates(home, parent))
    report
        .error(Rule::PhiDominance, phi,
               {"phi {} takes {} from {}, which its definition does not "
                "dominate",
                {phi.result, value, function[parent]}})
        .notePathAround(function, *definition, parent);
}
} // namespace

void checkPhis(const Function &function, Mode mode, Report &report) {
  PhiChecker checker(function, mode, report);
  for (BlockIndex block = 0; block < function.size(); ++block)
    checker.checkBlock(block);
}

} // namespace spvflow::cfg::rules
