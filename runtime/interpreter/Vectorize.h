//===- Vectorize.h - Handlers for the host's vector units -------*- C++ -*-===//
//
// The project is compiled for the baseline of its architecture, which on x86-64
// has two lanes of 64 bits and no fused multiply-add. So the hottest handlers
// are compiled a second time for AVX2, and the decoder picks what the host can
// run.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_VECTORIZE_H
#define SPVFLOW_RUNTIME_INTERPRETER_VECTORIZE_H

#include "runtime/interpreter/Step.h"

namespace spvflow::interpreter {

#if defined(__x86_64__)
template <Handler handler>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"),
  gnu::flatten]] void runWithAvx2(const Step &step) {
  handler(step);
}
#endif

/// The fastest version of `handler`, which must inline its loops.
template <Handler handler>
Handler fastestVersionOf() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2"))
    return runWithAvx2<handler>;
#endif
  return handler;
}

/// Sign-extends by operations that every vector unit has.
inline int64_t extendSign(uint64_t bits, uint64_t signBit) {
  return static_cast<int64_t>((bits ^ signBit) - signBit);
}
inline uint64_t signBitOf(unsigned width) {
  return uint64_t{1} << (width - 1) % 64;
}
/// The lowest `width` bits, for a width from 1 to 64.
inline uint64_t maskOf(unsigned width) { return 2 * signBitOf(width) - 1; }

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_VECTORIZE_H
