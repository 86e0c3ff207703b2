//===- Defined.h - Whether a launch has one right result --------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_ORACLES_DEFINED_H
#define SPVFLOW_FUZZ_ORACLES_DEFINED_H

#include "fuzz/oracles/Oracles.h"

namespace spvflow::fuzz {

/// Makes `testCase` expect what `module` computes. Returns false if a device
/// need not give that: if the launch faults, races or does not end, or its
/// result is left to the driver. A `subgroupSize` of zero means the default.
bool expectDefinedResult(mlir::spirv::ModuleOp module,
                         runtime::TestCase &testCase,
                         uint32_t subgroupSize = 0);

/// The program's module, which for an `input` is read into `context` first.
/// Null if that fails.
mlir::OwningOpRef<mlir::spirv::ModuleOp> copyModule(const TestProgram &program,
                                                    mlir::MLIRContext *context);

/// The first fault or race that the interpreter meets in the launches.
std::optional<Failure> findFault(const TestProgram &program,
                                 mlir::MLIRContext *context);

/// Interprets with race detection, for a bounded number of steps.
runtime::Outcome interpretStrictly(mlir::spirv::ModuleOp module,
                                   const runtime::Launch &launch,
                                   uint32_t subgroupSize = 0);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_ORACLES_DEFINED_H
