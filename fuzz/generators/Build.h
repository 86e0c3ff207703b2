//===- Build.h - From a recipe to a program ---------------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_GENERATORS_BUILD_H
#define SPVFLOW_FUZZ_GENERATORS_BUILD_H

#include "binary/Words.h"
#include "fuzz/generators/Recipe.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace spvflow::fuzz {

/// For a recipe that is not `isBinary`. The module has one entry point, which
/// declares its group size; launch one group with Answer.h's tape.
mlir::OwningOpRef<mlir::spirv::ModuleOp>
buildModule(const Recipe &recipe, mlir::MLIRContext *context);

/// Likewise for one that is. Owes nothing to the serializer.
binary::Words buildBinary(const Recipe &recipe);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_BUILD_H
