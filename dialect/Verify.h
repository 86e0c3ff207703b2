//===- Verify.h - MLIR's verifier in linear time ----------------*- C++ -*-===//
//
// The verifiers of spirv.mlir.addressof, spirv.mlir.referenceof, initializers
// and composite specialization constants search the module from its start for
// each symbol. They take no symbol table, so the linker sends their calls of
// SymbolTable::lookupNearestSymbolFrom here (see CMakeLists.txt), where an
// index answers them. The checks and their messages stay MLIR's own.
//
// A program that links MLIR as a shared library gets the same answers, at
// MLIR's own speed.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_VERIFY_H
#define SPVFLOW_DIALECT_VERIFY_H

#include "mlir/IR/Operation.h"

namespace spvflow::dialect {

/// Finds symbols in IR that need not be valid, but must not change meanwhile.
class SymbolIndex {
public:
  /// What SymbolTable::lookupNearestSymbolFrom gives.
  mlir::Operation *lookupNearest(mlir::Operation *from, mlir::StringAttr name);

private:
  using Symbols = llvm::DenseMap<mlir::StringAttr, mlir::Operation *>;
  llvm::DenseMap<mlir::Operation *, Symbols> tables;
};

/// mlir::verify, with an index for the symbols that it looks up on this thread.
mlir::LogicalResult verifyIndexed(mlir::Operation *root);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_VERIFY_H
