//===- Locator.h - Names, lines and positions -------------------*- C++ -*-===//
//
// Once an op has been built, this gives it the location
//
//   "NAME"(fused<POSITION>[LINE])
//
// or as much of that as applies. The op that ends a block has the block's name.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_LOCATOR_H
#define SPVFLOW_DESERIALIZER_LOCATOR_H

#include "deserializer/DebugInfo.h"

namespace spvflow::deserializer {

class Locator {
public:
  /// Whether the module's functions have anything for this class to do.
  static bool isNeeded(const Source &source) {
    return source.hasLocalNames() || source.hasDebugSet() ||
           source.keepsDebugInfo();
  }
  /// `collector` is null unless debug information is kept.
  Locator(Globals &globals, DebugCollector *collector);

  void locateParameter(mlir::spirv::FuncOp function, unsigned index, Id id);
  /// Reads what stands before the body. `offset` is that of the function, and
  /// `isNew` is false for a block that carries on the one before it.
  void startBlock(const cfg::FlatBlock &block, size_t offset, bool isNew);
  void locatePhis(const cfg::FlatBlock &block, mlir::Block *built);
  /// For a phi that needs no argument, since it always has this value.
  void aliasPhi(Id phi, Id value) {
    if (collector)
      collector->addAlias(phi, value);
  }
  /// Takes each instruction of a body, after its op, if any, has been appended
  /// to `block`.
  void locateInstruction(WordsRef words, mlir::Block *block);
  void locateTerminator(mlir::Operation *op);

private:
  bool readDebugInstruction(const Instruction &inst);
  mlir::Location locate(Id result);
  mlir::Location withName(mlir::Location location, Id id);

  Globals &globals;
  Source &source;
  DebugCollector *collector;
  mlir::StringAttr nameAttribute;
  /// Of the current block. `label` is zero for one that a rewrite added.
  Id label = 0;
  llvm::SmallDenseMap<Id, mlir::LocationAttr> phis;
  /// What the last DebugLine says; null if none applies.
  mlir::LocationAttr debugLine;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_LOCATOR_H
