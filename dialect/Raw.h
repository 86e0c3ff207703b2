//===- Raw.h - Spellings for what the dialect cannot say --------*- C++ -*-===//
//
// docs/raw-spelling.md is the reference. Users store this text, so a spelling
// may be added but never changed.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_RAW_H
#define SPVFLOW_DIALECT_RAW_H

#include "binary/Grammar.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace spvflow::dialect {

namespace raw {
/// Op names. What follows the prefix is an instruction's name, or one of the
/// lower-case ops below.
constexpr llvm::StringLiteral kPrefix = "spirv.raw.";
constexpr llvm::StringLiteral kValueOp = "spirv.raw.value";
constexpr llvm::StringLiteral kLabelOp = "spirv.raw.label";
constexpr llvm::StringLiteral kMergeOp = "spirv.raw.merge";
constexpr llvm::StringLiteral kTypeOp = "spirv.raw.type";

/// Attributes of raw ops.
constexpr llvm::StringLiteral kOperands = "operands";
constexpr llvm::StringLiteral kType = "type";
constexpr llvm::StringLiteral kPlaceholder = "stand_in";
constexpr llvm::StringLiteral kValue = "value";
constexpr llvm::StringLiteral kLabel = "label";
constexpr llvm::StringLiteral kContinue = "continue";

/// Attributes of stock ops.
constexpr llvm::StringLiteral kCapabilities = "spvflow.capabilities";
constexpr llvm::StringLiteral kExtensions = "spvflow.extensions";
constexpr llvm::StringLiteral kDecorations = "spvflow.decorations";
constexpr llvm::StringLiteral kInitializer = "spvflow.initializer";
constexpr llvm::StringLiteral kControl = "spvflow.control";
constexpr llvm::StringLiteral kNoBlock = "spvflow.no_block";
constexpr llvm::StringLiteral kNoAliasing = "spvflow.no_aliasing";

/// Constant values.
constexpr llvm::StringLiteral kNull = "null";
constexpr llvm::StringLiteral kUndef = "undef";

/// Opens the name of a struct that stands in for another type.
constexpr llvm::StringLiteral kPlaceholderPrefix = "spvflow.";
/// In a struct's name, opens the part that only makes it unique.
constexpr char kNameSuffix = '$';
} // namespace raw

/// One operand of a raw instruction or a decoration.
struct RawOperand {
  enum class Kind : uint8_t {
    /// The op's next SSA operand.
    Value,
    /// `word`, from a number or from enumerant names.
    Word,
    /// `text`, as a literal string.
    String,
    /// The id of the symbol named `text`.
    Symbol,
    /// The id of `type`.
    Type,
    /// The id of the constant with `value` and `type`.
    Constant,
    /// The id of the extended instruction set named `text`.
    Import,
    /// The id of an OpString that holds `text`.
    DebugString,
  };
  Kind kind;
  uint32_t word = 0;
  llvm::StringRef text;
  mlir::Attribute value;
  mlir::Type type;

  bool isId() const { return kind != Kind::Word && kind != Kind::String; }
  static RawOperand ofWord(uint32_t word) { return {Kind::Word, word}; }
  static RawOperand ofString(llvm::StringRef text) {
    return {Kind::String, 0, text};
  }
};

/// Reads one element of an `operands` list; nothing if it is malformed.
std::optional<RawOperand> readRawOperand(mlir::Attribute spelling);

/// Reads a whole list, and reports a malformed one at `op`.
mlir::LogicalResult
readRawOperands(mlir::Operation *op, mlir::Attribute list,
                llvm::SmallVectorImpl<RawOperand> &operands);

/// The inverse of readRawOperand.
mlir::Attribute spellRawOperand(mlir::MLIRContext *context,
                                const RawOperand &operand);

/// Spells an enumerant or mask by name where the grammar has the names.
mlir::Attribute spellEnumOperand(mlir::MLIRContext *context,
                                 const binary::EnumKind &kind, bool isMask,
                                 uint32_t word);

/// Spells the opcode inside OpSpecConstantOp.
mlir::Attribute spellOpcodeOperand(mlir::MLIRContext *context,
                                   const binary::InstructionInfo &info);

/// The value of an enumerant given as a name or a number, such as a capability.
std::optional<uint32_t> readEnumerant(llvm::StringRef kind,
                                      mlir::Attribute spelling);
mlir::Attribute spellEnumerant(mlir::MLIRContext *context, llvm::StringRef kind,
                               uint32_t value);

/// What an op named "spirv.raw.<Instruction>" says.
struct RawInstruction {
  const binary::InstructionInfo *info;
  /// All that follows the result id. For "spirv.raw.GL.*" and "spirv.raw.CL.*"
  /// that includes the set and the number.
  llvm::SmallVector<RawOperand, 4> operands;

  spv::Op opcode() const { return static_cast<spv::Op>(info->opcode); }
};

inline bool isRawOp(mlir::Operation *op) {
  return op->getName().getStringRef().starts_with(raw::kPrefix);
}

/// Reports an unknown instruction or a malformed list at `op`. On success the
/// Value operands are as many as the op's own.
mlir::FailureOr<RawInstruction> readRawInstruction(mlir::Operation *op);

/// Whether the instruction shapes the module or its control flow, so that only
/// the dialect's own ops can say it.
bool isNeverRaw(spv::Op opcode);

/// Whether the op is a terminator, stock or raw.
bool endsBlock(mlir::Operation *op);

/// Whether `type` is a struct that stands in for a type the dialect lacks.
bool isPlaceholder(mlir::Type type);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_RAW_H
