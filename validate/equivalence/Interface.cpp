//===- Interface.cpp - Compares what entry points expect ------------------===//

#include "validate/equivalence/Interface.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using spv::ExecutionMode;
using spv::Op;

namespace spvflow::equivalence {
namespace {

using Routines = Both<const Routine *>;

bool isModeOf(const Routine &routine, const Instruction &inst) {
  return (inst.opcode() == Op::OpExecutionMode ||
          inst.opcode() == Op::OpExecutionModeId) &&
         inst[1] == routine.entry.function;
}

/// An error at `after`, with a note at `before` if that is given.
Finding report(Routines routines, const Instruction *before,
               const Instruction *after, std::string message) {
  Finding finding{
      {routines[kAfter]->subject.placeOf(after), std::move(message)},
      Severity::Error,
      "interface"};
  if (before)
    finding.notes.push_back({routines[kBefore]->subject.placeOf(before),
                             "this is the original module's declaration"});
  return finding;
}

/// Empty if the constant is computed, and so has no one spelling.
std::string describeConstant(const Declarations &declarations, Id id) {
  const Instruction *constant = declarations.module.definition(id);
  if (auto specId = declarations.decorations.find(id, spv::Decoration::SpecId))
    return formatv("SpecId {0}", *specId);
  if (constant && (constant->opcode() == Op::OpConstant ||
                   constant->opcode() == Op::OpSpecConstant))
    return std::to_string((*constant)[3]);
  return formatv("<constant {0:x}>", declarations.signatureOf(id));
}

/// The execution modes by their spelling, with one spelling for the group size.
std::map<std::string, const Instruction *> modesOf(const Routine &routine) {
  const Declarations &declarations = routine.declarations();
  auto spell = [&](std::string text, llvm::ArrayRef<uint32_t> operands,
                   bool areIds) {
    for (uint32_t operand : operands)
      text += " " + (areIds ? describeConstant(declarations, operand)
                            : std::to_string(operand));
    return text;
  };
  std::map<std::string, const Instruction *> modes;
  std::pair<std::string, const Instruction *> size;
  for (const Instruction &inst : declarations.module.instructions()) {
    if (inst.opcode() == Op::OpFunction)
      break;
    // A WorkgroupSize constant takes precedence over the execution mode.
    if (inst.result && inst.opcode() != Op::OpVariable && size.second &&
        declarations.decorations.find(inst.result, spv::Decoration::BuiltIn) ==
            static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))
      size = {spell("LocalSize", inst.from(3), true), &inst};
    if (&inst == routine.entry.inst && routine.entry.isCompute())
      size = {"", &inst};
    if (!isModeOf(routine, inst))
      continue;
    auto mode = ExecutionMode{inst[2]};
    bool areIds = inst.opcode() == Op::OpExecutionModeId;
    if (mode == ExecutionMode::LocalSize || mode == ExecutionMode::LocalSizeId)
      size = {spell("LocalSize", inst.from(3), areIds), &inst};
    else if (mode != ExecutionMode::LocalSizeHint &&
             mode != ExecutionMode::LocalSizeHintId &&
             mode != ExecutionMode::VecTypeHint &&
             mode != ExecutionMode::ContractionOff)
      modes[spell(enumerantName("ExecutionMode", inst[2]), inst.from(3),
                  areIds)] = &inst;
  }
  if (!size.first.empty())
    modes.insert(size);
  return modes;
}

std::optional<Finding> compareModes(Routines routines) {
  auto before = modesOf(*routines[kBefore]), after = modesOf(*routines[kAfter]);
  for (const auto &[spelling, inst] : after)
    if (!before.contains(spelling))
      return report(routines, routines[kBefore]->entry.inst, inst,
                    "the execution mode " + spelling + " is new");
  for (const auto &[spelling, inst] : before)
    if (!after.contains(spelling))
      return report(routines, inst, routines[kAfter]->entry.inst,
                    "the execution mode " + spelling + " is missing");
  return std::nullopt;
}

/// Whether the same bytes can be passed for both types.
bool arePassedAlike(const Type &a, const Type &b) {
  if (a.kind != b.kind || a.width != b.width || a.count != b.count ||
      a.storage != b.storage || a.size != b.size)
    return false;
  for (uint32_t index = 0; index < (a.element ? 1 : a.count); ++index)
    if (!arePassedAlike(a.part(index), b.part(index)))
      return false;
  return true;
}

Both<std::vector<const Instruction *>> parametersOf(Routines routines) {
  Both<std::vector<const Instruction *>> parameters;
  for (Side side : kSides)
    parameters[side] = routines[side]->declarations().parametersOf(
        routines[side]->entry.function);
  return parameters;
}

std::optional<Finding> compareParameters(Routines routines) {
  auto [before, after] = parametersOf(routines);
  if (before.size() != after.size())
    return report(routines, routines[kBefore]->entry.inst,
                  routines[kAfter]->entry.inst,
                  formatv("the entry point takes {0} parameter(s) instead of "
                          "{1}",
                          after.size(), before.size()));
  for (auto [index, old, now] : llvm::enumerate(before, after))
    if (!arePassedAlike(routines[kBefore]->declarations().types[old->type],
                        routines[kAfter]->declarations().types[now->type]))
      return report(routines, old, now,
                    formatv("parameter {0} has another type", index));
  return std::nullopt;
}

std::optional<Finding> compareVariable(Routines routines, const Variable &now) {
  const Declarations &before = routines[kBefore]->declarations();
  const Declarations &after = routines[kAfter]->declarations();
  // Every built-in input is available, whether or not it was declared.
  bool isBuiltInInput = now.storage == spv::StorageClass::Input &&
                        after.isQualified(now, spv::Decoration::BuiltIn);
  if (isBuiltInInput)
    return std::nullopt;
  const Variable *found = nullptr;
  for (const Variable &old : before.variables) {
    if (old.key != now.key)
      continue;
    found = &old;
    // Memory is compared byte by byte, so its layout may change.
    if (now.isBuffer || now.storage == spv::StorageClass::PushConstant
            ? old.isBuffer == now.isBuffer &&
                  before.isStorageBuffer(old) == after.isStorageBuffer(now)
            : before.signatureOf(old.type->id) ==
                      after.signatureOf(now.type->id) &&
                  before.signatureOfDecorations(old.id()) ==
                      after.signatureOfDecorations(now.id()))
      return std::nullopt;
  }
  // A variable that has only a name or a position may just have been renamed.
  if (!found && !after.decorations.has(now.id(), spv::Decoration::Binding) &&
      now.storage != spv::StorageClass::PushConstant &&
      !after.isQualified(now, spv::Decoration::Location) &&
      !after.isQualified(now, spv::Decoration::BuiltIn))
    return std::nullopt;
  return report(routines, found ? found->inst : nullptr, now.inst,
                now.key + (found ? " has another type or other decorations"
                                 : " is not declared in the original module"));
}

std::map<uint32_t, const Instruction *>
specConstantsOf(const Routine &routine) {
  const Declarations &declarations = routine.declarations();
  std::map<uint32_t, const Instruction *> constants;
  std::set<Id> ids = routine.entry.uses;
  for (const auto &[spelling, inst] : modesOf(routine))
    if (inst->opcode() != Op::OpExecutionMode)
      for (Id id : inst->from(3))
        ids.insert(id);
  for (Id id : ids)
    if (auto specId =
            declarations.decorations.find(id, spv::Decoration::SpecId))
      constants[*specId] = declarations.module.definition(id);
  return constants;
}

std::optional<Finding> compareSpecConstants(Routines routines) {
  auto before = specConstantsOf(*routines[kBefore]);
  for (auto [specId, now] : specConstantsOf(*routines[kAfter]))
    if (const Instruction *old = before[specId];
        old && now &&
        (old->opcode() != now->opcode() || old->from(3) != now->from(3)))
      return report(
          routines, old, now,
          formatv("specialization constant {0} has another default", specId));
  return std::nullopt;
}

const Instruction *memoryModelOf(const Routine &routine) {
  for (const Instruction &inst : routine.declarations().module.instructions())
    if (inst.opcode() == Op::OpMemoryModel)
      return &inst;
  return routine.entry.inst;
}

bool overlap(llvm::ArrayRef<ByteRange> first,
             llvm::ArrayRef<ByteRange> second) {
  for (ByteRange a : first)
    for (ByteRange b : second)
      if (a.begin < b.end && b.begin < a.end)
        return true;
  return false;
}

std::optional<Finding> findChangedQualifier(Routines routines) {
  using enum spv::Decoration;
  const Declarations &before = routines[kBefore]->declarations();
  const Declarations &after = routines[kAfter]->declarations();
  for (const Variable &now : after.variables) {
    if (now.key.empty() || !routines[kAfter]->entry.uses.contains(now.id()))
      continue;
    for (spv::Decoration kind :
         {Coherent, Volatile, Aliased, Restrict, NonWritable, NonReadable}) {
      // The last three are promises, which may be dropped but not added.
      bool isPromise = kind != Coherent && kind != Volatile && kind != Aliased;
      std::vector<ByteRange> atRisk = after.rangesOf(now, kind, isPromise);
      bool isSafe = false, isNew = true;
      for (const Variable &old : before.variables) {
        isNew &= old.key != now.key;
        isSafe |= old.key == now.key &&
                  !overlap(atRisk, before.rangesOf(old, kind, !isPromise));
      }
      if (!isSafe && !isNew)
        return report(routines, nullptr, now.inst,
                      formatv("{0} has {1} the decoration {2}", now.key,
                              isPromise ? "gained" : "lost",
                              enumerantName("Decoration", uint32_t(kind))));
    }
  }
  return std::nullopt;
}

} // namespace

bool hasMode(const Routine &routine, ExecutionMode mode) {
  return llvm::any_of(routine.declarations().module.instructions(),
                      [&](const Instruction &inst) {
                        return isModeOf(routine, inst) &&
                               ExecutionMode{inst[2]} == mode;
                      });
}

std::optional<Finding> findInterfaceDifference(Routines routines) {
  for (auto compare : {compareModes, compareParameters, compareSpecConstants})
    if (std::optional<Finding> finding = compare(routines))
      return finding;
  for (const Variable &variable : routines[kAfter]->declarations().variables)
    if (!variable.key.empty() &&
        routines[kAfter]->entry.uses.contains(variable.id()))
      if (std::optional<Finding> finding = compareVariable(routines, variable))
        return finding;
  return std::nullopt;
}

std::optional<Finding> findUnmodelledChange(Routines routines) {
  for (const Routine *routine : routines) {
    const Declarations &declarations = routine->declarations();
    if (std::optional<Id> id = declarations.decorations.findContradiction())
      return Finding{
          {routine->subject.placeOf(declarations.module.definition(*id)),
           "the decorations of this declaration contradict each other"}};
  }
  const Instruction *before = memoryModelOf(*routines[kBefore]);
  const Instruction *after = memoryModelOf(*routines[kAfter]);
  if (before->from(1) != after->from(1))
    return report(routines, before, after,
                  "the addressing model or the memory model has changed");
  auto relaxes = [&](Side side) {
    return routines[side]->declarations().decorations.hasAnywhere(
        spv::Decoration::RelaxedPrecision);
  };
  if (relaxes(kAfter) && !relaxes(kBefore))
    return report(routines, nullptr, routines[kAfter]->entry.inst,
                  "the module has gained RelaxedPrecision decorations");
  if (hasMode(*routines[kBefore], ExecutionMode::ContractionOff) &&
      !hasMode(*routines[kAfter], ExecutionMode::ContractionOff))
    return report(routines, nullptr, routines[kAfter]->entry.inst,
                  "the execution mode ContractionOff is missing");
  auto [oldParameters, newParameters] = parametersOf(routines);
  for (auto [old, now] : llvm::zip(oldParameters, newParameters))
    if (routines[kAfter]->declarations().isRestricted(now->result) &&
        !routines[kBefore]->declarations().isRestricted(old->result))
      return report(
          routines, old, now,
          "this parameter has gained a promise that nothing aliases it");
  return findChangedQualifier(routines);
}

} // namespace spvflow::equivalence
