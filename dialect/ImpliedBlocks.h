//===- ImpliedBlocks.h - Structs that gain Block ----------------*- C++ -*-===//
//
// MLIR's lowerings leave the Block decoration to the serializer. A struct with
// offsets and neither Block nor BufferBlock gains it if it is that of a buffer
// variable, or if it ends in a runtime array, as only a block may.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_IMPLIEDBLOCKS_H
#define SPVFLOW_DIALECT_IMPLIEDBLOCKS_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::dialect {

/// The struct that gains Block by being that of this variable, or null.
mlir::spirv::StructType impliedBlock(mlir::spirv::GlobalVariableOp variable);
/// Whether a struct gains Block by its runtime array.
bool impliesBlock(mlir::spirv::StructType type);

class ImpliedBlocks {
public:
  explicit ImpliedBlocks(mlir::spirv::ModuleOp module);

  /// Each of the module's variables must be added before anything is asked.
  void add(mlir::spirv::GlobalVariableOp variable);
  bool contains(mlir::spirv::StructType type) const {
    return ofVariables.contains(type) || (countsArrays && impliesBlock(type));
  }

private:
  llvm::SmallDenseSet<mlir::Type> ofVariables;
  bool countsArrays;
};

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_IMPLIEDBLOCKS_H
