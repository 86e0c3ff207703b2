//===- NameLocations.h - Names in text without locations --------*- C++ -*-===//
//
// The names of values and blocks are locations, and MLIR prints all locations
// or none. Text that has just the names looks like this:
//
//   %sum = spirv.IAdd %0, %1 : i32 loc("sum")
//   %2 = spirv.IMul %sum, %sum : i32
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_NAMELOCATIONS_H
#define SPVFLOW_INPUT_NAMELOCATIONS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace spvflow::input {

/// Takes printed text with all its locations, and leaves only the names that no
/// attribute gives.
std::string keepOnlyNames(llvm::StringRef text);

/// A written location replaces an op's place in the text, which messages need.
/// If the text has just names, this puts the place in `file` under each op's
/// name. Nothing else moves.
void locateNamedOps(std::string &text, llvm::StringRef file);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_NAMELOCATIONS_H
