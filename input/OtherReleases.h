//===- OtherReleases.h - Text that another MLIR wrote -----------*- C++ -*-===//
//
// Generic form parses in any release, but may have ops and properties that ours
// lacks. Each of them is either understood or refused, and never dropped.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_OTHERRELEASES_H
#define SPVFLOW_INPUT_OTHERRELEASES_H

#include "mlir/IR/Operation.h"

#include <string>

namespace spvflow::input {

/// MLIR's parser silently drops a property that its op does not have. This
/// gives renamed properties of SPIR-V ops their present names, and reports the
/// first that is unknown.
mlir::LogicalResult updateProperties(std::string &text, mlir::StringAttr file);

/// Replaces each `spirv.*` op that our MLIR lacks by the raw op of the same
/// instruction. Reports the first whose operands the grammar leaves in doubt.
///
///   "spirv.KHR.ReadClock"() <{scope = #spirv.scope<Subgroup>}>
///   "spirv.raw.ReadClockKHR"() {operands = [{constant = 3 : i32}]}
mlir::LogicalResult convertUnknownOps(mlir::Operation *module);

/// Advises generic form, if `line` has a SPIR-V op in custom syntax.
void suggestGenericForm(mlir::Diagnostic &parseError, llvm::StringRef line);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_OTHERRELEASES_H
