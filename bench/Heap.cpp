//===- Heap.cpp - The memory that some work takes -------------------------===//
//
// A program that links this file has glibc's allocator with a counter in front.
// That slows it, so the benchmarks of time are another program.
//
//===----------------------------------------------------------------------===//

#include "bench/Heap.h"

#include <algorithm>
#include <malloc.h>

namespace {
ptrdiff_t inUse = 0, peak = 0;

void *add(void *block) {
  inUse += static_cast<ptrdiff_t>(malloc_usable_size(block));
  peak = std::max(peak, inUse);
  return block;
}

void *subtract(void *block) {
  inUse -= static_cast<ptrdiff_t>(malloc_usable_size(block));
  return block;
}
} // namespace

// glibc gives the names.
// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming, *-parameter-name)
extern "C" {
void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void __libc_free(void *);

void *malloc(size_t size) noexcept { return add(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) noexcept {
  return add(__libc_calloc(count, size));
}
void *realloc(void *block, size_t size) noexcept {
  return add(__libc_realloc(subtract(block), size));
}
void *aligned_alloc(size_t alignment, size_t size) noexcept {
  return add(__libc_memalign(alignment, size));
}
void free(void *block) noexcept { __libc_free(subtract(block)); }
}
// NOLINTEND(*-reserved-identifier, *-identifier-naming, *-parameter-name)

size_t spvflow::bench::peakHeapBytes(llvm::function_ref<void()> work) {
  ptrdiff_t before = peak = inUse;
  work();
  return peak - before;
}
