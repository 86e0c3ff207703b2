//===- Opcode.h - The instruction that an op stands for ---------*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_OPCODE_H
#define SPVFLOW_DIALECT_OPCODE_H

#include "binary/Grammar.h"

#include "mlir/IR/Operation.h"

namespace spvflow::dialect {

/// The opcode of a stock or raw op; OpNop if the op is no one instruction.
spv::Op opcodeOf(mlir::Operation *op);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_OPCODE_H
