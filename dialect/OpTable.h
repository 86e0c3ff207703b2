//===- OpTable.h - How each dialect op maps to an instruction ---*- C++ -*-===//
//
// One row per op, generated from the installed SPIRVOps.td. A regular op's row
// lists its operands and attributes in the order of the instruction's words,
// and drives both directions.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_OPTABLE_H
#define SPVFLOW_DIALECT_OPTABLE_H

#include "binary/Grammar.h"

#include "mlir/IR/Operation.h"

#include <array>

namespace spvflow::dialect {

/// The ops that their row does not fully describe, named as their classes are.
enum class OpKind : uint8_t {
  Regular,
  AddressOf,
  Branch,
  BranchConditional,
  Constant,
  EXTConstantCompositeReplicate,
  EXTSpecConstantCompositeReplicate,
  EntryPoint,
  ExecutionMode,
  Func,
  FunctionCall,
  /// Has slots; the result's storage class follows them.
  GenericCastToPtrExplicit,
  GlobalVariable,
  GraphARM,
  GraphConstantARM,
  GraphEntryPointARM,
  GraphOutputsARM,
  Loop,
  Merge,
  Module,
  ReferenceOf,
  Selection,
  SpecConstant,
  SpecConstantComposite,
  SpecConstantOperation,
  Switch,
  Undef,
  Yield,
  /// An op of a newer MLIR that is neither regular nor listed above.
  Unsupported,
};

enum class SlotKind : uint8_t {
  /// The next operand.
  Value,
  /// All remaining operands; at most one if the slot is optional.
  Values,
  /// An enum attribute, as a literal word.
  Enum,
  /// An enum attribute, as the id of a 32-bit constant.
  EnumId,
  /// An i32 attribute, as a literal word.
  Word,
  /// An array of i32 attributes, as all remaining words.
  Words,
  /// A type attribute, as the type's id.
  TypeId,
};

struct Slot {
  SlotKind kind;
  /// An absent Enum counts as zero if a later slot is present.
  bool optional;
  /// For attributes: where the op's properties hold it.
  uint16_t offset;
  /// For Enum and EnumId. `fromWord` is null for a value the dialect lacks.
  uint32_t (*toWord)(mlir::Attribute);
  mlir::Attribute (*fromWord)(mlir::MLIRContext *, uint32_t);

  /// The attribute itself, reached without building a dictionary.
  mlir::Attribute &attributeOf(mlir::Operation *op) const {
    return *reinterpret_cast<mlir::Attribute *>(
        op->getPropertiesStorage().as<char *>() + offset);
  }
};

struct OpRow {
  llvm::StringLiteral name;
  mlir::TypeID (*typeId)();
  OpKind kind;
  /// Regular, with nothing but Value slots.
  bool isPlain;
  /// OpExtInst for an extended set; OpNop where the op is no one instruction.
  spv::Op opcode;
  binary::ExtSet extSet;
  uint16_t extNumber;
  llvm::ArrayRef<Slot> slots;
  /// For OpExtInst, the name under which its set is imported.
  llvm::StringLiteral importName;
};

llvm::ArrayRef<OpRow> opRows();

/// The rows by their ops' TypeIDs. Those lie side by side in memory, so their
/// addresses are a nearly perfect hash.
class RowsByTypeId {
public:
  RowsByTypeId();
  const OpRow *lookup(mlir::TypeID id) const { return slots[find(id)].second; }

private:
  static constexpr size_t kSlots = 2048;

  size_t find(mlir::TypeID id) const {
    const void *key = id.getAsOpaquePointer();
    size_t index = reinterpret_cast<uintptr_t>(key) / alignof(uint64_t);
    for (size_t step = 1;; index += step++)
      if (const void *held = slots[index % kSlots].first; held == key || !held)
        return index % kSlots;
  }

  std::array<std::pair<const void *, const OpRow *>, kSlots> slots;
};

/// Each takes constant time, and returns null if there is no such row.
inline const OpRow *findRow(mlir::Operation *op) {
  static const RowsByTypeId kRowsByTypeId;
  return kRowsByTypeId.lookup(op->getName().getTypeID());
}
const OpRow *findRow(spv::Op opcode);
const OpRow *findRow(binary::ExtSet set, uint32_t number);

/// Reports the first op in `root` whose kind is Unsupported.
mlir::LogicalResult checkSupported(mlir::Operation *root);

/// The name under which the GLSL or OpenCL set is imported.
inline llvm::StringRef importName(binary::ExtSet set) {
  return set == binary::ExtSet::GLSL ? "GLSL.std.450" : "OpenCL.std";
}

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_OPTABLE_H
