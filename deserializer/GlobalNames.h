//===- GlobalNames.h - Lists module-level names -----------------*- C++ -*-===//

#ifndef SPVFLOW_DESERIALIZER_GLOBALNAMES_H
#define SPVFLOW_DESERIALIZER_GLOBALNAMES_H

#include "deserializer/Globals.h"

namespace spvflow::deserializer {

/// Lists on the module the names of members, and each module-level name that
/// its bearer does not spell. Call it once all code has been read: what nothing
/// has asked for by then is left out, with its name.
void keepGlobalNames(const Globals &globals, mlir::spirv::ModuleOp module);

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_GLOBALNAMES_H
