//===- Heap.h - The memory that some work takes -----------------*- C++ -*-===//

#ifndef SPVFLOW_BENCH_HEAP_H
#define SPVFLOW_BENCH_HEAP_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace spvflow::bench {

/// The most bytes by which `work`, on this one thread, raises the heap in use.
size_t peakHeapBytes(llvm::function_ref<void()> work);

} // namespace spvflow::bench

#endif // SPVFLOW_BENCH_HEAP_H
