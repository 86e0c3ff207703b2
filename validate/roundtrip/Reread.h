//===- Reread.h - Deserializes an inspected binary --------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_REREAD_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_REREAD_H

#include "spvflow/deserializer/Deserialize.h"
#include "validate/Inspection.h"

namespace spvflow::validate {

/// spvflow::deserialize, with each error at its place in the text that the
/// binary was made from.
mlir::OwningOpRef<mlir::spirv::ModuleOp>
deserializeInspected(const Inspection &binary, mlir::MLIRContext *context,
                     llvm::function_ref<void(Finding)> report,
                     DeserializationOptions options = {});

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_REREAD_H
