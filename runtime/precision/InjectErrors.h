//===- InjectErrors.h - Makes a module as imprecise as allowed --*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_PRECISION_INJECTERRORS_H
#define SPVFLOW_RUNTIME_PRECISION_INJECTERRORS_H

#include "runtime/precision/ErrorBounds.h"

#include "mlir/IR/Operation.h"

namespace spvflow::runtime {

/// An op whose result a driver need not compute exactly.
struct ImpreciseOp {
  mlir::Operation *op;
  ErrorBound bound;
  /// The machine epsilon to which the bound refers.
  double epsilon;
};

/// The imprecise ops in the functions of `module`, in order.
std::vector<ImpreciseOp> findImpreciseOps(mlir::Operation *module,
                                          bool isKernel);

enum class Direction : uint8_t {
  Up,
  Down,
  /// Up or down by the parity of the result's bits, so that the errors of an
  /// op that runs many times do not all have one sign.
  Mixed,
};

// After any of the following, the module is fit only for the interpreter.

/// Adds the greatest allowed error to the op's result, for all of its users.
void injectError(const ImpreciseOp &imprecise, Direction direction);

/// Makes the op take its denormal operands for zero.
void flushDenormals(const ImpreciseOp &imprecise);

/// Makes the op give zero in place of an infinity or a NaN.
void dropNonFinite(const ImpreciseOp &imprecise);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_PRECISION_INJECTERRORS_H
