//===- HostCode.h - Removes the code around SPIR-V from text ----*- C++ -*-===//
//
// MLIR cannot parse the custom syntax of a dialect that it lacks. So such an op
// is dropped, unless it has SPIR-V inside; then a `module` of the same name
// takes its place:
//
//   hal.executable private @a {                  module @a {
//     hal.executable.export @main ordinal(0)
//     builtin.module {                      =>     builtin.module {
//       spirv.module ... { ... }                     spirv.module ... { ... }
//     }                                            }
//   }                                            }
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_HOSTCODE_H
#define SPVFLOW_INPUT_HOSTCODE_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace spvflow::input {

/// Takes each op to start on a line of its own, or right after the brace that
/// opens its region. What is kept stays on its line.
std::string removeHostCode(llvm::StringRef text);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_HOSTCODE_H
