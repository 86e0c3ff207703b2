//===- Grammar.h - Operand layouts of SPIR-V instructions -------*- C++ -*-===//
//
// Tables generated from the grammar files of SPIRV-Headers.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_BINARY_GRAMMAR_H
#define SPVFLOW_BINARY_GRAMMAR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <spirv/unified1/spirv.hpp11>

namespace spvflow::binary {

/// How an operand's words are read.
enum class OperandClass : uint8_t {
  ResultType,
  Result,
  Id,
  /// One word: an integer or the bits of a float.
  Literal,
  String,
  /// As many words as its type needs: a constant's value or a case literal.
  Number,
  /// The number of an extended instruction, whose operands follow.
  ExtInstNumber,
  /// The opcode inside OpSpecConstantOp, whose operands follow.
  SpecOpcode,
  /// One enumerant, whose parameters follow.
  ValueEnum,
  /// A mask; the parameters of its bits follow, lowest bit first.
  BitEnum,
  /// The pairs occur in layouts only; decoding yields their halves.
  PairNumberId,
  PairIdLiteral,
  PairIdId,
};

enum class Quantifier : uint8_t { One, Optional, Any };

struct EnumKind;

struct OperandSpec {
  OperandClass operandClass;
  Quantifier quantifier;
  uint8_t enumIndex;

  /// The enumeration of a ValueEnum or BitEnum operand.
  const EnumKind &enumKind() const;
};

struct Enumerant {
  llvm::StringLiteral name;
  uint32_t value;
  llvm::ArrayRef<OperandSpec> parameters;
};

struct EnumKind {
  llvm::StringLiteral name;
  /// Sorted by value; aliases follow the preferred name.
  llvm::ArrayRef<Enumerant> enumerants;

  const Enumerant *find(uint32_t value) const;
  const Enumerant *find(llvm::StringRef spelling) const;
};

struct InstructionInfo {
  /// Without the "Op" prefix.
  llvm::StringLiteral name;
  uint16_t opcode;
  bool hasType;
  bool hasResult;
  llvm::ArrayRef<OperandSpec> operands;
};

/// The extended instruction sets that are told apart.
enum class ExtSet : uint8_t {
  GLSL,
  OpenCL,
  /// Source-level debug information; some sets mix literals with their ids.
  DebugInfo,
  /// Any other "NonSemantic." set.
  NonSemantic,
  /// Any other set. Its operands are taken to be ids.
  Other,
};

/// These return null for what the grammar lacks. Names may be aliases.
const InstructionInfo *findInstruction(spv::Op opcode);
const InstructionInfo *findInstruction(llvm::StringRef name);
const InstructionInfo *findExtInstruction(ExtSet set, uint32_t number);
const InstructionInfo *findExtInstruction(ExtSet set, llvm::StringRef name);
const EnumKind *findEnumKind(llvm::StringRef name);

ExtSet classifyExtSet(llvm::StringRef importName);

/// "OpPhi", or "opcode 9999" for one that the grammar lacks.
std::string opcodeName(spv::Op opcode);

/// Whether the instruction ends a block.
inline bool isTerminator(spv::Op opcode) {
  switch (opcode) {
  case spv::Op::OpBranch:
  case spv::Op::OpBranchConditional:
  case spv::Op::OpSwitch:
  case spv::Op::OpReturn:
  case spv::Op::OpReturnValue:
  case spv::Op::OpUnreachable:
  case spv::Op::OpKill:
  case spv::Op::OpTerminateInvocation:
  case spv::Op::OpIgnoreIntersectionKHR:
  case spv::Op::OpTerminateRayKHR:
  case spv::Op::OpEmitMeshTasksEXT:
    return true;
  default:
    return static_cast<uint32_t>(opcode) == 5121; // OpAbortKHR
  }
}

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_GRAMMAR_H
