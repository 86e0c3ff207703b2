//===- Cost.h - Instructions and memory of one run --------------*- C++ -*-===//

#ifndef SPVFLOW_BENCH_COST_H
#define SPVFLOW_BENCH_COST_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace spvflow::bench {

/// Whether the program runs under callgrind, as `scripts/bench --instructions`
/// does.
bool isCountingInstructions();

/// Makes callgrind write a file with the instructions of `work`, under `label`.
void countInstructions(const std::string &label,
                       llvm::function_ref<void()> work);

/// By how many KiB `work` raises the resident memory, at its peak.
double peakKibibytes(llvm::function_ref<void()> work);

} // namespace spvflow::bench

#endif // SPVFLOW_BENCH_COST_H
