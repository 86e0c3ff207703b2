//===- Operands.h - Splits an instruction into its operands -----*- C++ -*-===//

#ifndef SPVFLOW_BINARY_OPERANDS_H
#define SPVFLOW_BINARY_OPERANDS_H

#include "binary/Grammar.h"
#include "binary/Words.h"

namespace spvflow::binary {

/// Whether the operand is one word that brings no further operands.
constexpr bool isPlainWord(OperandClass kind) {
  return kind == OperandClass::ResultType || kind == OperandClass::Result ||
         kind == OperandClass::Id || kind == OperandClass::Literal;
}

struct Operand {
  /// Never one of the pairs.
  OperandClass operandClass;
  uint8_t enumIndex;
  /// Where it starts, counting the instruction's first word as 0.
  uint16_t offset;
  uint16_t wordCount;

  const EnumKind &enumKind() const {
    return OperandSpec{operandClass, Quantifier::One, enumIndex}.enumKind();
  }
};

/// What the layout of two instructions depends on.
struct OperandContext {
  /// For OpSwitch: the words in one case literal.
  unsigned caseWords = 1;
  /// For OpExtInst: its set.
  ExtSet extSet = ExtSet::Other;
};

/// Replaces `operands` by those of `instruction`, result type and result
/// included. Returns null, or what is wrong with the instruction.
///
/// Words that the grammar cannot explain come back as literals in two places:
/// after an enumerant that it lacks, and in the DebugInfo sets.
[[nodiscard]] const char *
decodeOperands(llvm::ArrayRef<uint32_t> instruction, OperandContext context,
               llvm::SmallVectorImpl<Operand> &operands);

/// Whether the instruction is OpExtInst or OpExtInstWithForwardRefsKHR.
constexpr bool isExtInst(spv::Op opcode) {
  return opcode == spv::Op::OpExtInst || static_cast<uint32_t>(opcode) == 4433;
}

/// How many indices or arguments an instruction has, where SPIR-V limits those
/// to kMaxIndices; otherwise zero.
constexpr uint32_t countIndices(uint32_t firstWord) {
  uint32_t size = wordCountOf(firstWord);
  switch (opcodeOf(firstWord)) {
  case spv::Op::OpAccessChain:
  case spv::Op::OpInBoundsAccessChain:
  case spv::Op::OpCompositeExtract:
  case spv::Op::OpFunctionCall:
    return size - std::min(size, 4U);
  case spv::Op::OpPtrAccessChain:
  case spv::Op::OpInBoundsPtrAccessChain:
  case spv::Op::OpCompositeInsert:
  case spv::Op::OpExtInst:
    return size - std::min(size, 5U);
  default:
    return 0;
  }
}

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_OPERANDS_H
