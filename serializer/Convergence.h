//===- Convergence.h - Convergent ops and their warnings --------*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_CONVERGENCE_H
#define SPVFLOW_SERIALIZER_CONVERGENCE_H

#include "cfg/transforms/structurize/Structurize.h"
#include "serializer/Flatten.h"

namespace spvflow::serializer {

/// An op that observes which invocations run it together, or a call that leads
/// to one.
struct ConvergentOp {
  mlir::Operation *op;
  /// The op itself, or what the call leads to: such an op, or a function
  /// without a body, which may hold one.
  mlir::Operation *observer;
  cfg::BlockIndex block;
};

class ConvergentOpFinder {
public:
  explicit ConvergentOpFinder(mlir::spirv::ModuleOp module) : module(module) {}

  std::vector<ConvergentOp> findAll(const SourceFunction &function);

private:
  mlir::Operation *findObserver(mlir::Operation *op);
  void indexFunctions();

  mlir::spirv::ModuleOp module;
  /// By function name, the observer for a call to it.
  std::optional<llvm::DenseMap<mlir::StringAttr, mlir::Operation *>> observers;
};

/// Reports each of `ops` whose block the structurizer lists in `changes`.
void reportChanges(const SourceFunction &function,
                   llvm::ArrayRef<ConvergentOp> ops,
                   llvm::ArrayRef<cfg::ConvergenceChange> changes,
                   bool isError);

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_CONVERGENCE_H
