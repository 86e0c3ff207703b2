//===- NarrowSwitch.h - Switches on integers of unusual widths --*- C++ -*-===//
//
// spirv.Switch takes 8, 16, 32 or 64 bits, and LLVM writes any width. Such a
// switch is spelled with a conversion that the binary does not have:
//
//   %wide = "spirv.raw.UConvert"(%x) {spvflow.selector} : (...) -> i32
//   spirv.Switch %wide : i32, [...]
//
// The wider type has as many words as the narrow one, and the conversion is an
// SConvert for a signed type, so the case literals are the same words in both.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_NARROWSWITCH_H
#define SPVFLOW_DIALECT_NARROWSWITCH_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::dialect {

constexpr llvm::StringLiteral kSelectorAttribute = "spvflow.selector";

/// Whether `op` is such a conversion. Its operand then stands for its result.
inline bool widensSelector(mlir::Operation *op) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1 ||
      !op->hasOneUse() || !op->getDiscardableAttr(kSelectorAttribute))
    return false;
  mlir::OpOperand &use = *op->use_begin();
  return llvm::isa<mlir::spirv::SwitchOp>(use.getOwner()) &&
         use.getOperandNumber() == 0;
}

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_NARROWSWITCH_H
