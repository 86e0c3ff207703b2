//===- Launches.h - The stored launches that are tried first ----*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_EQUIV_LAUNCHES_H
#define SPVFLOW_TOOLS_SPV_EQUIV_LAUNCHES_H

#include "runtime/launch/TestCase.h"

namespace spvflow::tools {

/// The launch comments of the file at `path`, or of `before` if that is empty.
llvm::Expected<std::vector<runtime::Launch>>
readLaunches(const input::Input &before, llvm::StringRef path = {});

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_EQUIV_LAUNCHES_H
