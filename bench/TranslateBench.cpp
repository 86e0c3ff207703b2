//===- TranslateBench.cpp - Both translators against stock MLIR's ---------===//
//
// scripts/bench runs these; docs/performance.md has the method.
//
//===----------------------------------------------------------------------===//

#include "bench/Cost.h"
#include "bench/Shapes.h"
#include "bench/Timing.h"
#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/dialect/Input.h"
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

/// Modules that both translators take, with the binaries that both read.
struct Subject {
  std::unique_ptr<MLIRContext> context = dialect::createContext();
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

  /// The least times of ours and of stock's. They take turns in short
  /// stretches, so that what disturbs one disturbs the other.
  std::array<double, 2> seconds(bool reads) {
    constexpr double kStretch = 0.05, kMost = 3;
    std::array<double, 2> least{1e9, 1e9};
    for (unsigned turn = 0; turn < 12; ++turn) {
      bool isStock = turn % 2;
      for (double spent = turn > 1 && least[isStock] > kMost ? kStretch : 0;
           spent < kStretch;) {
        double once = leastSeconds(1, [&] { run(reads, isStock); });
        results.clear();
        least[isStock] = std::min(least[isStock], once);
        spent += once;
      }
    }
    return least;
  }
};

/// The speed-ups so far, for serializing and deserializing.
std::array<std::vector<double>, 2> speedups;

void compare(benchmark::State &state, Subject &subject, const std::string &name,
             bool countsForReading) {
  while (state.KeepRunning()) {
    for (bool reads : {false, true}) {
      std::string stage = reads ? "deserialize" : "serialize";
      if (isCountingInstructions()) {
        countInstructions(stage + "/" + name,
                          [&] { subject.run(reads, /*isStock=*/false); });
        continue;
      }
      auto [ours, stock] = subject.seconds(reads);
      state.counters[stage + "_ms"] = ours * 1e3;
      state.counters[stage + "_speedup"] = stock / ours;
      state.counters[stage + "_KiB"] =
          peakKibibytes([&] { subject.run(reads, false); });
      subject.results.clear();
      if (!reads || countsForReading)
        speedups[reads].push_back(stock / ours);
    }
  }
}

void onShape(benchmark::State &state, const Shape *shape, unsigned count) {
  Subject subject;
  subject.add(shape->parse(count, subject.context.get()));
  compare(state, subject, (shape->name + "/" + Twine(count)).str(),
          shape->name != "nest");
}

void onRealModules(benchmark::State &state) {
  Subject subject;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(SPVFLOW_REAL_MODULES, error),
       end;
       !error && entry != end; entry.increment(error))
    subject.add(
        dialect::loadModule(llvm::cantFail(dialect::readInput(entry->path())),
                            subject.context.get()));
  compare(state, subject, "lowered/1", true);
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

/// Graphs that need restructuring: each block of `count` branches to two
/// others.
struct Tangle {
  const char *name;
  std::pair<unsigned, unsigned> (*targets)(unsigned block);
};
constexpr Tangle kTangles[] = {
    {"diamonds",
     [](unsigned i) {
       return std::pair(i % 3 == 1 ? i + 2 : i + 1, i % 3 == 2 ? i + 1 : i + 2);
     }},
    {"ladder", [](unsigned i) { return std::pair(i + 1, i + 2); }},
    {"else-if",
     [](unsigned i) {
       return i % 2 ? std::pair(~0U, ~0U) : std::pair(i + 1, i + 2);
     }},
    {"irreducible",
     [](unsigned i) {
       return std::pair(i % 3 == 2 ? i - 1 : i + 1, i % 3 == 2 ? i + 1 : i + 2);
     }},
    {"overlapping",
     [](unsigned i) {
       return std::pair(i + 1, i % 2 ? i + 3 : i - std::min(i % 50, 5U));
     }},
};

Module buildTangle(const Tangle &tangle, unsigned count, MLIRContext *context) {
  std::string text =
      R"(spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
    spirv.func @f(%a: i32) -> i32 "None" { spirv.Branch ^b0(%a : i32))";
  for (unsigned block = 0; block < count; ++block) {
    auto [first, second] = tangle.targets(block);
    text += llvm::formatv(
        "\n^b{0}(%x{0}: i32): %y{0} = spirv.IAdd %x{0}, %a : i32 "
        "%c{0} = spirv.SLessThan %y{0}, %a : i32 "
        "spirv.BranchConditional %c{0}, ^b{1}(%y{0} : i32), ^b{2}(%y{0} : i32)",
        block, std::min(first, count), std::min(second, count));
  }
  text += "\n^b" + std::to_string(count) +
          "(%r: i32): spirv.ReturnValue %r : i32 } }";
  return dialect::loadModule(
      llvm::cantFail(dialect::makeInput(tangle.name, text)), context);
}

void structurizeGrowth(benchmark::State &state, const Tangle *tangle,
                       unsigned count) {
  auto context = dialect::createContext();
  Module module = buildTangle(*tangle, count, context.get());
  binary::Words words, unstructured;
  auto run = [&] { words = serializeOrDie(*module); };
  while (state.KeepRunning()) {
    if (isCountingInstructions()) {
      countInstructions(
          llvm::formatv("structurize/{0}/{1}", tangle->name, count), run);
      continue;
    }
    double seconds = leastSeconds(10, run);
    (void)spvflow::serialize(*module, unstructured,
                             {.structurize = Structurize::Never});
    state.counters = {
        {"ms", seconds * 1e3},
        {"KiB", peakKibibytes(run)},
        {"words", double(words.size())},
        {"size_ratio", double(words.size()) / double(unstructured.size())}};
  }
}

[[maybe_unused]] const bool kRegistered = [] {
  for (const Shape &shape : allShapes()) {
    // A shape that SPIR-V limits is measured at a hundredth, a tenth and all of
    // that.
    unsigned largest =
        shape.name == "nest"
            ? 1000
            : std::min(100000 / shape.opsPerCount, shape.maxCount);
    for (unsigned count :
         {largest / 100, largest / 100 * 10, largest / 100 * 100})
      registerOnce(llvm::formatv("translate/{0}/{1}", shape.name, count),
                   onShape, &shape, count);
  }
  registerOnce("translate/lowered", onRealModules);
  registerOnce("translate/geometric-mean", summarize);
  for (const Tangle &tangle : kTangles)
    for (unsigned count : {100, 1000, 10000})
      registerOnce(llvm::formatv("structurize/{0}/{1}", tangle.name, count),
                   structurizeGrowth, &tangle, count);
  return true;
}();
} // namespace
