//===- Targets.h - The libFuzzer targets ------------------------*- C++ -*-===//
//
// Each has the signature of LLVMFuzzerTestOneInput, and the linker gives it
// that name in a program of its own. So the tests can call all of them, in a
// build without libFuzzer. A target aborts where a parser breaks a promise.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_FUZZ_PARSERS_TARGETS_H
#define SPVFLOW_FUZZ_PARSERS_TARGETS_H

#include "llvm/Support/ErrorHandling.h"

#include <cstddef>
#include <cstdint>

extern "C" {
/// The binary reader, the rule checker, the pictures and the deserializer.
int spvflowFuzzBinary(const uint8_t *data, size_t size);
/// The launches in a file's comments.
int spvflowFuzzLaunch(const uint8_t *data, size_t size);
int spvflowFuzzNpy(const uint8_t *data, size_t size);
}

namespace spvflow::fuzz {

inline void require(bool holds, const char *promise) {
  if (!holds)
    llvm::reportFatalInternalError(promise);
}

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_PARSERS_TARGETS_H
