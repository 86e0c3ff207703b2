//===- Workarounds.h - What depends on MLIR's version -----------*- C++ -*-===//
//
// The bugs of MLIR 22.1 that spvflow works around, and what it knows of other
// versions. Review this file when moving to another MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_WORKAROUNDS_H
#define SPVFLOW_DIALECT_WORKAROUNDS_H

#include "mlir/IR/Operation.h"

#include <string>

namespace spvflow::dialect {

//===--- Text -------------------------------------------------------------===//

/// False if the op's custom syntax, as it is printed, does not give it back.
bool parsesBack(mlir::Operation *op);

/// False for the ops whose custom syntax has no place for discardable
/// attributes.
bool printsAttributes(mlir::OperationName name);

/// Rewrites the two forms of spirv.Switch that MLIR prints but cannot parse. A
/// literal above INT64_MAX becomes the negative number with the same bits. If a
/// case passes a value such as `%2#1`, each result of `%2` gets its own name.
void respellSwitches(std::string &text);

/// Calls `report` with each case literal that does not fit its selector, and
/// the selector's width. The parser cuts such a literal short without a word.
void findOversizedCases(
    llvm::StringRef text,
    llvm::function_ref<void(llvm::StringRef, unsigned)> report);

/// If `line` is in the syntax of an older MLIR, says how it is written now.
const char *describeOldSyntax(llvm::StringRef line);

//===--- Verifiers and passes ---------------------------------------------===//

/// Reports the ops in `root` on which MLIR's verifier would crash.
mlir::LogicalResult checkBeforeVerifier(mlir::Operation *root);

/// Whether the verifier crashes on a replicated constant of this type.
bool crashesReplicateVerifier(mlir::Type type);

/// Whether spirv-lower-abi-attrs can turn a parameter that points to this type
/// into a variable. It crashes on the others.
bool canLowerPointee(mlir::Type pointee);

/// Replaces each `ub.poison`, which MLIR's folders create but the verifier of
/// spirv.module rejects, by `spirv.Undef`.
void replacePoison(mlir::Operation *root);

/// Erases `root`, which has a region, in linear time. MLIR's destructors visit
/// all that is inside again at each level of a nest.
void eraseFromInside(mlir::Operation *root);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_WORKAROUNDS_H
