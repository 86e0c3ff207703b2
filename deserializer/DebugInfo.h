//===- DebugInfo.h - Collects debug instructions ----------------*- C++ -*-===//
//
// Their operands are translated last, so that the ops of the module are the
// same with the list and without it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_DEBUGINFO_H
#define SPVFLOW_DESERIALIZER_DEBUGINFO_H

#include "deserializer/Globals.h"
#include "dialect/DebugInfo.h"

namespace spvflow::deserializer {

class DebugCollector {
public:
  /// Lists the instructions that belong outside functions.
  explicit DebugCollector(Globals &globals);

  /// These take the parts of a function in the order in which they are built.
  void addLabel();
  void addInstruction(const Instruction &inst, mlir::Location line);
  /// Returns the op's or argument's position. `result` may be zero.
  dialect::DebugPosition addOp(Id result);
  /// Says that a phi needed no argument, since it always has this value.
  void addAlias(Id phi, Id value);

  /// Gives the module its list, unless that is empty.
  void finish(mlir::spirv::ModuleOp module);

private:
  struct Item {
    /// Null for the start of a block.
    const Instruction *inst;
    dialect::DebugPosition position;
    mlir::Location line;
  };

  void add(const Instruction &inst, mlir::Location line);
  mlir::Attribute spellId(Id id);
  mlir::ArrayAttr spellExtended(const Instruction &inst);
  mlir::ArrayAttr spellSource(const Instruction &inst);

  Globals &globals;
  Source &source;
  mlir::Builder builder;
  std::vector<Item> items;
  /// By id; zero if it has none.
  std::vector<dialect::DebugPosition> positions;
  llvm::DenseMap<Id, Id> aliases;
  dialect::DebugPosition last = 0;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_DEBUGINFO_H
