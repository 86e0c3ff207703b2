//===- DebugInfo.h - Where a module holds debug information -----*- C++ -*-===//
//
// docs/debug-information.md is the reference. Users store this text, so a
// spelling may be added but never changed.
//
// All of it is in locations, so no pass can see it. The module's location lists
// the debug instructions, each at a position. Ops and block arguments have
// positions from the same count, and those say what each instruction is about:
//
//   {at = 40, name = "Label"}
//   {at = 41, name = "DebugScope", operands = [{ref = 7}]}
//       %x = spirv.IAdd ... loc(fused<42>[...])
//   {at = 43, name = "DebugValue", operands = [{ref = 9}, {ref = 42}, ...]}
//       spirv.Return loc(fused<44>[...])
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_DEBUGINFO_H
#define SPVFLOW_DIALECT_DEBUGINFO_H

#include "binary/DebugSets.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace spvflow::dialect {

namespace raw {
/// The key of the list in the module's location. As an attribute of the module,
/// it says that there was such a list.
constexpr llvm::StringLiteral kDebugInfo = "spvflow.debug_info";
} // namespace raw

/// Counts from 1; zero is no position.
using DebugPosition = uint32_t;

/// An entry of the module's list.
struct DebugEntry {
  DebugPosition position;
  /// OpLabel, which opens a block; an extended instruction's opcode; or one
  /// that describes the source.
  spv::Op opcode;
  /// What its OpLine says.
  mlir::Location line;
  /// Raw operands and references.
  llvm::ArrayRef<mlir::Attribute> operands = {};
  /// These two are for extended instructions; `set` is null for the others.
  mlir::StringAttr set = nullptr;
  binary::DebugOp op = {};

  bool is(binary::DebugOp other) const { return set && op == other; }
  bool standsInFunction() const {
    return set ? binary::standsInFunction(op) : opcode == spv::Op::OpLabel;
  }
};

/// Gives the module this list, whose positions must ascend.
void attachDebugInfo(mlir::Operation *module,
                     llvm::ArrayRef<DebugEntry> entries);
bool hasDebugInfo(mlir::Operation *module);
/// Reports a malformed list at the module.
mlir::FailureOr<std::vector<DebugEntry>> readDebugInfo(mlir::Operation *module);

/// The operand that stands for the entry or value at `position`.
mlir::Attribute spellReference(mlir::MLIRContext *context,
                               DebugPosition position);
/// Zero if the operand is no reference.
DebugPosition readReference(mlir::Attribute operand);

mlir::Location withPosition(mlir::Location location, DebugPosition position);
/// An op that was inlined stands at the position of its call, but does not give
/// the call's value.
DebugPosition positionIn(mlir::Location location, bool followCalls);

/// Says that a line is a DebugLine's, and so needs no OpLine.
mlir::Location asDebugLine(mlir::FileLineColLoc line);
/// What an OpLine should say of `location`; null if there should be none.
mlir::FileLineColLoc opLineIn(mlir::Location location);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_DEBUGINFO_H
