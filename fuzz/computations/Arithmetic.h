//===- Arithmetic.h - One random op on a value ------------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_COMPUTATIONS_ARITHMETIC_H
#define SPVFLOW_FUZZ_COMPUTATIONS_ARITHMETIC_H

#include "fuzz/computations/Emitter.h"

namespace spvflow::fuzz {

struct Step {
  mlir::Value result;
  /// The instruction or the idiom that was drawn.
  llvm::StringRef name;
};

inline constexpr llvm::StringLiteral kIntegerComparisons[] = {
    "IEqual",       "INotEqual",         "SLessThan", "SLessThanEqual",
    "SGreaterThan", "SGreaterThanEqual", "ULessThan", "ULessThanEqual",
    "UGreaterThan", "UGreaterThanEqual"};

/// These take a scalar or a vector, and give a result of the same type.
Step emitIntegerStep(Emitter &emitter, mlir::Value value);
Step emitFloatStep(Emitter &emitter, mlir::Value value);
Step emitBooleanStep(Emitter &emitter, mlir::Value value);

/// Compares an integer with itself, an input or a constant.
Step emitComparison(Emitter &emitter, mlir::Value value);

/// Joins two integers by an op that is defined for all operands.
Step emitJoin(Emitter &emitter, mlir::Value left, mlir::Value right);

/// A float input or constant.
mlir::Value emitFloatLeaf(Emitter &emitter, mlir::Type type);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_COMPUTATIONS_ARITHMETIC_H
