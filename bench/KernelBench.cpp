//===- KernelBench.cpp - Real kernels, against spirv-opt ------------------===//
//
// Stock MLIR cannot read what LLVM's translator writes. So the peer is the
// optimizer of SPIRV-Tools with no passes and no validation, which also reads a
// binary into its own IR, writes it back and frees it. SPVFLOW_KERNELS names a
// folder that is searched for .spv files.
//
//===----------------------------------------------------------------------===//

#include "bench/Shapes.h"
#include "bench/Timing.h"
#include "input/Input.h"
#include "spvflow/deserializer/Deserialize.h"

#include "llvm/Support/FileSystem.h"

#include <spirv-tools/optimizer.hpp>

using namespace spvflow;
using namespace spvflow::bench;

namespace {
constexpr unsigned kRuns = 3;
const char *const kFolder = std::getenv("SPVFLOW_KERNELS");

/// The least times of the kernels so far, added up.
struct Totals {
  double deserialize = 0, serialize = 0, roundTrip = 0, optimizer = 0;
  unsigned kernels = 0, skipped = 0;
};

bool passesOptimizer(llvm::ArrayRef<uint32_t> words) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([](auto &&...) {});
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  std::vector<uint32_t> result;
  return optimizer.Run(words.data(), words.size(), &result, options);
}

/// Returns false if either side refuses the kernel.
bool addKernel(llvm::ArrayRef<uint32_t> words, Totals &totals) {
  double deserializing = 1e9, serializing = 1e9, whole = 1e9, optimizer = 1e9;
  for (unsigned run = 0; run < kRuns; ++run) {
    // A context of its own has none of the kernel's types and attributes yet.
    auto context = input::createContext();
    mlir::ScopedDiagnosticHandler quiet(context.get(),
                                        [](mlir::Diagnostic &) {});
    double start = threadSeconds();
    auto module = deserialize(words, context.get());
    if (!module)
      return false;
    double read = threadSeconds();
    serializeOrDie(*module);
    double written = threadSeconds();
    module = nullptr;
    double freed = threadSeconds();
    if (!passesOptimizer(words))
      return false;
    optimizer = std::min(optimizer, threadSeconds() - freed);
    deserializing = std::min(deserializing, read - start);
    serializing = std::min(serializing, written - read);
    whole = std::min(whole, freed - start);
  }
  totals.deserialize += deserializing;
  totals.serialize += serializing;
  totals.roundTrip += whole;
  totals.optimizer += optimizer;
  return true;
}

bool addFile(llvm::StringRef path, Totals &totals) {
  llvm::Expected<input::Input> file = input::readInput(path);
  llvm::Expected<binary::Module> module =
      file ? input::readBinary(*file) : file.takeError();
  if (module)
    return addKernel(module->words(), totals);
  llvm::consumeError(module.takeError());
  return false;
}

void onKernels(benchmark::State &state) {
  while (state.KeepRunning()) {
    Totals totals;
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator entry(kFolder, error), end;
         !error && entry != end; entry.increment(error))
      if (entry->path().ends_with(".spv"))
        ++(addFile(entry->path(), totals) ? totals.kernels : totals.skipped);
    if (totals.kernels == 0) {
      state.SkipWithError("the folder has no .spv file that both sides read");
      return;
    }
    state.counters = {{"kernels", totals.kernels},
                      {"skipped", totals.skipped},
                      {"deserialize_ms", totals.deserialize * 1e3},
                      {"serialize_ms", totals.serialize * 1e3},
                      {"round_trip_ms", totals.roundTrip * 1e3},
                      {"spirv_opt_ms", totals.optimizer * 1e3},
                      {"speedup", totals.optimizer / totals.roundTrip}};
  }
}

[[maybe_unused]] const bool kRegistered = [] {
  if (kFolder)
    registerOnce("kernels/spirv-opt", onKernels);
  return true;
}();
} // namespace
