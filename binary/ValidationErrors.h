//===- ValidationErrors.h - spirv-val, past its first error -----*- C++ -*-===//

#ifndef SPVFLOW_BINARY_VALIDATIONERRORS_H
#define SPVFLOW_BINARY_VALIDATIONERRORS_H

#include "binary/Module.h"
#include "binary/SpirvTools.h"

namespace spvflow::binary {

struct ValidationErrors {
  std::vector<Validation> errors;
  /// False if the last error may hide further ones.
  bool isComplete = false;
  /// The indices of the debug instructions that were taken out unchecked,
  /// because spirv-val rejected one of them.
  std::vector<size_t> uncheckedDebugInfo;
};

/// Runs spirv-val repeatedly, on a copy from which each instruction that it
/// rejects is taken out. A later error can be a consequence of that, so the
/// list serves to compare two modules, and not to describe one.
ValidationErrors listValidationErrors(const Module &module,
                                      const ValidationOptions &options);

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_VALIDATIONERRORS_H
