//===- TargetEnv.h - What spirv.target_env implies --------------*- C++ -*-===//
//
// Compilers such as Triton stop lowering before they have a whole spirv.module,
// and leave the rest to their translator:
//
//   module attributes {spirv.target_env = #spirv.target_env<...>} {
//     spirv.func @k(...) "None" attributes {spirv.entry_point_abi = ...}
//   }
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_TARGETENV_H
#define SPVFLOW_INPUT_TARGETENV_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::input {

/// The environment on `op` or the nearest op around it, as `spirv.target_env`
/// or among a gpu.module's targets; null if there is none.
mlir::spirv::TargetEnvAttr findTargetEnv(mlir::Operation *op);

/// Moves `ops`, which share a block and need not be verified, into a new module
/// with the addressing and memory model of their environment.
mlir::spirv::ModuleOp wrapBareOps(llvm::ArrayRef<mlir::Operation *> ops);

/// Gives a verified module what it leaves to its environment: an entry point,
/// with its interface and execution modes, for each `spirv.entry_point_abi`,
/// and a `requires` triple if it has none. A whole module stays as it is.
///
/// A module from wrapBareOps `choosesMemoryModel`: it changes from GLSL450 to
/// Vulkan if an op needs that.
mlir::LogicalResult completeModule(mlir::spirv::ModuleOp module,
                                   bool choosesMemoryModel = false);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_TARGETENV_H
