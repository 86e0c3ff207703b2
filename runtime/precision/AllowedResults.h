//===- AllowedResults.h - What a conforming driver may compute --*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_PRECISION_ALLOWEDRESULTS_H
#define SPVFLOW_RUNTIME_PRECISION_ALLOWEDRESULTS_H

#include "spvflow/runtime/Interpreter.h"

namespace spvflow::runtime {

/// Returns a driver's `values`, with the scalar of `reference` wherever the
/// precision of the instructions that computed it accounts for the difference.
/// `reference` is the interpreter's outcome for the same module, launch and
/// options. This interprets the launch up to 20 more times.
std::vector<Data> removeAllowedErrors(mlir::spirv::ModuleOp module,
                                      const Launch &launch,
                                      InterpreterOptions options,
                                      const Outcome &reference,
                                      std::vector<Data> values);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_PRECISION_ALLOWEDRESULTS_H
