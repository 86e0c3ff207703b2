//===- Optimizer.h - Judges an optimizer as spv-equiv does ------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_ORACLES_OPTIMIZER_H
#define SPVFLOW_FUZZ_ORACLES_OPTIMIZER_H

#include "fuzz/oracles/Oracles.h"
#include "validate/equivalence/Compare.h"

namespace spvflow::fuzz {

/// The cause of each failure that a launch shows.
constexpr llvm::StringLiteral kWrongResult = "optimizer: wrong result";

struct Optimizer {
  /// Without a command it is spvflow-canonicalize, at both of its levels.
  std::optional<validate::ExternalCommand> command;
  bool takesBinary = false;
};

/// Optimizes a program, and compares the result with it on the program's
/// launches and on generated ones. It is a failure too if the optimizer refuses
/// a valid program, crashes, hangs or writes an invalid one.
std::optional<Failure> judgeOptimizer(const Optimizer &optimizer,
                                      const TestProgram &program,
                                      mlir::MLIRContext *context, Tally &tally);

/// Null if the program cannot be read. The program must outlive it.
std::unique_ptr<equivalence::Subject> subjectOf(const TestProgram &program);

/// The program as a binary; nothing if it cannot be serialized.
std::optional<TestProgram> serializeProgram(const TestProgram &program);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_ORACLES_OPTIMIZER_H
