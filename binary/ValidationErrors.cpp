//===- ValidationErrors.cpp - spirv-val, past its first error -------------===//

#include "binary/ValidationErrors.h"

#include "binary/EditedModule.h"

using namespace llvm;
using spv::Op;

namespace spvflow::binary {

using Entry = EditedModule::Entry;

/// That includes the import, since spirv-val does not know the oldest set.
static bool isDebugInfo(const Module &module, const Instruction &inst) {
  if (inst.opcode() == Op::OpExtInstImport)
    return module.extSet(inst.result) == ExtSet::DebugInfo;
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

/// Lists a global variable in the interface of each entry point. Returns
/// whether any lacked it.
static bool listInInterfaces(const Module &module, Id variable,
                             EditedModule &copy) {
  bool wasMissing = false;
  for (Entry &entry : copy.entries) {
    const Instruction &inst = module.instructions()[entry.origin];
    if (inst.opcode() != Op::OpEntryPoint || entry.words.size() >= UINT16_MAX)
      continue;
    size_t interface = 3 + stringWords(inst.stringAt(3).size());
    if (entry.words.size() < interface ||
        is_contained(ArrayRef(entry.words).drop_front(interface), variable))
      continue;
    entry.words.push_back(variable);
    entry.words[0] = firstWord(Op::OpEntryPoint, entry.words.size());
    wasMissing = true;
  }
  return wasMissing;
}

/// The capability that the size of a numeric type needs, if it needs one.
static std::optional<spv::Capability> capabilityOf(const Instruction &type) {
  using enum spv::Capability;
  if (type.opcode() == Op::OpTypeInt && is_contained({8U, 16U, 64U}, type[2]))
    return type[2] == 8 ? Int8 : type[2] == 16 ? Int16 : Int64;
  if (type.opcode() == Op::OpTypeFloat && is_contained({16U, 64U}, type[2]))
    return type[2] == 16 ? Float16 : Float64;
  if (type.opcode() == Op::OpTypeVector && is_contained({8U, 16U}, type[3]))
    return Vector16;
  return std::nullopt;
}

/// Returns false if `copy` declares the capability already.
static bool addCapability(spv::Capability capability, EditedModule &copy) {
  Entry added{0, {firstWord(Op::OpCapability, 2), to_underlying(capability)}};
  if (any_of(copy.entries,
             [&](const Entry &each) { return each.words == added.words; }))
    return false;
  copy.entries.insert(std::next(copy.entries.begin()), std::move(added));
  return true;
}

/// Edits `copy` so that spirv-val gets past `inst`. Returns false if it cannot.
static bool takeOut(const Module &module, const Instruction &inst,
                    EditedModule &copy, ValidationErrors &list) {
  Entry &entry = *find_if(copy.entries, [&](const Entry &each) {
    return each.origin == module.indexOf(inst);
  });
  if (entry.words != inst.words())
    return false;
  if (isDebugInfo(module, inst)) {
    // These refer to each other, and nothing else refers to them.
    for (Entry &each : copy.entries)
      if (isDebugInfo(module, module.instructions()[each.origin])) {
        each.words.clear();
        list.uncheckedDebugInfo.push_back(each.origin);
      }
    return true;
  }
  if (std::optional<spv::Capability> capability = capabilityOf(inst))
    return addCapability(*capability, copy);
  Op opcode = inst.opcode();
  if (opcode == Op::OpVariable)
    return spv::StorageClass{inst[3]} == spv::StorageClass::Function
               ? hoistVariables(module, copy)
               : listInInterfaces(module, inst.result, copy);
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
    if (!index || !takeOut(module, module.instructions()[*index], copy, list))
      break;
  }
  return list;
}

} // namespace spvflow::binary
