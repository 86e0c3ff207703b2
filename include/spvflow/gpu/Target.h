//===- Target.h - spvflow behind gpu-module-to-binary -----------*- C++ -*-===//

#ifndef SPVFLOW_GPU_TARGET_H
#define SPVFLOW_GPU_TARGET_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace spvflow {

/// Makes `gpu-module-to-binary` serialize with spvflow where a gpu.module's
/// target is a `#spirv.target_env`. It takes the place of MLIR's function of
/// the same name, and prevails if both are called, in either order.
void registerSPIRVTargetInterfaceExternalModels(
    mlir::DialectRegistry &registry);

} // namespace spvflow

#endif // SPVFLOW_GPU_TARGET_H
