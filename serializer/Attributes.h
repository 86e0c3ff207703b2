//===- Attributes.h - Attributes that the binary cannot carry ---*- C++ -*-===//
//
// Each attribute of an op is written, or gets a warning here, or means nothing
// in SPIR-V. docs/translation.md lists the last kind.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SERIALIZER_ATTRIBUTES_H
#define SPVFLOW_SERIALIZER_ATTRIBUTES_H

#include "mlir/IR/Operation.h"

namespace spvflow::serializer {

/// Warns of the op's discardable attributes that will not be written.
/// `isDecorated` tells whether the op has an id of its own for decorations.
void warnOfDroppedAttributes(mlir::Operation *op, bool isDecorated);

/// The same for a list of dictionaries, one for each argument or result.
void warnOfDroppedAttributes(mlir::Operation *op, mlir::ArrayAttr dictionaries);

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_ATTRIBUTES_H
