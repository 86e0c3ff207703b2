//===- Files.h - The files that the command line names ----------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_ROUNDTRIP_FILES_H
#define SPVFLOW_TOOLS_SPV_ROUNDTRIP_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace spvflow::tools {

/// Each named file, and the .mlir, .mlirbc, .spv and .spvasm files below each
/// named folder, once and in an order that is the same on every machine. Hidden
/// folders, links to folders and `excluded` are not entered. Fails on a path
/// that is missing or yields nothing.
llvm::Expected<std::vector<std::string>>
findInputs(llvm::ArrayRef<std::string> paths, llvm::StringRef excluded);

/// For each file, a name of its own for its folder under --keep.
std::vector<std::string> nameKeptFolders(llvm::ArrayRef<std::string> files);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_ROUNDTRIP_FILES_H
