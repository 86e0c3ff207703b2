//===- Dumps.h - Logs of --mlir-print-ir-after-all --------------*- C++ -*-===//

#ifndef SPVFLOW_INPUT_DUMPS_H
#define SPVFLOW_INPUT_DUMPS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace spvflow::input {

/// The dumps with SPIR-V in them, each from its banner to the end of its op.
/// None if `text` is no log.
std::vector<llvm::StringRef> findDumps(llvm::StringRef text);

/// False for the dump of a pass on one function.
bool holdsWholeModule(llvm::StringRef dump);

/// The last dump. A pass on each of several modules dumps them one by one, so
/// `allModules` adds the last of each other module, in the log's order.
std::vector<llvm::StringRef> chooseDumps(llvm::ArrayRef<llvm::StringRef> dumps,
                                         bool allModules);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_DUMPS_H
