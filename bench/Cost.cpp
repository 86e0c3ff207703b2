//===- Cost.cpp - Instructions and memory of one run ----------------------===//

#include "bench/Cost.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fstream>
#include <malloc.h>
#include <valgrind/callgrind.h>

namespace spvflow::bench {

bool isCountingInstructions() { return RUNNING_ON_VALGRIND; }

void countInstructions(const std::string &label,
                       llvm::function_ref<void()> work) {
  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_ZERO_STATS;
  work();
  CALLGRIND_DUMP_STATS_AT(label.c_str());
  CALLGRIND_STOP_INSTRUMENTATION;
}

static double statusField(llvm::StringRef name) {
  auto status = llvm::MemoryBuffer::getFileAsStream("/proc/self/status");
  uint64_t value = 0;
  if (status)
    (*status)->getBuffer().split(name).second.ltrim().consumeInteger(10, value);
  return value;
}

double peakKibibytes(llvm::function_ref<void()> work) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5"; // Resets the peak.
  double before = statusField("VmRSS:");
  work();
  return statusField("VmHWM:") - before;
}

} // namespace spvflow::bench
