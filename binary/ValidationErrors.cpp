//===- ValidationErrors.cpp - spirv-val, past its first error -------------===//

#include "binary/ValidationErrors.h"

#include "binary/EditedModule.h"

using namespace llvm;
using spv::Op;

namespace spvflow::binary {

using Entry = EditedModule::Entry;

static bool isDebugInfo(const Module &module, const Instruction &inst) {
  return isExtInst(inst.opcode()) &&
         module.extSet(inst[3]) == ExtSet::DebugInfo;
}

/// Moves each local variable to the start of its function's entry block.
/// Returns whether any was elsewhere.
static bool hoistVariables(const Module &module, EditedModule &copy) {
  auto is = [&](Op opcode) {
    return [&module, opcode](const Entry &entry) {
      return module.instructions()[entry.origin].opcode() == opcode;
    };
  };
  bool hasMoved = false;
  auto end = copy.entries.end();
  for (auto first = std::find_if(copy.entries.begin(), end, is(Op::OpLabel));
       first != end;) {
    auto last = std::find_if(++first, end, is(Op::OpFunctionEnd));
    hasMoved |= !std::is_partitioned(first, last, is(Op::OpVariable));
    std::stable_partition(first, last, is(Op::OpVariable));
    first = std::find_if(last, end, is(Op::OpLabel));
  }
  return hasMoved;
}

/// Edits `copy` so that spirv-val gets past `inst`. Returns false if it cannot.
static bool takeOut(const Module &module, const Instruction &inst,
                    EditedModule &copy) {
  Entry &entry = *find_if(copy.entries, [&](const Entry &each) {
    return each.origin == module.indexOf(inst);
  });
  if (entry.words != inst.words())
    return false;
  if (isDebugInfo(module, inst)) {
    // These refer to each other, and nothing else refers to them.
    for (Entry &each : copy.entries)
      if (isDebugInfo(module, module.instructions()[each.origin]))
        each.words.clear();
    return true;
  }
  Op opcode = inst.opcode();
  if (opcode == Op::OpVariable)
    return hoistVariables(module, copy);
  if (isTerminator(opcode) ||
      is_contained({Op::OpFunction, Op::OpFunctionParameter, Op::OpFunctionEnd,
                    Op::OpPhi, Op::OpSelectionMerge, Op::OpLoopMerge,
                    Op::OpCapability, Op::OpMemoryModel, Op::OpEntryPoint},
                   opcode))
    return false;
  const Instruction *type = module.definition(inst.type);
  if (!inst.result || (type && type->opcode() == Op::OpTypeVoid))
    entry.words.clear();
  else if (type)
    entry.words = {firstWord(Op::OpUndef, 3), inst.type, inst.result};
  return entry.words != inst.words();
}

ValidationErrors listValidationErrors(const Module &module,
                                      const ValidationOptions &options) {
  constexpr size_t kMaxErrors = 32;
  ValidationErrors list;
  EditedModule copy(module);
  while (list.errors.size() < kMaxErrors) {
    Validation result = runSpirvVal(copy.words(), options);
    list.isComplete = result.verdict == Validation::Valid;
    if (result.verdict != Validation::Invalid)
      break;
    std::optional<size_t> index = copy.originOf(result.instruction);
    result.instruction = index;
    list.errors.push_back(std::move(result));
    if (!index || !takeOut(module, module.instructions()[*index], copy))
      break;
  }
  return list;
}

} // namespace spvflow::binary
