//===- TranslateBench.cpp - Both translators against stock MLIR's ---------===//
//
// scripts/bench runs these; docs/performance.md has the method.
//
//===----------------------------------------------------------------------===//

#include "bench/Shapes.h"
#include "bench/Timing.h"
#include "input/Input.h"
#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/serializer/Serialize.h"

#include "mlir/Target/SPIRV/Deserialization.h"
#include "mlir/Target/SPIRV/Serialization.h"
#include "llvm/Support/FileSystem.h"

#include <cmath>

using namespace mlir;
using namespace spvflow;
using namespace spvflow::bench;

namespace {
using Module = OwningOpRef<spirv::ModuleOp>;

/// The least of many short times would be too low: a virtual machine's clock
/// now and then leaves out part of a run.
double lowerQuartile(std::vector<double> times) {
  llvm::sort(times);
  return times[times.size() / 4];
}

/// What reading the clock adds to a time. It shows in the shortest runs.
double clockSeconds() {
  std::vector<double> times(1000);
  for (double &time : times)
    time = leastSeconds(1, [] {});
  return lowerQuartile(times);
}

/// Modules that both translators take, with the binaries that both read.
struct Subject {
  std::unique_ptr<MLIRContext> context = input::createContext();
  std::vector<Module> modules;
  std::vector<binary::Words> binaries;
  /// What a run made. It is freed outside the measurement.
  std::vector<Module> results;

  void add(Module module) {
    // Stock cannot read all that it writes.
    ScopedDiagnosticHandler quiet(context.get(), [](Diagnostic &) {});
    binary::Words words;
    if (module && succeeded(spirv::serialize(*module, words)) &&
        spirv::deserialize(words, context.get()) &&
        spvflow::deserialize(words, context.get()))
      binaries.push_back(std::move(words));
    modules.push_back(std::move(module));
  }

  void run(bool reads, bool isStock) {
    bool isDone = true;
    for (size_t index = 0; index < (reads ? binaries.size() : modules.size());
         ++index) {
      binary::Words words;
      if (reads)
        isDone &= bool(results.emplace_back(
            isStock ? spirv::deserialize(binaries[index], context.get())
                    : spvflow::deserialize(binaries[index], context.get())));
      else
        isDone &=
            succeeded(isStock ? spirv::serialize(*modules[index], words)
                              : spvflow::serialize(*modules[index], words));
    }
    if (!isDone || binaries.empty())
      llvm::reportFatalInternalError(
          "a translator refused a benchmark's input");
  }

  /// The times of ours and of stock's. They take turns in short stretches, so
  /// that what disturbs one disturbs the other.
  std::array<double, 2> seconds(bool reads) {
    constexpr double kStretch = 0.05, kLongRun = 0.5;
    std::array<std::vector<double>, 2> times;
    for (unsigned turn = 0; turn < 12; ++turn) {
      std::vector<double> &own = times[turn % 2];
      if (!own.empty() && own.front() > kLongRun)
        continue;
      for (double spent = 0; spent < kStretch;) {
        own.push_back(leastSeconds(1, [&] { run(reads, turn % 2); }));
        results.clear();
        spent += own.back();
      }
    }
    double clock = clockSeconds();
    return {lowerQuartile(times[0]) - clock, lowerQuartile(times[1]) - clock};
  }
};

/// The speed-ups so far, for serializing and deserializing.
std::array<std::vector<double>, 2> speedups;

void compare(benchmark::State &state, Subject &subject, bool countsForReading) {
  while (state.KeepRunning()) {
    for (bool reads : {false, true}) {
      std::string stage = reads ? "deserialize" : "serialize";
      auto [ours, stock] = subject.seconds(reads);
      state.counters[stage + "_ms"] = ours * 1e3;
      state.counters[stage + "_speedup"] = stock / ours;
      if (!reads || countsForReading)
        speedups[reads].push_back(stock / ours);
    }
  }
}

void onShape(benchmark::State &state, const Shape *shape, unsigned count) {
  Subject subject;
  subject.add(shape->parse(count, subject.context.get()));
  compare(state, subject, shape->name != "nest");
}

void onRealModules(benchmark::State &state) {
  Subject subject;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(SPVFLOW_REAL_MODULES, error),
       end;
       !error && entry != end; entry.increment(error))
    subject.add(
        input::loadModule(llvm::cantFail(input::readInput(entry->path())),
                          subject.context.get()));
  compare(state, subject, true);
}

void summarize(benchmark::State &state) {
  while (state.KeepRunning()) {
    for (bool reads : {false, true}) {
      double logs = 0;
      for (double speedup : speedups[reads])
        logs += std::log(speedup);
      state.counters[reads ? "deserialize_speedup" : "serialize_speedup"] =
          std::exp(logs / speedups[reads].size());
    }
  }
}

[[maybe_unused]] const bool kRegistered = [] {
  for (const Shape &shape : comparedShapes())
    for (unsigned count : shape.counts())
      registerOnce(llvm::formatv("translate/{0}/{1}", shape.name, count),
                   onShape, &shape, count);
  registerOnce("translate/lowered", onRealModules);
  registerOnce("translate/geometric-mean", summarize);
  return true;
}();
} // namespace
