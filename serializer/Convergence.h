//===- Convergence.h - Warnings about restructured code ---------*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_CONVERGENCE_H
#define SPVFLOW_SERIALIZER_CONVERGENCE_H

#include "serializer/Flatten.h"

#include "mlir/IR/SymbolTable.h"

namespace spvflow::serializer {

/// Finds the ops that can tell which invocations run them together: barriers,
/// group operations and derivatives.
class ConvergenceWarner {
public:
  explicit ConvergenceWarner(mlir::spirv::ModuleOp module) : module(module) {}

  /// Warns at each such op, and each call that leads to one, in the affected
  /// blocks.
  void warn(const SourceFunction &function,
            const std::vector<bool> &isAffected);

private:
  /// The op itself or one that it calls; null if there is none.
  mlir::Operation *findObserver(mlir::Operation *op);
  void indexFunctions();

  mlir::spirv::ModuleOp module;
  /// By function name, such an op in it or in what it calls.
  std::optional<llvm::DenseMap<mlir::StringAttr, mlir::Operation *>> observers;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_CONVERGENCE_H
