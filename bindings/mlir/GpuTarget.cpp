//===- GpuTarget.cpp - spvflow behind gpu-module-to-binary ----------------===//

#include "spvflow/gpu/Target.h"

#include "spvflow/serializer/Serialize.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

using namespace mlir;

namespace spvflow {
namespace {

struct TargetModel : gpu::TargetAttrInterface::FallbackModel<TargetModel> {
  std::optional<SmallVector<char, 0>>
  serializeToObject(Attribute, Operation *op,
                    const gpu::TargetOptions &) const {
    SmallVector<spirv::ModuleOp> modules;
    if (auto container = dyn_cast<gpu::GPUModuleOp>(op))
      llvm::append_range(modules, container.getOps<spirv::ModuleOp>());
    if (modules.size() != 1) {
      op->emitError("expected a gpu.module with one spirv.module in it, but "
                    "found ")
          << modules.size();
      return std::nullopt;
    }
    SmallVector<uint32_t, 0> words;
    if (failed(serialize(modules.front(), words)))
      return std::nullopt;
    const auto *bytes = reinterpret_cast<const char *>(words.data());
    return SmallVector<char, 0>(bytes, bytes + words.size_in_bytes());
  }

  Attribute createObject(Attribute target, Operation *op,
                         const SmallVector<char, 0> &object,
                         const gpu::TargetOptions &options) const {
    return gpu::ObjectAttr::get(
        target, options.getCompilationTarget(),
        StringAttr::get(op->getContext(),
                        StringRef(object.data(), object.size())));
  }
};

void attachModel(MLIRContext *context, spirv::SPIRVDialect *) {
  spirv::TargetEnvAttr::attachInterface<TargetModel>(*context);
  // MLIR keeps the first model attached, which under registerAllDialects is its
  // own. A model is only a table of functions, so ours can overwrite it.
  *AbstractAttribute::lookup(TypeID::get<spirv::TargetEnvAttr>(), context)
       .getInterface<gpu::TargetAttrInterface>() = TargetModel();
}

} // namespace

void registerSPIRVTargetInterfaceExternalModels(DialectRegistry &registry) {
  registry.addExtension(attachModel);
}

} // namespace spvflow
