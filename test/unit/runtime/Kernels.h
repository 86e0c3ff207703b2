//===- Kernels.h - Small kernels for the interpreter's tests ----*- C++ -*-===//

#ifndef SPVFLOW_TEST_RUNTIME_KERNELS_H
#define SPVFLOW_TEST_RUNTIME_KERNELS_H

#include "spvflow/runtime/Interpreter.h"

namespace spvflow::test {

/// Interprets a kernel whose body starts on line 2 of the file "k". `launch` is
/// spelled as spv-run's options. The body may use:
///
/// - `%id`, the LocalInvocationIndex, and `%gid`, the GlobalLinearId;
/// - the i32 constants `%c0` to `%c3`;
/// - `!p`, a pointer to a global i32;
/// - `!pair`, `!bools` and `!matrix`: two i32, four i1, and two by two f32.
runtime::Outcome
runKernel(llvm::StringRef parameters, llvm::StringRef body,
          llvm::StringRef launch,
          const runtime::InterpreterOptions &options = {.maxSteps = 20000},
          llvm::StringRef declarations = "");

/// "4xi32=10 0 0 0".
std::string show(const runtime::Data &data);
/// The first buffer, or else what went wrong.
std::string show(const runtime::Outcome &outcome);

} // namespace spvflow::test

#endif // SPVFLOW_TEST_RUNTIME_KERNELS_H
