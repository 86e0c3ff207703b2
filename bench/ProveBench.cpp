//===- ProveBench.cpp - How the prover's time grows -----------------------===//

#include "bench/Shapes.h"
#include "bench/Timing.h"
#include "input/Input.h"
#include "validate/prover/Prove.h"

using namespace spvflow;
using namespace spvflow::bench;

namespace {
constexpr unsigned kRuns = 7;

double timeProof(const Shape &shape, unsigned count) {
  std::unique_ptr<mlir::MLIRContext> context = input::createContext();
  auto source = shape.parse(count, context.get());
  auto module = llvm::cantFail(binary::Module::parse(serializeOrDie(*source)));
  validate::Inspection inspection(module, shape.name);
  return leastSeconds(kRuns, [&] {
    if (validate::prove(*source, inspection).verdict != validate::Proof::Proved)
      llvm::reportFatalInternalError("a shape is not proved");
  });
}

void proofGrowth(benchmark::State &state, const Shape *shape) {
  while (state.KeepRunning()) {
    double base = timeProof(*shape, shape->counts()[1]);
    double tenfold = timeProof(*shape, shape->counts()[2]);
    state.counters = {{"tenfold_ms", tenfold * 1e3},
                      {"growth", tenfold / base}};
  }
}

[[maybe_unused]] const bool kRegistered = [] {
  for (const Shape &shape : allShapes())
    registerOnce("prover/growth/" + shape.name.str(), proofGrowth, &shape);
  return true;
}();
} // namespace
