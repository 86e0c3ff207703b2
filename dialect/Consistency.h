//===- Consistency.h - What MLIR's verifier lets through --------*- C++ -*-===//
//
// A module can verify although its own types or references contradict each
// other: a merge yields f32 for a result of i32, say. Its binary would be
// invalid, so these checks refuse it. They concern stock ops only; a raw op is
// written as it is given.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_CONSISTENCY_H
#define SPVFLOW_DIALECT_CONSISTENCY_H

#include "dialect/Raw.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::dialect {

inline bool isGroupArithmetic(spv::Op opcode) {
  return opcode >= spv::Op::OpGroupNonUniformIAdd &&
         opcode <= spv::Op::OpGroupNonUniformLogicalXor;
}

inline bool hasUnsignedResult(spv::Op opcode) {
  using enum spv::Op;
  return opcode == OpUConvert || opcode == OpConvertFToU || opcode == OpUDiv ||
         opcode == OpUMod || opcode == OpIAddCarry || opcode == OpISubBorrow ||
         opcode == OpUMulExtended;
}

/// Whether checkTypes has a rule for any op that becomes this instruction.
inline bool hasTypeRule(spv::Op opcode) {
  return opcode == spv::Op::OpVariable || opcode == spv::Op::OpExtInst ||
         isGroupArithmetic(opcode) || hasUnsignedResult(opcode);
}

/// Checks the types of one verified op inside a function. The op need not be in
/// a module.
mlir::LogicalResult checkTypes(mlir::Operation *op);

/// Checks the references between the module-level ops of a verified module.
/// `lookup` gives the op that defines a symbol, or null.
mlir::LogicalResult
checkReferences(mlir::spirv::ModuleOp module,
                llvm::function_ref<mlir::Operation *(mlir::StringAttr)> lookup);

/// Both, for all the ops in `root`.
mlir::LogicalResult checkConsistency(mlir::Operation *root);

/// An element of a raw op's `operands` list, if it is there and well formed.
std::optional<RawOperand> rawOperandAt(mlir::Operation *op, size_t index);

/// The names of the functions that have an entry point, stock or raw.
llvm::DenseSet<llvm::StringRef> entryFunctionsOf(mlir::spirv::ModuleOp module);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_CONSISTENCY_H
