//===- Plugin.cpp - spvflow inside mlir-opt -------------------------------===//
//
// As a pass plugin this offers a canonicalizer, and two passes for pipelines
// that end in MLIR's own serializer. As a dialect plugin it puts ours behind
// gpu-module-to-binary.
//
//===----------------------------------------------------------------------===//

#include "bindings/mlir/plugin/LegalizeEdges.h"
#include "dialect/Diagnostics.h"
#include "spvflow/canonicalize/Canonicalize.h"
#include "spvflow/gpu/Target.h"
#include "spvflow/serializer/Serialize.h"
#include "validate/Inspection.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

namespace spvflow::plugin {
namespace {

struct LegalizeEdgesPass : PassWrapper<LegalizeEdgesPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LegalizeEdgesPass)

  StringRef getArgument() const override { return "spvflow-legalize-edges"; }
  StringRef getDescription() const override {
    return "Remove the parallel edges that MLIR's SPIR-V serializer gets wrong";
  }
  void runOnOperation() override {
    if (failed(legalizeEdges(getOperation())))
      signalPassFailure();
  }
};

LogicalResult refuseParallelEdges(Operation *root) {
  bool found = false;
  root->walk([&](Operation *op) {
    if (findParallelTargets(op).empty())
      return;
    found = true;
    emitError(op->getLoc(),
              "several edges lead from here to one block, which MLIR's "
              "serializer gets wrong; run spvflow-legalize-edges first")
        << dialect::BrokenRule{"parallel-edges"};
  });
  return failure(found);
}

/// Judges the module as it stands: MLIR's serializer would add no structure.
LogicalResult checkModule(spirv::ModuleOp source, StringRef targetEnv) {
  binary::Words words;
  SourceMap map;
  if (failed(serialize(source, words,
                       {.structurize = Structurize::Error, .sourceMap = &map})))
    return failure();
  llvm::Expected<binary::Module> module = binary::Module::parse(words);
  if (!module)
    return emitError(source.getLoc(), toString(module.takeError()));
  validate::Inspection inspection(
      *module, dialect::placeOf(source.getLoc(), "<module>").file);
  inspection.setLocations(map.instructions);
  return inspection.runAndEmit(source.getContext(), {targetEnv});
}

struct CheckPass : PassWrapper<CheckPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckPass)

  CheckPass() = default;
  CheckPass(const CheckPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "spvflow-check"; }
  StringRef getDescription() const override {
    return "Check each spirv.module against SPIR-V's rules, and for parallel "
           "edges";
  }
  void runOnOperation() override {
    markAllAnalysesPreserved();
    if (llvm::Error error = binary::checkTargetEnv(targetEnv)) {
      emitError(getOperation()->getLoc(), toString(std::move(error)));
      return signalPassFailure();
    }
    if (failed(refuseParallelEdges(getOperation())))
      signalPassFailure();
    getOperation()->walk([&](spirv::ModuleOp module) {
      if (failed(checkModule(module, targetEnv)))
        signalPassFailure();
    });
  }

  Option<std::string> targetEnv{
      *this, "target-env",
      llvm::cl::desc("spirv-val's environment, such as vulkan1.2")};
};

} // namespace
} // namespace spvflow::plugin

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "spvflow", SPVFLOW_VERSION, [] {
            PassRegistration<spvflow::plugin::LegalizeEdgesPass>();
            PassRegistration<spvflow::plugin::CheckPass>();
            registerPass([] { return spvflow::createCanonicalizePass(); });
          }};
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "spvflow", SPVFLOW_VERSION,
          [](DialectRegistry *registry) {
            spvflow::registerSPIRVTargetInterfaceExternalModels(*registry);
          }};
}
