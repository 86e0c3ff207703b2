//===- FlatValues.h - Where a flat function's values come from --*- C++ -*-===//

#ifndef SPVFLOW_CFG_FLATVALUES_H
#define SPVFLOW_CFG_FLATVALUES_H

#include "binary/Operands.h"
#include "cfg/FlatFunction.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace spvflow::cfg {

struct Definition {
  static constexpr uint32_t kParameter = ~0U;

  BlockIndex block;
  Id type;
  /// Where its instruction starts in the code, or kParameter.
  uint32_t offset;
};

/// The values that the function defines. Any other id is module-level.
llvm::DenseMap<Id, Definition> findDefinitions(const FlatFunction &function);

/// What decodeOperands needs to know of an instruction other than OpSwitch.
binary::OperandContext operandContext(llvm::ArrayRef<uint32_t> instruction,
                                      const FlatModule &module);

/// Calls `visit` on each id operand of one well-formed instruction, other than
/// its result and result type.
void forEachIdOperand(llvm::MutableArrayRef<uint32_t> instruction,
                      const FlatModule &module,
                      llvm::function_ref<void(Id &)> visit);

/// Calls `visit` on each instruction of `words`.
template <typename Words, typename Visit>
void forEachInstruction(Words words, Visit visit) {
  while (!words.empty()) {
    uint32_t count = binary::wordCountOf(words.front());
    visit(words.take_front(count));
    words = words.drop_front(count);
  }
}

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_FLATVALUES_H
