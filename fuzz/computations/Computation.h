//===- Computation.h - Programs that compute --------------------*- C++ -*-===//
//
// A computation is a list of independent statements, in the shapes that folds
// and loop passes look for. Each reads inputs from the start of three buffers,
// of i32, i64 and f32, and stores its results in elements of its own. It is
// defined for all inputs: it divides by no zero, and its indices and shifts
// stay in range.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_FUZZ_COMPUTATIONS_COMPUTATION_H
#define SPVFLOW_FUZZ_COMPUTATIONS_COMPUTATION_H

#include "fuzz/generators/Recipe.h"
#include "spvflow/runtime/Launch.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace spvflow::fuzz {

struct Statement {
  enum Kind : uint8_t {
    /// Each op takes the result of the one before, and a constant or an input.
    Integers,
    Floats,
    /// Two such chains from one input, joined by an op.
    Tree,
    /// Comparisons, Boolean ops and a select.
    Logic,
    /// Insertions, extractions and shuffles.
    Composites,
    /// Loads and stores on a local array or a buffer.
    Memory,
    Selection,
    Loop,
  };
  Kind kind;
  uint64_t seed;
  /// One seed for each step, so that removing a step leaves the others alone.
  llvm::SmallVector<uint64_t, 4> steps;
};

struct Computation {
  Flavour flavour;
  std::vector<Statement> statements;
};

struct ComputationOptions {
  /// By default it is drawn from the seed.
  std::optional<Flavour> flavour;
  /// Leaves out floats, on which a device need not match the interpreter.
  bool integersOnly = false;
};

/// The same on every machine.
Computation generateComputation(uint64_t seed,
                                const ComputationOptions &options = {});

/// The module has one entry point, for one invocation.
mlir::OwningOpRef<mlir::spirv::ModuleOp>
buildModule(const Computation &computation, mlir::MLIRContext *context);

/// A few launches whose inputs are boundary values.
std::vector<runtime::Launch> launchesFor(const Computation &computation);

/// Names a computation of one statement, such as "SNegate, SDiv" or "a loop".
std::string describe(const Computation &computation,
                     mlir::MLIRContext *context);

/// Removes statements and steps as long as `stillFails`.
Computation shrink(Computation computation,
                   llvm::function_ref<bool(const Computation &)> stillFails);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_COMPUTATIONS_COMPUTATION_H
