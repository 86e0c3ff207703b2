//===- Reproducer.h - A failing program as a file ---------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_REDUCERS_REPRODUCER_H
#define SPVFLOW_FUZZ_REDUCERS_REPRODUCER_H

#include "fuzz/oracles/Oracles.h"

namespace spvflow::fuzz {

/// The program as MLIR or assembly, under comments that give the cause, where
/// it came from, how to replay it and its launches. The name is made from the
/// cause and the text, so two different reproducers never share one.
input::Input writeReproducer(const TestProgram &program, llvm::StringRef cause,
                             llvm::StringRef origin, llvm::StringRef replay);

/// A picture for a program of which the oracles drew none, since there was no
/// binary. Empty if its graph cannot even be written as it stands.
std::string drawAsWritten(const TestProgram &program);

/// The blocks in its largest function, those in regions included.
unsigned countBlocks(const TestProgram &program);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_REDUCERS_REPRODUCER_H
