//===- Files.h - Where the tests' inputs are --------------------*- C++ -*-===//

#ifndef SPVFLOW_TEST_SUPPORT_FILES_H
#define SPVFLOW_TEST_SUPPORT_FILES_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace spvflow::test {

/// The path of something in the source tree, such as "test/cases/mlir".
std::string sourcePath(llvm::StringRef relative);

/// The path of an outside input, such as "corpus"; empty if none were given.
std::string sharedPath(llvm::StringRef relative);

/// The files below `folder` whose names end in `suffix`, sorted. Finding none
/// fails the test.
std::vector<std::string> filesIn(llvm::StringRef folder,
                                 llvm::StringRef suffix);

/// Whether SPIRV-Tools is conda-forge's, and not Debian's older one.
bool hasNewSpirvTools();

/// An unreadable file fails the test.
std::string readFile(llvm::StringRef path);

} // namespace spvflow::test

#endif // SPVFLOW_TEST_SUPPORT_FILES_H
