//===- Opcode.cpp - The instruction that an op stands for -----------------===//

#include "dialect/Opcode.h"

#include "dialect/OpTable.h"
#include "dialect/Raw.h"

namespace spvflow::dialect {

spv::Op opcodeOf(mlir::Operation *op) {
  if (const OpRow *row = findRow(op))
    return row->opcode;
  llvm::StringRef name = op->getName().getStringRef();
  if (!name.consume_front(raw::kPrefix))
    return spv::Op::OpNop;
  if (name.starts_with("GL.") || name.starts_with("CL."))
    return spv::Op::OpExtInst;
  const binary::InstructionInfo *info = binary::findInstruction(name);
  return info ? static_cast<spv::Op>(info->opcode) : spv::Op::OpNop;
}

} // namespace spvflow::dialect
