//===- Timing.h - Times to compare within one benchmark ---------*- C++ -*-===//

#ifndef SPVFLOW_BENCH_TIMING_H
#define SPVFLOW_BENCH_TIMING_H

#include <algorithm>
#include <benchmark/benchmark.h>
#include <ctime>
#include <string>

namespace spvflow::bench {

/// The processor time of this thread so far.
inline double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

/// The least processor time that `work` takes in a number of runs, in seconds.
/// The least is the figure that a busy machine disturbs least.
template <typename Work>
double leastSeconds(unsigned runs, Work work) {
  double least = 1e9;
  for (unsigned run = 0; run < runs; ++run) {
    double start = threadSeconds();
    work();
    least = std::min(least, threadSeconds() - start);
  }
  return least;
}

/// Registers a benchmark that repeats its work itself and reports in counters.
template <typename... Arguments>
void registerOnce(const std::string &name, Arguments... arguments) {
  benchmark::RegisterBenchmark(name.c_str(), arguments...)
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

} // namespace spvflow::bench

#endif // SPVFLOW_BENCH_TIMING_H
