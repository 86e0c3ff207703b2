//===- AssemblyMap.h - Where a text's instructions are ----------*- C++ -*-===//

#ifndef SPVFLOW_BINARY_ASSEMBLYMAP_H
#define SPVFLOW_BINARY_ASSEMBLYMAP_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace spvflow::binary {

struct AssemblyInstruction {
  /// Both count from 1.
  unsigned line;
  unsigned column;
  /// The ids after the opcode, and the result, without their "%".
  std::vector<llvm::StringRef> ids;
  llvm::StringRef result;
};

/// The instructions of a text that assembles, in order. One that is spelled in
/// raw words ("!0x10000") is missed, so compare the count with the binary's.
std::vector<AssemblyInstruction> mapAssembly(llvm::StringRef text);

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_ASSEMBLYMAP_H
