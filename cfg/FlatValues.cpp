//===- FlatValues.cpp - Where a flat function's values come from ----------===//

#include "cfg/FlatValues.h"

using namespace llvm;

namespace spvflow::cfg {

DenseMap<Id, Definition> findDefinitions(const FlatFunction &function) {
  DenseMap<Id, Definition> definitions;
  for (BlockIndex block = 0; block < function.size(); ++block) {
    for (const Parameter &parameter : function[block].parameters)
      definitions[parameter.id] = {block, parameter.type,
                                   Definition::kParameter};
    forEachInstruction(
        function.words(function[block].body), [&](ArrayRef<uint32_t> words) {
          const auto *info =
              binary::findInstruction(binary::opcodeOf(words[0]));
          if (info && info->hasType)
            definitions[words[2]] = {
                block, words[1],
                static_cast<uint32_t>(words.data() - function.code.data())};
        });
  }
  return definitions;
}

binary::OperandContext operandContext(ArrayRef<uint32_t> instruction,
                                      const FlatModule &module) {
  binary::OperandContext context;
  if (binary::isExtInst(binary::opcodeOf(instruction[0])) &&
      instruction.size() > 3)
    if (ArrayRef<uint32_t> set = module.declaration(instruction[3]);
        set.size() > 2)
      context.extSet = binary::classifyExtSet(
          binary::readString(set.drop_front(2)).value_or(""));
  return context;
}

void forEachIdOperand(MutableArrayRef<uint32_t> instruction,
                      const FlatModule &module,
                      function_ref<void(Id &)> visit) {
  SmallVector<binary::Operand, 8> operands;
  // An instruction that decodes only in part still has the ids found so far.
  (void)binary::decodeOperands(instruction, operandContext(instruction, module),
                               operands);
  for (const binary::Operand &operand : operands)
    if (operand.operandClass == binary::OperandClass::Id)
      visit(instruction[operand.offset]);
}

} // namespace spvflow::cfg
