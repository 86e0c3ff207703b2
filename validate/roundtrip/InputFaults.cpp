//===- InputFaults.cpp - Tells inherited faults from added ones -----------===//

#include "validate/roundtrip/InputFaults.h"

#include "binary/ValidationErrors.h"
#include "cfg/rules/Check.h"
#include "validate/roundtrip/RoundTripResult.h"

using namespace llvm;
using spv::Op;
using spvflow::binary::Instruction;
using spvflow::binary::OperandClass;

namespace spvflow::validate {

/// Hashes what a translation keeps of an instruction: its opcode, its literals
/// and the types of its ids, which are followed to a fixed depth.
static hash_code hashInstruction(const binary::Module &module,
                                 const Instruction &inst, unsigned depth = 3) {
  hash_code hash = hash_value(inst.opcode());
  SmallVector<binary::Operand> operands;
  if (depth == 0 || inst.opcode() == Op::OpTypeStruct ||
      inst.opcode() == Op::OpPhi || inst.opcode() == Op::OpEntryPoint ||
      module.decode(inst.words(), operands))
    return hash;
  // An array keeps its length, but not the type of that constant.
  if (inst.opcode() == Op::OpTypeArray && operands.size() == 3) {
    const Instruction *length = module.definition(inst[3]);
    if (length && length->opcode() == Op::OpConstant && length->size() > 3)
      hash = hash_combine(hash, (*length)[3]);
    operands.pop_back();
  }
  for (const binary::Operand &operand : operands) {
    uint32_t word = inst[operand.offset];
    if (operand.operandClass == OperandClass::Id ||
        operand.operandClass == OperandClass::ResultType) {
      // Debug instructions all have the type void, which tells none apart.
      const Instruction *type = module.typeOf(word);
      if (!type || type->opcode() == Op::OpTypeVoid)
        type = module.definition(word);
      if (type && type->opcode() != Op::OpTypeFunction)
        hash = hash_combine(hash, hashInstruction(module, *type, depth - 1));
    } else if (operand.operandClass != OperandClass::Result) {
      hash = hash_combine(hash, word);
    }
  }
  return hash;
}

/// There can be very many of these, so their operands are followed less far.
static size_t hashDebugInfo(const binary::Module &module, size_t index) {
  return hashInstruction(module, module.instructions()[index], /*depth=*/2);
}

/// Local variables of one type differ only in how they are used.
static hash_code hashAccesses(const binary::Module &module,
                              const Instruction &variable) {
  hash_code hash(0);
  size_t position = 0;
  for (const Instruction &inst :
       module.instructions().drop_front(module.indexOf(variable))) {
    if (inst.opcode() == Op::OpFunctionEnd)
      break;
    if (inst.opcode() != Op::OpLoad && inst.opcode() != Op::OpStore)
      continue;
    ++position;
    if (inst[inst.opcode() == Op::OpLoad ? 3 : 1] == variable.result)
      hash = hash_combine(hash, inst.opcode(), position);
  }
  return hash;
}

static std::pair<std::string, size_t> fingerprint(const Inspection &binary,
                                                  const Finding &error) {
  const binary::Module &module = binary.module();
  hash_code hash(0);
  if (error.place.word) {
    const Instruction &inst =
        module.instructions()[module.indexAt(*error.place.word)];
    hash = hashInstruction(module, inst);
    if (error.rule == cfg::ruleName(cfg::Rule::VariablePlacement))
      hash = hash_combine(hash, hashAccesses(module, inst));
  }
  return {StageFinding{error}.cause(), hash};
}

InputFaults::InputFaults(const Inspection &input, ArrayRef<Finding> errors,
                         const binary::ValidationOptions &options)
    : input(input), options(options) {
  for (const Finding &error : errors)
    reported.emplace(fingerprint(input, error), error);
}

void InputFaults::dropInherited(const Inspection &translation,
                                std::vector<Finding> &errors) const {
  std::multimap<Fingerprint, Finding> unmatched = reported;
  erase_if(errors, [&](const Finding &error) {
    return !unmatched.extract(fingerprint(translation, error)).empty();
  });
}

InputFaults::Comparison
InputFaults::compareWithSpirvVal(const Inspection &translation) {
  if (!ofSpirvVal) {
    binary::ValidationErrors list =
        binary::listValidationErrors(input.module(), options);
    isSpirvValComplete = list.isComplete;
    for (size_t index : list.uncheckedDebugInfo)
      uncheckedDebugInfo.insert(hashDebugInfo(input.module(), index));
    ofSpirvVal.emplace();
    for (const binary::Validation &error : list.errors) {
      Finding finding = input.locate(error);
      ofSpirvVal->emplace(fingerprint(input, finding), finding);
    }
  }
  auto isReported = [&](const Finding &error) {
    return any_of(make_second_range(reported), [&](const Finding &earlier) {
      return earlier.place.word == error.place.word;
    });
  };

  Comparison comparison;
  std::multimap<Fingerprint, Finding> unmatched = *ofSpirvVal;
  binary::ValidationErrors list =
      binary::listValidationErrors(translation.module(), options);
  for (auto [index, error] : enumerate(list.errors)) {
    Finding finding = translation.locate(error);
    auto match = unmatched.extract(fingerprint(translation, finding));
    if (match.empty()) {
      if (!isSpirvValComplete)
        finding.notes.push_back({{input.fileName().str()},
                                 "spirv-val did not check all of the input, so "
                                 "the input may have this error too"});
      comparison.added = std::move(finding);
      return comparison;
    }
    // Only the first error of a list is sure to be real.
    if (index == 0 && !isReported(match.mapped())) {
      comparison.revealed = match.mapped();
      reported.insert(std::move(match));
    }
  }
  bool hasNewDebugInfo = any_of(list.uncheckedDebugInfo, [&](size_t index) {
    return !uncheckedDebugInfo.contains(
        hashDebugInfo(translation.module(), index));
  });
  if (!list.isComplete || hasNewDebugInfo)
    comparison.added = {
        {{translation.fileName().str()},
         "spirv-val stops at an error that the input has too, which may hide a "
         "new one; our own rules and the proof run in full"},
        Severity::Warning,
        "spirv-val-cut-short"};
  return comparison;
}

} // namespace spvflow::validate
